#include "generator/plan/disk_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "crownhead/generator/options.hpp"

// How well a table compresses depends on who wins it, which no formula foretells: three kings beat one in English, and
// mostly draw in Russian. But it changes slowly as pieces are added, so a pair follows from smaller ones of its game.

namespace crownhead {
namespace {

double headers_of(TableId pair) { return 300 * static_cast<double>(materials_of(pair.material).size()); }

/// A large table of distances leaves its wins out.
double positions_stored(const Variant& variant, TableId pair) {
  double stored = 0;
  for (const Material side : materials_of(pair.material)) {
    const std::uint64_t positions = position_count(variant, side);
    const bool is_halved = pair.metric != Metric::wdl && positions > GenerateOptions{}.most_positions_with_wins;
    stored += static_cast<double>(positions) / (is_halved ? 2 : 1);
  }
  return stored;
}

/// What a position takes in most games, where one side has so many pieces more.
double usual_bytes_each(const Variant& variant, Metric metric, int lead) {
  if (metric == Metric::dtw) return 0.2;
  if (metric == Metric::dtc) return 0.08;
  if (variant.rules().losing) return 0.05;
  // Against flying kings a lead is often not enough, so even lopsided tables are a mixture of wins and draws.
  return variant.flies(Piece::king) ? 0.027 : std::array{0.05, 0.012, 0.002}.at(lead);
}

Force one_fewer(Force force) { return force.without(force.men >= force.kings ? Piece::man : Piece::king); }

double bytes_each(const Variant& variant, const PairSizes& known, Metric metric, Force more, Force fewer) {
  if (more.size() < fewer.size()) std::swap(more, fewer);
  const TableId pair{pair_of({more, fewer}), metric};
  const int pieces = pair.material.piece_count();
  if (const auto size = known.find(pair); size != known.end() && pieces > 2) {
    const auto bytes = static_cast<double>(size->second);
    return std::max(bytes - headers_of(pair), bytes / 2) / positions_stored(variant, pair);
  }
  if (pieces <= least_telling_pieces) return usual_bytes_each(variant, metric, more.size() - fewer.size());

  const auto of = [&](Force one, Force other) { return bytes_each(variant, known, metric, one, other); };
  // Each further piece beats a lone one more surely, which leaves few outcomes to store, but as many distances. In a
  // losing game the lone one has the chances.
  const bool has_outcomes = metric == Metric::wdl;
  if (fewer.size() == 1) return of(one_fewer(more), fewer) * (has_outcomes && !variant.rules().losing ? 0.5 : 0.9);
  // A fuller board has more forced captures, which are not stored, but also longer distances.
  const double fuller_board = has_outcomes ? 0.92 : 1;
  const double same_lead = of(one_fewer(more), one_fewer(fewer));
  if (more.size() == fewer.size()) return fuller_board * same_lead;
  return fuller_board * std::sqrt(same_lead * of(one_fewer(more), fewer));
}

}  // namespace

double disk_bytes(const Variant& variant, const PairSizes& known, TableId pair) {
  if (const auto size = known.find(pair); size != known.end()) return static_cast<double>(size->second);
  const auto [one, other] = pair.material;
  return headers_of(pair) + bytes_each(variant, known, pair.metric, one, other) * positions_stored(variant, pair);
}

}  // namespace crownhead
