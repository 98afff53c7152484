#include "search/counted_tree.hpp"

namespace crownhead::searching {

Proof under_rules(Proof plain, const Referee& referee, const Position& position) {
  if (referee.rules().king_limit > 0 && !(position.white.men | position.black.men).empty()) return {};
  return {std::min(plain.at_least, Outcome::draw), std::max(plain.at_most, Outcome::draw)};
}

CountedTree::CountedTree(const Referee& referee, const RuledTablebase* tables) : referee_(referee), tables_(tables) {}

Proof CountedTree::from_tables(const GameState& state, Budget& budget) {
  if (tables_ == nullptr || state.position.piece_count() > max_pieces) return {};
  const std::optional<Outcome> plain = tables_->plain().find_wdl(state.position);
  if (!plain) return {};
  budget.count_table_hit();
  const Material material = Material::of(state.position);
  const auto [known, is_new] = has_table_.try_emplace(material);
  if (is_new) known->second = tables_->has({material}) || tables_->plain().has({material, Metric::dtw});
  try {
    if (known->second) return Proof::of(tables_->wdl(state));
  } catch (const MissingRuledTable&) {  // NOLINT(bugprone-empty-catch): the plain value still gives a bound
  } catch (const MissingTable&) {       // NOLINT(bugprone-empty-catch)
  }
  return under_rules(Proof::of(*plain), referee_, state.position);
}

Proof CountedTree::at_sight(const GameState& state, Budget& budget) {
  if (referee_.moves(state).empty()) return Proof::of(referee_.variant().outcome_without_moves());
  return state.plies_left() == 0 ? Proof::of(Outcome::draw) : from_tables(state, budget);
}

bool CountedTree::reaches(const GameState& state, Goal goal, int depth, Budget& budget) {
  budget.count_node();
  MoveList moves;
  for (const Move& move : budget.moves_of(referee_.variant(), state.position)) {
    if (!referee_.bars(state, move)) moves.push_back(move);
  }
  const bool is_over = moves.empty() || state.plies_left() == 0;
  const Proof known = is_over ? at_sight(state, budget) : from_tables(state, budget);
  if (goal.is_met_by(known)) return true;
  const bool is_ruled_out = goal.at_most ? known.at_least > goal.outcome : known.at_most < goal.outcome;
  if (is_ruled_out || depth == 0) return false;
  const auto keeps = [&](const Move& move) {
    return reaches(referee_.after(state, move), {reversed(goal.outcome), !goal.at_most},
                   moves.size() == 1 && move.is_capture() ? depth : depth - 1, budget);
  };
  return goal.at_most ? std::ranges::all_of(moves, keeps) : std::ranges::any_of(moves, keeps);
}

Proof CountedTree::prove(const GameState& state, int depth, Budget& budget) {
  if (reaches(state, {Outcome::win, false}, depth, budget)) return Proof::of(Outcome::win);
  if (reaches(state, {Outcome::loss, true}, depth, budget)) return Proof::of(Outcome::loss);
  return {reaches(state, {Outcome::draw, false}, depth, budget) ? Outcome::draw : Outcome::loss,
          reaches(state, {Outcome::draw, true}, depth, budget) ? Outcome::draw : Outcome::win};
}

}  // namespace crownhead::searching
