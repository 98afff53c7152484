#include "search/tables.hpp"

#include <algorithm>
#include <utility>

#include "search/learned/evaluation_file.hpp"

namespace crownhead::searching {
namespace {

std::optional<Tables::Step> nearest_end(const Tablebase& tablebase, const GameState& state,
                                        std::span<const Move> moves) {
  std::vector<RatedMove> rated;
  try {
    rated = rated_moves(tablebase, state);
  } catch (const MissingTable&) {
    return std::nullopt;
  }
  std::erase_if(rated, [&](const RatedMove& one) { return std::ranges::count(moves, one.move) == 0; });
  if (rated.empty() || rated.front().value.wdl == Outcome::draw) return std::nullopt;

  // A distance makes sure of progress only if every move that keeps the result has it.
  const Outcome outcome = rated.front().value.wdl;
  std::erase_if(rated, [&](const RatedMove& one) { return one.value.wdl != outcome; });
  if (std::ranges::all_of(rated, [](const RatedMove& one) { return one.value.dtw.has_value(); }) ||
      (tablebase.rules().any() && tablebase.has({Material::of(state.position), Metric::dtc}))) {
    return Tables::Step{rated.front().move, rated.front().value.dtw};
  }
  if (!std::ranges::all_of(rated, [](const RatedMove& one) { return one.value.dtc.has_value(); })) return std::nullopt;
  const auto delay = [&](const RatedMove& one) { return static_cast<int>(outcome) * one.value.dtc->count; };
  return Tables::Step{std::ranges::min(rated, {}, delay).move};
}

}  // namespace

Tables::Tables(std::optional<Tablebase> tablebase)
    : tablebase_(std::move(tablebase)), has_rules_(tablebase_ && tablebase_->rules().any()) {
  update();
}

bool Tables::update() {
  if (!tablebase_ || revision_ == tablebase_->revision()) return false;
  const std::uint32_t revision = tablebase_->revision();
  std::size_t files = 0;
  const auto most_pieces = [&](const Tablebase& tables, Metric metric) {
    int most = 0;
    for (const Material material : tables.materials(metric)) {
      most = std::max(most, material.piece_count());
      ++files;
    }
    return most;
  };
  const Tablebase& plain = tablebase_->plain();
  pieces_ = most_pieces(plain, Metric::wdl);
  dtw_pieces_ = most_pieces(plain, Metric::dtw);
  distance_pieces_ = std::max(dtw_pieces_, most_pieces(plain, Metric::dtc));
  if (has_rules_) {
    pieces_ = std::max(pieces_, most_pieces(*tablebase_, Metric::wdl));
    distance_pieces_ = std::max(distance_pieces_, most_pieces(*tablebase_, Metric::dtc));
  }
  learned_ = saved_evaluation(*tablebase_);
  revision_ = revision;
  return files > std::exchange(files_, files);
}

Proof Tables::probed_bounds(const GameState& state, SearchBudget& budget) const {
  const Proof bounds = tablebase_->bounds(state);
  if (bounds != Proof{}) budget.count_table_hit();
  return bounds;
}

std::optional<Outcome> Tables::likely(const Position& position, Proof bounds) const {
  if (!has_rules_ || bounds.outcome() || position.piece_count() > pieces_) return bounds.outcome();
  const std::optional<Outcome> plain = tablebase_->plain().find_wdl(position);
  return plain ? std::optional(std::clamp(*plain, bounds.at_least, bounds.at_most)) : std::nullopt;
}

std::optional<Plies> Tables::plain_dtw(const Position& position) const {
  if (position.piece_count() > dtw_pieces_ || !tablebase_->plain().find_wdl(position)) return std::nullopt;
  return tablebase_->plain().distance(position, Metric::dtw);
}

std::optional<Plies> Tables::dtw(const GameState& state) const {
  if (!has_rules_) return plain_dtw(state.position);
  const DrawRules& rules = tablebase_->rules();
  const std::optional<Plies> plies = rules.limit_kings_in(state.position) ? std::nullopt : plain_dtw(state.position);
  return plies && plies->count <= tablebase_->referee().safe_plies(state) ? plies : std::nullopt;
}

std::optional<Tables::Step> Tables::by_distance(const GameState& state, std::span<const Move> moves) const {
  if (state.position.piece_count() > distance_pieces_) return std::nullopt;
  const std::optional<Step> exact = nearest_end(*tablebase_, state, moves);
  if (exact || !has_rules_ || tablebase_->rules().limit_kings_in(state.position)) return exact;
  const std::optional<Step> plain = nearest_end(tablebase_->plain(), {state.position}, moves);
  return plain ? std::optional(Step{plain->move}) : std::nullopt;
}

}  // namespace crownhead::searching
