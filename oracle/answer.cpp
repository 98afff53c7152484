#include "crownhead/oracle/answer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crownhead/oracle/on_demand.hpp"

namespace crownhead {

Rating Rating::of(const Value& value) {
  Rating rating{Proof::of(value.wdl), value};
  if (value.wdl_without_rules) rating.without_rules = {*value.wdl_without_rules, value.dtw_without_rules};
  return rating;
}

Rating Rating::of(Proof proof) { return proof.outcome() ? of(Value{proof.at_least}) : Rating{proof}; }

Obstacle Obstacle::caught(const Error& fault) {
  Obstacle obstacle{.text = fault.what(), .fault = std::current_exception()};
  if (const auto* const missing = dynamic_cast<const MissingTable*>(&fault)) obstacle.table = missing->table;
  if (const auto* const needed = dynamic_cast<const TablesNeeded*>(&fault)) obstacle.command = needed->command;
  return obstacle;
}

Answer look_up(const Tablebase& tablebase, const GameState& state, Question question) {
  const Material material = Material::of(state.position);
  Answer answer{Rating::of(tablebase.probe(state)), state, ValueSource::table};
  if (question.line) answer.line = best_line(tablebase, state);

  const Value& value = *answer.value;
  if (value.wdl != Outcome::draw && tablebase.variant().is_in_play(state.position)) {
    // Under draw rules a distance may be empty with its table at hand.
    const bool lacks_dtw = !value.dtw && !value.dtw_without_rules && value.wdl_without_rules != Outcome::draw;
    if (question.dtw && lacks_dtw) throw tablebase.missing({material, Metric::dtw});
    if (question.dtc && !value.dtc && !value.plies_to_spare) throw tablebase.missing({material, Metric::dtc});
  }
  if (value.wdl_without_rules.value_or(value.wdl) != value.wdl) answer.rule = deciding_rule(tablebase, state);
  if (!question.moves) return answer;

  answer.moves.emplace();
  for (const RatedMove& rated : rated_moves(tablebase, state)) {
    answer.moves->push_back({Rating::of(rated.value), rated.move, rated.after, rated.only_move});
  }
  return answer;
}

bool first_is_only_move(std::span<const ProvedMove> moves) {
  return moves.size() > 1 && std::ranges::all_of(moves.subspan(1), [&](const ProvedMove& other) {
           return other.proof.at_most < moves[0].proof.at_least;
         });
}

std::vector<AnsweredMove> answered_moves(const Referee& referee, const GameState& state,
                                         std::span<const ProvedMove> moves) {
  std::vector<AnsweredMove> answered;
  for (const auto& [move, proof] : moves) {
    answered.push_back(
        {Rating::of(proof), move, referee.after(state, move), answered.empty() && first_is_only_move(moves)});
  }
  return answered;
}

DrawRule evident_rule(const DrawRules& rules) {
  return rules.endings.empty() && rules.king_limit == 0 ? DrawRule::quiet_count : DrawRule::unnamed;
}

std::string rules_text(const DrawRules& rules) {
  return rules.any() ? fmt::format("under the {} draw rules", rules.name) : "without draw rules";
}

std::optional<std::string> draw_rule_note(const Tablebase& official, const Position& position, Outcome wdl) {
  if (!official.rules().any() || wdl == Outcome::draw) return std::nullopt;
  constexpr std::string_view advice = "--draw-rules official gives the value under them.";
  try {
    const std::optional<DrawRule> rule = deciding_rule(official, official.referee().start(position));
    if (!rule) return std::nullopt;
    return fmt::format("Under the official rules this is a draw, by the {}; {}", name_of(*rule), advice);
  } catch (const Error&) {
    return fmt::format("This ignores the official move counts, which may draw the game; {}", advice);
  }
}

}  // namespace crownhead
