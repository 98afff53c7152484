#include "analysis/books/game_values.hpp"

#include <algorithm>

#include "crownhead/analysis/reasons.hpp"
#include "probe/generate_command.hpp"

namespace crownhead {

bool GameValues::search(const GameState& state) {
  if (proof_of(state).outcome()) return true;
  // Counts make a proof easier only when they are about to run out.
  constexpr int few_plies = 12;
  const bool is_hopeless =
      is_bounded_by_plain(state) && state.plies_left() > few_plies && !plain_->search({state.position});
  if (is_hopeless || !oracle_.budget().searches()) return false;
  if (!proof_of(state).outcome() && !searched_.contains(state)) searched_.emplace(state, oracle_.prove(state));
  return proof_of(state).outcome().has_value();
}

Proof GameValues::searched_proof(const GameState& state) const {
  const auto found = searched_.find(state);
  const Proof own = found != searched_.end() ? found->second.proof : Proof{};
  return is_bounded_by_plain(state) ? together(own, or_drawn(plain_->searched_proof({state.position}))) : own;
}

Proof GameValues::proof_of(const GameState& state) { return together(oracle_.bounds(state), searched_proof(state)); }

ValueSource GameValues::source_of(const GameState& state) const {
  return oracle_.tablebase().find_wdl(state) ? ValueSource::table : ValueSource::search;
}

Answer GameValues::answer_for(const GameState& state) {
  Budget no_search = oracle_.budget();
  no_search.proof_seconds = 0;
  Answer answer = Oracle(oracle_.tablebase(), std::move(no_search)).ask(state);
  if (answer.value) return answer;
  answer.proof = together(answer.proof, searched_proof(state));
  const std::optional<Outcome> plain = wdl_without_rules(state);
  if (plain && !answer.without_rules) answer.without_rules = {*plain};
  if (!answer.proof.outcome()) return answer;
  answer.value = {.wdl = answer.proof.at_least, .wdl_without_rules = plain};
  answer.source = ValueSource::search;
  answer.rule = deciding_rule(state);
  answer.obstacle.reset();
  return answer;
}

std::optional<Outcome> GameValues::wdl_without_rules(const GameState& state) {
  return plain_ != nullptr ? plain_->proof_of({state.position}).outcome() : std::nullopt;
}

std::optional<DrawRule> GameValues::deciding_rule(const GameState& state) {
  const std::optional<Outcome> plain = wdl_without_rules(state);
  if (!plain || !excludes(proof_of(state), *plain)) return std::nullopt;
  if (const std::optional<DrawRule> ended = oracle_.referee().drawn_by(state)) return ended;
  const Tablebase& tablebase = oracle_.tablebase();
  const bool is_stored = tablebase.find_wdl(state) && tablebase.plain().find_wdl(state.position);
  return is_stored ? crownhead::deciding_rule(tablebase, state) : evident_rule(tablebase.rules());
}

std::vector<ProvedMove> GameValues::stored_moves(const GameState& state) const {
  std::vector<ProvedMove> moves;
  if (!oracle_.bounds(state).outcome()) return moves;
  const auto rate = [&] { return rated_moves(oracle_.tablebase(), state); };
  const auto rated = within_tables([&] { return oracle_.on_demand().answer(rate); });
  if (!rated) return moves;
  for (const RatedMove& one : *rated) moves.push_back({one.move, Proof::of(one.value.wdl)});
  return moves;
}

std::vector<ProvedMove> GameValues::moves_of(const GameState& state, bool with_rivals) {
  if (std::vector<ProvedMove> stored = stored_moves(state); !stored.empty()) return stored;
  const Referee& referee = oracle_.referee();
  const auto searched = searched_.find(state);
  ProofResult known = searched != searched_.end() ? searched->second : ProofResult{};
  const std::vector<ProvedMove> plain =
      is_bounded_by_plain(state) ? plain_->moves_of({state.position}, false) : std::vector<ProvedMove>{};
  if (known.moves.empty() && !plain.empty()) {
    for (const Move& move : referee.moves(state)) known.moves.push_back({move});
  }
  for (auto& [move, proof] : known.moves) {
    const GameState after = referee.after(state, move);
    proof = together(proof, reversed(together(oracle_.tablebase().bounds(after), searched_proof(after))));
    const auto same = std::ranges::find(plain, move, &ProvedMove::move);
    if (same != plain.end()) proof = together(proof, or_drawn(same->proof));
  }
  known.proof = proof_of(state);
  if (with_rivals && !known.moves.empty() && known.proof.at_least != Outcome::loss &&
      rivals_searched_.insert(state).second) {
    known = searched_[state] = oracle_.prove_moves(state, known, brief_proof_nodes);
  }
  rank_by_proof(known.moves);
  return known.moves;
}

Proof GameValues::recalled(const GameState& state) const {
  const Proof own = together(oracle_.recalled(state), searched_proof(state));
  return is_bounded_by_plain(state) ? together(own, or_drawn(plain_->recalled({state.position}))) : own;
}

std::vector<Reason> GameValues::reasons_for(const GameState& state, const Move& move, std::span<const ProvedMove> moves,
                                            const Variant& written) const {
  std::map<GameState, Proof> after;
  for (const ProvedMove& one : moves) after[oracle_.referee().after(state, one.move)] = reversed(one.proof);
  const auto known = [&](const GameState& at) {
    const auto found = after.find(at);
    return together(recalled(at), found != after.end() ? found->second : Proof{});
  };
  return Reasoner(oracle_.tablebase(), written, known).reasons_for(state, move);
}

std::string GameValues::way_to_decide(const GameState& state) const {
  const Tablebase& tablebase = oracle_.tablebase();
  if (state.position.piece_count() > max_pieces || !tablebase.plain().has({Material::of(state.position)})) {
    return "a longer search";
  }
  const TableId table{Material::of(state.position), Metric::dtc};
  return "a longer search, or " +
         generate_command(tablebase.folder(), tablebase.variant(), {&table, 1}, tablebase.rules());
}

}  // namespace crownhead
