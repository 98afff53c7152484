#include "generator/plan/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "generator/solver/king_moves.hpp"
#include "generator/solver/panel.hpp"
#include "generator/storage/grid.hpp"

namespace crownhead {
namespace {

/// An axis as the solver will cut it.
struct AxisShape {
  double places;
  double tile;
  double panel;
  double slices;

  AxisShape(const Variant& variant, Force own, Force opponent, Metric metric) {
    const auto unpadded = static_cast<double>(Axis::unpadded_size(variant, own));
    const double strip = unpadded <= 2 * Axis::narrow_strip ? Axis::narrow_strip : Axis::wide_strip;
    const auto slice = static_cast<double>(choose(variant.board().square_count(), own.kings));
    const bool sideways = variant.board().geometry().shape != Shape::hexagon &&
                          !(variant.steps(Piece::man) & directions::sideways).empty();
    const double tied_slices = sideways ? std::pow(variant.board().geometry().size, own.men) : 1;
    places = std::ceil(unpadded * 1.05 / strip) * strip;
    tile = std::min(places, std::ceil(slice * tied_slices / strip) * strip);
    panel = std::min(places, std::max(tile, 1.25 * static_cast<double>(usual_panel_size(opponent.size(), metric))));
    slices = unpadded / slice;
  }
};

class MemoryModel {
 public:
  MemoryModel(const Variant& variant, TableId pair)
      : variant_(variant), pair_(pair.material), metric_(pair.metric), cell_(pair.metric == Metric::wdl ? 0.25 : 1) {}

  /// All that is held at once while one patch is solved.
  [[nodiscard]] double least() const {
    double bytes = static_cast<double>(uncounted_memory) + smaller_tables();
    for (const Material side : materials_of(pair_)) {
      const AxisShape own = shape(side.mover, side.waiter);
      const AxisShape other = shape(side.waiter, side.mover);
      const double halves = pair_ == pair_.swapped() && own.panel < own.places ? 2 : 1;
      double cells = own.panel * other.panel * (2 * cell_ + 0.125) + own.tile * other.tile * (cell_ + 0.125);
      cells += std::min(own.places - own.panel, 2.0 * side.mover.men * own.panel) * other.panel * cell_;
      if (side.mover.men > 0 && variant_.has_kings()) {
        const AxisShape crowned = shape(side.mover.crowned(), side.waiter);
        cells += std::min(crowned.places, (side.mover.men + 1) * crowned.panel) * other.panel * cell_;
        bytes += 32 * crowned.slices;
      }
      bytes += halves * cells + 32 * own.slices + KingMoves::memory_bytes(variant_, side.mover.kings);
    }
    return bytes;
  }

  /// What must stay in memory besides, if no sheet is to be read twice: about two levels of the outer side's men.
  [[nodiscard]] double band() const {
    const auto [outer, inner] = pair_;
    const double share =
        outer.men == 0 ? 0 : std::min(1.0, 3.0 / (variant_.board().geometry().size * std::sqrt(outer.men)));
    return 2 * share * shape(outer, inner).places * shape(inner, outer).places * cell_;
  }

 private:
  [[nodiscard]] AxisShape shape(Force own, Force opponent) const { return {variant_, own, opponent, metric_}; }

  [[nodiscard]] double smaller_tables() const {
    std::set<Material> played = crowned_tables(variant_, pair_);
    for (const Material side : materials_of(pair_)) played.insert(side);
    std::set<Force> victims;
    double bytes = 0;
    for (const auto& [left, capturer] : tables_after_captures(variant_, played)) {
      const double columns = shape(left, capturer).places;
      bytes += columns * shape(capturer, left).places * cell_;
      const double map_bytes_per_column = 0.4 * variant_.board().square_count() + 1.5 * left.kings;
      if (victims.insert(left).second) bytes += columns * map_bytes_per_column;
    }
    return bytes;
  }

  const Variant& variant_;
  Material pair_;
  Metric metric_;
  double cell_;
};

/// Nanoseconds of CPU time a position, fitted to the rates in docs/performance.md.
double nanoseconds_each(const Variant& variant, TableId pair) {
  const Rules& rules = variant.rules();
  double time = 2.8 + 1.0 * std::max(0, pair.material.piece_count() - 6);
  if (variant.flies(Piece::king)) time *= 2.2;
  if (rules.precedence != Precedence::free) time *= 1.3;
  time *= std::popcount((rules.king_jumps | rules.king_steps).bits()) / 4.0;
  return pair.metric == Metric::wdl ? time : 6 * time;
}

double bytes_each(TableId pair) {
  const int gap = std::abs(pair.material.mover.size() - pair.material.waiter.size());
  if (pair.metric != Metric::wdl) return 0.3;
  return gap == 0 ? 0.046 : gap == 1 ? 0.02 : gap == 2 ? 0.004 : 0.0003;
}

std::uint64_t whole_bytes(double bytes) { return static_cast<std::uint64_t>(std::min(bytes, 1e18)); }

}  // namespace

std::set<Material> crowned_tables(const Variant& variant, Material pair) {
  std::set<Material> tables;
  for (const auto& [mover, waiter] : materials_of(pair)) {
    if (mover.men > 0 && variant.has_kings()) tables.insert({waiter, mover.crowned()});
  }
  return tables;
}

std::set<Material> tables_after_captures(const Variant& variant, const std::set<Material>& tables) {
  std::set<Material> smaller;
  for (const auto& [mover, waiter] : tables) {
    for (int kings = 0; kings <= waiter.kings; ++kings) {
      for (int men = 0; men <= waiter.men; ++men) {
        const Force left{kings, men};
        if (left == waiter || left.size() == 0) continue;
        smaller.insert({left, mover});
        if (mover.men > 0 && variant.has_kings()) smaller.insert({left, mover.crowned()});
      }
    }
  }
  return smaller;
}

Cost estimate_cost(const Variant& variant, TableId pair) {
  Cost cost;
  for (const Material material : materials_of(pair.material)) cost.positions += position_count(variant, material);
  const auto positions = static_cast<double>(cost.positions);
  const MemoryModel memory(variant, pair);
  cost.cpu_seconds = 0.002 + positions * nanoseconds_each(variant, pair) * 1e-9;
  cost.disk = whole_bytes(1000 + positions * bytes_each(pair));
  cost.least_memory = whole_bytes(memory.least());
  cost.memory = whole_bytes(memory.least() + memory.band());
  return cost;
}

Cost estimate_compaction(const Variant& variant, Material pair) {
  const Cost solving = estimate_cost(variant, {pair});
  constexpr double seconds_per_standard_byte = 2e-7;
  const std::uint64_t memory = std::min(solving.least_memory, 4 * uncounted_memory);
  return {solving.positions, 0.002 + static_cast<double>(solving.disk) * seconds_per_standard_byte, 0, memory, memory};
}

}  // namespace crownhead
