#include "generator/plan/memory_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "generator/plan/estimate.hpp"
#include "generator/ruled/ruled_footprints.hpp"
#include "generator/solver/row_marks.hpp"
#include "generator/storage/paged_sheet.hpp"
#include "rules/conversion.hpp"

namespace crownhead {
namespace {

/// An axis as the solver will cut it.
struct AxisShape {
  double strip;
  double slice;
  double places;
  double tile;

  AxisShape(const Variant& variant, Force own) {
    const auto unpadded = static_cast<double>(Axis::unpadded_size(variant, own));
    strip = unpadded <= 2 * Axis::narrow_strip ? Axis::narrow_strip : Axis::wide_strip;
    slice = static_cast<double>(choose(variant.board().square_count(), own.kings));
    const auto padded = [&](double size) { return std::ceil(size / strip) * strip; };
    // A tile takes runs of slices, which stay together where men step sideways, until its last strip is nearly full.
    const double run = slice * (men_step_sideways(variant) ? std::pow(variant.board().geometry().size, own.men) : 1);
    double filled = run;
    while (filled + run <= padded(filled) || 8 * (padded(filled) - filled) > filled) filled += run;
    places = padded(unpadded * (own.men == 0 ? 1 : std::max(1.05, padded(filled) / filled)));
    tile = std::min(places, padded(filled));
  }
};

class MemoryModel {
 public:
  /// No plan can tell which distances will outgrow a byte, so there must be room for two.
  MemoryModel(const Variant& variant, TableId pair, const DrawRules& rules = {}, bool with_needs = false)
      : variant_(variant),
        rules_(rules),
        with_needs_(with_needs),
        pair_(pair.material),
        metric_(pair.metric),
        scale_(pair.metric == Metric::wdl ? Scale::outcomes : Scale::long_distances),
        cell_(chunk_bytes(scale_) / 64.0),
        outer_(variant, pair_.mover),
        inner_(variant, pair_.waiter),
        crowned_(crowned_tables(variant, pair_)),
        smaller_(tables_after_captures(variant, {pair_, pair_.swapped()})) {}

  [[nodiscard]] WorkspaceNeed need() const { return {least(), roomy(), paged()}; }

 private:
  [[nodiscard]] double least() const {
    return with_held(std::min(sheets(), static_cast<double>(least_paged_memory(metric_)) * (rules_.any() ? 2 : 1)) +
                     (is_large() ? streamed() : patch()));
  }
  [[nodiscard]] double roomy() const { return std::max(least(), with_held(patch() + sheets())); }
  [[nodiscard]] double paged() const {
    const bool with_base = pair_.mover.men > 0 || !variant_.rules().compulsory_capture || variant_.rules().losing;
    const double stream = halves() * outer_.tile * inner_.tile * ((with_base ? 2 : 1) * usual_cell() + 0.125);
    // zstd leaves about so much of a sheet.
    const double packed = metric_ == Metric::wdl ? 0.25 : 0.5;
    return packed * sheets() + (is_large() ? stream : 0);
  }

  [[nodiscard]] bool symmetric() const { return pair_ == pair_.swapped(); }
  [[nodiscard]] double halves() const { return symmetric() && outer_.tile == outer_.places ? 1 : 2; }
  [[nodiscard]] double usual_cell() const { return std::min(cell_, 1.0); }
  [[nodiscard]] bool is_large() const { return !rules_.any() && is_large_crossing(outer_.tile * inner_.tile, metric_); }
  [[nodiscard]] double layers(Material table) const { return rules_.any() ? TableEntries(rules_, table).layers() : 1; }

  [[nodiscard]] double panel(Material side) const {
    const AxisShape own(variant_, side.mover);
    const auto opposing_tile = static_cast<std::uint64_t>(AxisShape(variant_, side.waiter).tile);
    const auto usual = static_cast<double>(usual_panel_size(side.waiter.size(), opposing_tile, metric_));
    return std::min(own.places, std::max(own.tile, 1.25 * usual));
  }
  [[nodiscard]] double cells(Material table) const {
    return AxisShape(variant_, table.mover).places * AxisShape(variant_, table.waiter).places;
  }
  [[nodiscard]] double blocks(Material table) const {
    return cells(table) / AxisShape(variant_, table.mover).strip / AxisShape(variant_, table.waiter).strip;
  }

  /// Adds axes, moves, maps and directories, and the scratch space for reading tables back.
  [[nodiscard]] double with_held(double working) const {
    double bytes = 0;
    std::set<Material> read = crowned_;
    for (const Material side : materials_of(pair_)) {
      read.insert(side);
      bytes +=
          KingMoves::memory_bytes(variant_, side.mover.kings) * (RunStates(rules_, side.mover).limit() > 0 ? 1.5 : 1) +
          blocks(side) * (bookkeeping_per_block + PagedSheet::bytes_per_entry);
    }
    const std::set<Material> smaller = tables_after_captures(variant_, read);
    read.insert(smaller.begin(), smaller.end());

    std::set<Force> forces;
    std::set<Force> victims;
    std::array<double, max_pieces + 1> long_readings{};
    double reading = 0;
    for (const Material table : read) {
      forces.insert({table.mover, table.waiter});
      bytes += blocks(table) * PagedSheet::bytes_per_entry * (rules_.any() ? 4 : metric_ == Metric::wdl ? 1 : 2);
      const auto usual = static_cast<double>(cells_per_reading(metric_));
      reading = std::max(reading, reading_back(std::min(usual, cells(table))));
      const double read_cells = panel(table) * AxisShape(variant_, table.waiter).strip;
      if (metric_ == Metric::wdl || read_cells <= usual) continue;
      long_readings[table.piece_count()] = std::max(long_readings[table.piece_count()], reading_back(read_cells));
    }
    for (const Material table : smaller) victims.insert(table.mover);
    double making_axis = 0;
    for (const Force force : forces) {
      bytes += axis_bytes(variant_, force);
      making_axis = std::max(making_axis, axis_bytes(variant_, force));
    }
    for (const Force force : victims) bytes += capture_map_bytes(variant_, force, AxisShape(variant_, force).places);
    return bytes + std::max(making_axis, std::accumulate(long_readings.begin(), long_readings.end(),
                                                         working + least_threads * reading));
  }

  /// What one thread takes to read so many cells back. A distance's wins come from one ply of a whole panel.
  [[nodiscard]] double reading_back(double read_cells) const {
    return capture_score_bytes(scale_, read_cells) * (rules_.any() ? 3 : 1) +
           (metric_ == Metric::wdl ? 0 : read_cells * (2 * cell_ + 0.125));
  }

  [[nodiscard]] double man_moves() const {
    double bytes = 0;
    for (const Material side : {pair_, pair_.swapped()}) {
      bytes += (panel(side) / AxisShape(variant_, side.mover).slice + 1) *
               static_cast<double>(ManMoves::bytes_per_slice(variant_, side.mover.men));
    }
    return bytes;
  }

  [[nodiscard]] double patch() const {
    if (rules_.any()) {
      const RuledFootprints bytes(rules_, pair_, with_needs_);
      return man_moves() + bytes.patch(panel(pair_) * panel(pair_.swapped())) +
             bytes.crossing(variant_, outer_.tile, inner_.tile);
    }
    // A patch is solved with its mirror image, and their two panels share one axis.
    const double patch_halves = symmetric() && panel(pair_) == outer_.places ? 1 : 2;
    return man_moves() + patch_halves * capture_score_bytes(scale_, panel(pair_) * panel(pair_.swapped())) +
           halves() / 2 *
               (crossing_bytes(variant_, scale_, outer_.tile, inner_.tile) +
                crossing_bytes(variant_, scale_, inner_.tile, outer_.tile));
  }

  [[nodiscard]] double streamed() const {
    return man_moves() + column_mask_bytes(variant_, outer_.tile + inner_.tile) +
           halves() * RowMarks::bytes_per_row * outer_.tile * inner_.tile / Axis::wide_strip +
           streamed_strip_bytes(scale_, std::max(outer_.tile, inner_.tile)) +
           capture_score_bytes(scale_, static_cast<double>(cells_per_reading(metric_)));
  }

  /// The smaller tables, and the sheets that men will still step into: about two levels of the outer side's.
  [[nodiscard]] double sheets() const {
    double in_use = 0;
    for (const Material table : smaller_) {
      const bool with_bounds = layers(table) > 1 && TableEntries(rules_, table).for_others() == Entries::all;
      in_use += cells(table) * (with_bounds ? layers(table) + 2 : 1);
    }
    if (pair_.mover.men > 0) {
      const double share = std::min(1.0, 2.0 / (variant_.board().geometry().size * std::sqrt(pair_.mover.men)));
      in_use += std::min(2 * cells(pair_), 1.25 * share * cells(pair_) + 2 * panel(pair_) * inner_.places) *
                layers(pair_.swapped());
    }
    return in_use * usual_cell();
  }

  const Variant& variant_;
  DrawRules rules_;
  bool with_needs_;
  Material pair_;
  Metric metric_;
  Scale scale_;
  double cell_;
  AxisShape outer_;
  AxisShape inner_;
  std::set<Material> crowned_;
  std::set<Material> smaller_;
};

}  // namespace

WorkspaceNeed workspace_need(const Variant& variant, TableId pair) { return MemoryModel(variant, pair).need(); }

WorkspaceNeed workspace_need(const Variant& variant, Material pair, const DrawRules& rules, bool with_needs) {
  return MemoryModel(variant, {pair}, rules, with_needs).need();
}

double sheet_bytes(const Variant& variant, Material pair) {
  return AxisShape(variant, pair.mover).places * AxisShape(variant, pair.waiter).places *
         static_cast<double>(materials_of(pair).size()) * chunk_bytes(Scale::outcomes) / 64;
}

double kept_for_later_jobs(const Plan& plan) {
  constexpr double share_kept = 0.25;  // fitted to English 6 and 7
  double outcomes = 0;
  double dtw = 0;
  double dtc = 0;
  for (const Job& job : plan.jobs) {
    const auto positions = job.converts() ? 0 : static_cast<double>(job.cost.positions);
    (job.pair.metric == Metric::wdl ? outcomes : job.pair.metric == Metric::dtw ? dtw : dtc) += positions;
  }
  // One metric is solved after another.
  return share_kept / 64 *
         std::max(outcomes * chunk_bytes(Scale::outcomes), std::max(dtw, dtc) * chunk_bytes(Scale::short_distances));
}

}  // namespace crownhead
