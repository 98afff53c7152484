#include "search/tables.hpp"

#include <algorithm>

namespace crownhead::searching {
namespace {

int most_pieces(const Tablebase& tablebase, Metric metric) {
  int most = 0;
  for (const Material material : tablebase.materials(metric)) most = std::max(most, material.piece_count());
  return most;
}

}  // namespace

Tables::Tables(const Tablebase* tablebase) : tablebase_(tablebase) {
  if (tablebase == nullptr) return;
  tablebase->refresh();
  pieces_ = most_pieces(*tablebase, Metric::wdl);
  dtw_pieces_ = most_pieces(*tablebase, Metric::dtw);
  dtc_pieces_ = most_pieces(*tablebase, Metric::dtc);
}

std::optional<Outcome> Tables::wdl(const Position& position, Budget& budget) const {
  if (position.piece_count() > pieces_) return std::nullopt;
  const std::optional<Outcome> outcome = tablebase_->find_wdl(position);
  if (outcome) budget.count_table_hit();
  return outcome;
}

std::optional<Plies> Tables::dtw(const Position& position) const {
  return position.piece_count() <= dtw_pieces_ ? tablebase_->distance(position, Metric::dtw) : std::nullopt;
}

std::optional<RatedMove> Tables::by_distance(const Position& position, std::span<const Move> moves,
                                             Budget& budget) const {
  if (position.piece_count() > std::max(dtw_pieces_, dtc_pieces_)) return std::nullopt;
  std::vector<RatedMove> rated;
  try {
    rated = rated_moves(*tablebase_, position);
  } catch (const MissingTable&) {
    return std::nullopt;
  }
  std::erase_if(rated,
                [&](const RatedMove& one) { return !moves.empty() && std::ranges::count(moves, one.move) == 0; });
  if (rated.empty()) return std::nullopt;
  std::ranges::for_each(rated, [&](const RatedMove&) { budget.count_table_hit(); });

  // A distance makes sure of progress only if every move that keeps the result has it.
  const Outcome outcome = rated.front().value.wdl;
  std::erase_if(rated, [&](const RatedMove& one) { return one.value.wdl != outcome; });
  if (std::ranges::all_of(rated, [](const RatedMove& one) { return one.value.dtw.has_value(); })) return rated.front();
  if (!std::ranges::all_of(rated, [](const RatedMove& one) { return one.value.dtc.has_value(); })) return std::nullopt;
  RatedMove best = std::ranges::min(
      rated, {}, [&](const RatedMove& one) { return static_cast<int>(outcome) * one.value.dtc->count; });
  best.value.dtw.reset();
  return best;
}

}  // namespace crownhead::searching
