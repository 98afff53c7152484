#pragma once

#include "compression/block.hpp"

// In a packed file a block's values are a sequence: its stored cells alone, row by row.

namespace crownhead {

/// A sequence of outcomes as two bit strings. Bits past `count` are 0, and each string has a spare word at its end.
struct PackedOutcomes {
  std::vector<std::uint64_t> wins;
  std::vector<std::uint64_t> losses;
  std::size_t count = 0;

  explicit PackedOutcomes(std::size_t cells) : wins(cells / 64 + 2), losses(cells / 64 + 2), count(cells) {}
};

void unpack_outcomes(const PackedOutcomes& packed, StoredCells stored, BlockValues& values);

/// Throws MalformedBytes unless the block holds exactly `count` outcomes.
[[nodiscard]] PackedOutcomes decode_runs(const EncodedBlock& block, std::size_t count);

}  // namespace crownhead
