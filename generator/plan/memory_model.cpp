#include "generator/plan/memory_model.hpp"

#include <algorithm>
#include <cmath>

#include "crownhead/rules/conversion.hpp"
#include "generator/plan/estimate.hpp"
#include "generator/solver/footprints.hpp"
#include "generator/solver/king_moves.hpp"
#include "generator/solver/man_moves.hpp"

namespace crownhead {
namespace {

/// An axis as the solver will cut it.
struct AxisShape {
  double strip;
  double slice;
  double places;
  double tile;
  double panel;

  AxisShape(const Variant& variant, Force own, Force opponent, Metric metric) {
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
    panel = std::min(places, std::max(tile, 1.25 * static_cast<double>(usual_panel_size(opponent.size(), metric))));
  }
};

class MemoryModel {
 public:
  /// No plan can tell which distances will outgrow a byte, so there must be room for two.
  MemoryModel(const Variant& variant, TableId pair)
      : variant_(variant),
        pair_(pair.material),
        metric_(pair.metric),
        scale_(pair.metric == Metric::wdl ? Scale::outcomes : Scale::long_distances),
        cell_(chunk_bytes(scale_) / 64.0) {}

  [[nodiscard]] double least() const {
    std::set<Material> played = crowned_tables(variant_, pair_);
    double held = 0;
    double patch = 0;
    double crossing = 0;
    for (const Material side : materials_of(pair_)) {
      const AxisShape own = shape(side.mover, side.waiter);
      const AxisShape other = shape(side.waiter, side.mover);
      const double halves = pair_ == pair_.swapped() && own.tile < own.places ? 2 : 1;
      played.insert(side);
      held += KingMoves::memory_bytes(variant_, side.mover.kings) +
              own.places / own.strip * other.places / other.strip * bookkeeping_per_block;
      double largest_patch = patch_half(side, own.panel, other.panel);
      if (pair_ == pair_.swapped() && own.panel < own.places) {
        // A patch is solved with its mirror image, and their two panels share one axis.
        const double panel = std::min(own.panel, own.places / 2);
        largest_patch = std::max(largest_patch, 2 * patch_half(side, panel, panel));
      }
      patch += largest_patch;
      crossing += halves * crossing_bytes(variant_, scale_, own.tile, other.tile);
    }

    const std::set<Material> smaller = tables_after_captures(variant_, played);
    double reading = 0;
    for (const Material table : played) reading = std::max(reading, reading_back(table, smaller));
    double reading_smaller = 0;
    for (const Material table : smaller) {
      held += whole_table(table);
      reading_smaller = std::max(reading_smaller, reading_back(table, {}) + sheet(table));
    }

    double making_axis = 0;
    std::set<Force> forces;
    std::set<Force> victims;
    played.insert(smaller.begin(), smaller.end());
    for (const Material table : played) forces.insert({table.mover, table.waiter});
    for (const Material table : smaller) victims.insert(table.mover);
    for (const Force force : forces) {
      held += axis_bytes(variant_, force);
      making_axis = std::max(making_axis, axis_bytes(variant_, force));
    }
    for (const Force force : victims) held += capture_map_bytes(variant_, force, shape(force, force).places);
    return held + std::max({making_axis, reading_smaller, patch + std::max(crossing, reading)});
  }

  [[nodiscard]] double band() const {
    const auto [outer, inner] = pair_;
    const double share =
        outer.men == 0 ? 0 : std::min(1.0, 3.0 / (variant_.board().geometry().size * std::sqrt(outer.men)));
    const double usual_cell = std::min(cell_, 1.0);
    return 2 * share * shape(outer, inner).places * shape(inner, outer).places * usual_cell;
  }

 private:
  [[nodiscard]] AxisShape shape(Force own, Force opponent) const { return {variant_, own, opponent, metric_}; }

  [[nodiscard]] double whole_table(Material table) const {
    return shape(table.mover, table.waiter).places * shape(table.waiter, table.mover).places * cell_;
  }

  /// One side's sheet, capture scores and men's moves in a patch, and the sheets that its men step into.
  [[nodiscard]] double patch_half(Material side, double rows, double columns) const {
    const double slices = rows / shape(side.mover, side.waiter).slice + 1;
    return (rows * (2 * cell_ + 0.125) + rows_stepped_into(side, rows) * cell_) * columns +
           slices * static_cast<double>(ManMoves::bytes_per_slice(variant_, side.mover.men));
  }

  /// The rows of the other panels, of its own table and of the crowned one, that the men of one panel reach.
  [[nodiscard]] double rows_stepped_into(Material side, double panel) const {
    const AxisShape own = shape(side.mover, side.waiter);
    const double rows = std::min(own.places - panel, 2.0 * side.mover.men * own.panel);
    if (side.mover.men == 0 || !variant_.has_kings()) return rows;
    const AxisShape crowned = shape(side.mover.crowned(), side.waiter);
    return rows + std::min(crowned.places, (side.mover.men + 1) * crowned.panel);
  }

  [[nodiscard]] double sheet(Material table) const {
    return shape(table.mover, table.waiter).panel * shape(table.waiter, table.mover).panel * cell_;
  }

  /// What it takes to read one of the table's sheets back, beyond the sheet and the tables that are held anyway.
  [[nodiscard]] double reading_back(Material table, const std::set<Material>& held) const {
    const auto stored = [&](Material read) {
      double bytes = reading_scratch(read);
      for (const Material below : tables_after_captures(variant_, {read})) {
        if (!held.contains(below)) bytes += whole_table(below);
      }
      return bytes;
    };
    if (metric_ == Metric::wdl) return stored(table);
    // Its wins come from one ply into the losses of the swapped table, and of the crowned one.
    double bytes = sheet(table) * (2 + 0.125 / cell_) + std::max(stored(table), stored(table.swapped()));
    if (table.mover.men == 0 || !variant_.has_kings()) return bytes;
    const Material crowned{table.waiter, table.mover.crowned()};
    return sheet(crowned) / 2 + std::max(bytes, sheet(crowned) + stored(crowned));
  }

  /// The capture scores that it takes to read one of the table's sheets back.
  [[nodiscard]] double reading_scratch(Material table) const {
    const AxisShape movers = shape(table.mover, table.waiter);
    const double rows = shape(table.waiter, table.mover).panel;
    const double cells = std::min(movers.panel * rows, std::max<double>(cells_per_reading, 2 * movers.strip * rows));
    return cells * (cell_ + 0.125);
  }

  const Variant& variant_;
  Material pair_;
  Metric metric_;
  Scale scale_;
  double cell_;
};

}  // namespace

double least_workspace(const Variant& variant, TableId pair) { return MemoryModel(variant, pair).least(); }

double band_of_sheets(const Variant& variant, TableId pair) { return MemoryModel(variant, pair).band(); }

double kept_for_later_jobs(const Plan& plan) {
  constexpr double share_kept = 0.25;  // fitted to English 6 and 7
  double outcomes = 0;
  double dtw = 0;
  double dtc = 0;
  for (const Job& job : plan.jobs) {
    const auto positions = static_cast<double>(job.cost.positions);
    (job.pair.metric == Metric::wdl ? outcomes : job.pair.metric == Metric::dtw ? dtw : dtc) += positions;
  }
  // One metric is solved after another.
  return share_kept / 64 *
         std::max(outcomes * chunk_bytes(Scale::outcomes), std::max(dtw, dtc) * chunk_bytes(Scale::short_distances));
}

}  // namespace crownhead
