#pragma once

#include "generator/storage/grid.hpp"
#include "generator/storage/journal.hpp"

// The bytes that the solver's parts take, known before they are made. The solver makes room by these figures, and the
// plan adds up the same ones. They are doubles, since a plan may be for sizes that no machine has.

namespace crownhead {

/// Building an axis takes up to twice this.
[[nodiscard]] inline double axis_bytes(const Variant& variant, Force force) {
  return sizeof(Axis) + static_cast<double>(choose(man_square_count(variant), force.men)) *
                            (sizeof(Axis::Slice) + sizeof(ArmyIndex) + 1);
}

[[nodiscard]] inline double column_mask_bytes(const Variant& variant, double columns) {
  return columns * (2 * variant.board().square_count() + 1) / 8;
}

/// Masks, two counts for each square and word, and segments, whose number is fitted.
[[nodiscard]] inline double capture_map_bytes(const Variant& variant, Force force, double columns) {
  return column_mask_bytes(variant, columns) + columns * (0.4 * variant.board().square_count() + 1.5 * force.kings);
}

/// One side of a crossing: its results, the marks of their changes, and the masks of its columns.
[[nodiscard]] inline double crossing_bytes(const Variant& variant, Scale scale, double rows, double columns) {
  return rows * columns * (chunk_bytes(scale) + 8.25) / 64 + column_mask_bytes(variant, columns);
}

/// The cells of a sheet whose captures are played at once when it is read back.
inline constexpr std::uint64_t cells_per_reading = 1 << 24;

/// A block's place in the journal, in its patch's output and record, and in the directory of its file.
inline constexpr std::size_t bookkeeping_per_block = 6 * sizeof(StoredBlock);

}  // namespace crownhead
