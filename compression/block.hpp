#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "compression/bytes.hpp"
#include "compression/code.hpp"
#include "indexing/block_grid.hpp"

// A block of a table: as values, as it goes into a file, and as the file's directory lists it.

namespace crownhead {

/// The outcomes of 64 cells of a row, a bit a cell. A cell with neither bit is a draw.
struct OutcomeBits {
  std::uint64_t wins = 0;
  std::uint64_t losses = 0;

  [[nodiscard]] constexpr std::uint64_t decided() const { return wins | losses; }
  [[nodiscard]] constexpr Code at(unsigned cell) const {
    return {static_cast<std::uint16_t>((wins >> cell & 1) * 2 + (losses >> cell & 1))};
  }
  /// The cells under the mask have the code's outcome.
  [[nodiscard]] static constexpr OutcomeBits all(Code code, std::uint64_t cells = ~std::uint64_t{0}) {
    return {code.outcome() == Outcome::win ? cells : 0, code.outcome() == Outcome::loss ? cells : 0};
  }
  friend constexpr bool operator==(OutcomeBits, OutcomeBits) = default;
};

/// A bit for each cell of a block, in reading order: those that the file stores.
using StoredCells = std::span<const std::uint64_t>;

/// A block of a table, and which of its cells are stored.
struct BlockPlace {
  const Variant& variant;
  const TableIndex& index;
  IndexRange rows;
  IndexRange columns;
  StoredCells stored;

  [[nodiscard]] BlockShape shape() const { return BlockShape::of(rows.size(), columns.size()); }

  /// Calls `visit(column)` for each stored cell of a row of the block.
  template <class Visit>
  void for_each_stored(unsigned row, Visit visit) const {
    const auto across = static_cast<unsigned>(columns.size() / 64);
    for (unsigned word = 0; word < across; ++word) {
      for (std::uint64_t rest = stored[row * across + word]; rest != 0; rest &= rest - 1) {
        visit(64 * word + std::countr_zero(rest));
      }
    }
  }
};

/// The values of a block in reading order. Cells that are not stored count as draws.
struct BlockValues {
  BlockValues(BlockShape of, Metric metric)
      : shape(of),
        outcomes(of.cells() / 64),
        steps(metric == Metric::wdl ? nullptr : std::make_unique_for_overwrite<std::uint16_t[]>(of.cells())) {}

  [[nodiscard]] Code at(std::size_t cell) const {
    const Code outcome = outcomes[cell / 64].at(cell % 64);
    return outcome.number == 0 || !steps ? outcome : Code::of(outcome.outcome(), steps[cell]);
  }
  /// For a cell that is still a draw.
  void set(std::size_t cell, Code code) {
    const std::uint64_t lost = code.number % 2;
    outcomes[cell / 64].wins |= ((code.number != 0 ? 1U : 0U) - lost) << cell % 64;
    outcomes[cell / 64].losses |= lost << cell % 64;
    if (steps) steps[cell] = static_cast<std::uint16_t>(code.steps());
  }

  BlockShape shape;
  std::vector<OutcomeBits> outcomes;
  std::unique_ptr<std::uint16_t[]> steps;  ///< distance tables only; defined for wins and losses alone
};

/// A block as it goes into a file: compressed bytes, or no bytes and the one value of all its cells.
struct EncodedBlock {
  Code uniform;
  Bytes bytes;
};

/// In place of a uniform block's code in a packed file: the block is not stored, and its values follow from the moves.
inline constexpr Code left_out{0xFFFF};

/// A block's word in the directory. The next block's word tells where it ends.
struct BlockEntry {
  std::uint64_t word = 0;

  [[nodiscard]] static constexpr BlockEntry uniform(std::uint64_t offset, Code code) {
    return {offset << 17 | code.number};
  }
  [[nodiscard]] static constexpr BlockEntry coded(std::uint64_t offset, std::uint16_t note = 0) {
    return {offset << 17 | 1U << 16 | note};
  }

  [[nodiscard]] constexpr std::uint64_t offset() const { return word >> 17; }
  [[nodiscard]] constexpr bool is_coded() const { return (word >> 16 & 1) != 0; }
  /// Of a coded block in a paged file: its first two bytes, so that a probe need not fetch those.
  [[nodiscard]] constexpr std::uint16_t note() const { return static_cast<std::uint16_t>(word); }
  /// Of a block that is not coded.
  [[nodiscard]] constexpr Code code() const { return {note()}; }
};

/// No block comes near this.
inline constexpr std::uint32_t max_block_bytes = 1U << 20;

}  // namespace crownhead
