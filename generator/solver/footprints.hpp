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

/// The captures of one side of a patch.
[[nodiscard]] inline double capture_score_bytes(Scale scale, double cells) {
  return cells * (chunk_bytes(scale) + 8) / 64;
}

/// One side of a crossing: its results, the sheet that its steps lead to, its marks, and the masks of its columns.
[[nodiscard]] inline double crossing_bytes(const Variant& variant, Scale scale, double rows, double columns) {
  return rows * columns * (2 * chunk_bytes(scale) + 8.25) / 64 + column_mask_bytes(variant, columns);
}

/// What a streamed crossing holds for each strip that is being swept.
[[nodiscard]] inline double streamed_strip_bytes(Scale scale, double rows) {
  return (rows + 4 * Axis::wide_strip) * Axis::wide_strip / 64 * chunk_bytes(scale);
}

/// The cells whose captures are played at once when a table is read back, or a crossing is streamed.
[[nodiscard]] constexpr std::uint64_t cells_per_reading(Metric metric) {
  return metric == Metric::wdl ? 1 << 23 : 1 << 21;
}

/// The least that paged sheets need in memory, if the disk is not to be asked for the same blocks over and over.
[[nodiscard]] constexpr std::uint64_t least_paged_memory(Metric metric) {
  return (metric == Metric::wdl ? 32 : 96) << 20;
}

/// A block's place in the journal, in its patch's output and record, and in the directory of its file.
inline constexpr std::size_t bookkeeping_per_block = 6 * sizeof(StoredBlock);

}  // namespace crownhead
