#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compression/code.hpp"
#include "crownhead/compression/bytes.hpp"

// A block's values are coded as a sequence: its stored cells alone, row by row. docs/file-format.md has the layouts.

namespace crownhead {

/// A block as it goes into a file: compressed bytes, or no bytes and the one value of all its cells.
struct EncodedBlock {
  Code uniform;
  Bytes bytes;
};

/// A sequence of outcomes as two bit strings. Bits past `count` are 0, and each string has a spare word at its end.
struct PackedOutcomes {
  std::vector<std::uint64_t> wins;
  std::vector<std::uint64_t> losses;
  std::size_t count = 0;

  explicit PackedOutcomes(std::size_t cells) : wins(cells / 64 + 2), losses(cells / 64 + 2), count(cells) {}
  friend bool operator==(const PackedOutcomes&, const PackedOutcomes&) = default;
};

[[nodiscard]] EncodedBlock encode_outcomes(const PackedOutcomes& outcomes);
/// Throws MalformedBytes unless the block holds exactly `count` outcomes.
[[nodiscard]] PackedOutcomes decode_outcomes(const EncodedBlock& block, std::size_t count);

/// Both give the same bytes for the same numbers.
[[nodiscard]] EncodedBlock encode_distances(std::span<const std::uint8_t> codes);
[[nodiscard]] EncodedBlock encode_distances(std::span<const std::uint16_t> codes);
/// Throws MalformedBytes unless the block holds exactly `count` codes.
[[nodiscard]] std::vector<std::uint16_t> decode_distances(const EncodedBlock& block, std::size_t count);

}  // namespace crownhead
