#include "analysis/ruled_answer.hpp"

#include <fmt/format.h>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/probe/best_play.hpp"

namespace crownhead {

Answer look_up(const RuledTablebase& tablebase, const GameState& state, Asked asked) {
  const Referee& referee = tablebase.referee();
  const auto remarks = [&](const GameState& at, const RuledValue& value) {
    return RuledRemarks{to_fen(referee, at), value.wdl_without_rules, value.plies_to_spare};
  };
  const RuledValue value = tablebase.probe(state);
  const TableId needs{Material::of(state.position), Metric::dtc};
  if ((asked.dtw || asked.dtc) && value.wdl != Outcome::draw && state.position.has_both_sides() &&
      !tablebase.has(needs)) {
    throw MissingRuledTable(tablebase.plain().folder(), referee.variant(), referee.rules(), needs);
  }
  Answer answer{state.position, {.wdl = value.wdl, .dtc = value.dtc}};
  RuledDetails details{referee.rules().name, remarks(state, value), deciding_rule(tablebase, state)};
  if (asked.moves) {
    answer.moves.emplace();
    for (const RuledMove& rated : rated_moves(tablebase, state)) {
      answer.moves->push_back(
          {rated.move, rated.after.position, {.wdl = rated.value.wdl, .dtc = rated.value.dtc}, rated.only_move});
      details.moves.push_back(remarks(rated.after, rated.value));
    }
  }
  if (asked.line) {
    answer.line = {value.wdl, best_line(tablebase, state)};
    GameState at = state;
    for (const Move& move : answer.line->moves) {
      at = referee.after(at, move);
      details.line_fens.push_back(to_fen(referee, at));
    }
  }
  answer.ruled = std::move(details);
  return answer;
}

Answer RuledOnDemand::look_up(const GameState& state, Asked asked) {
  const auto ask = [&] { return answer([&] { return crownhead::look_up(tablebase_, state, asked); }); };
  const Material material = Material::of(state.position);
  Answer first = ask();
  if (!state.position.has_both_sides()) return first;
  if (first.value.wdl != Outcome::draw && !tablebase_.has({material, Metric::dtc})) {
    if (try_for({material, Metric::dtc}, true)) return ask();
  }
  if (first.ruled->rule == DrawRule::unnamed && try_for({material, Metric::dtw}, false)) {
    if (try_for({material, Metric::dtc}, true)) return ask();
  }
  return first;
}

void RuledOnDemand::supply_plain(TableId table) { require(table, false); }

// The needs come with the outcomes, so one build does for both if there is time for it.
void RuledOnDemand::supply(TableId table) {
  if (table.metric == Metric::wdl && try_for({table.material, Metric::dtc}, true)) return;
  require(table, true);
}

void RuledOnDemand::require(TableId table, bool under_rules) {
  if (const auto refusal = refusals_.find({table, under_rules}); refusal != refusals_.end()) {
    std::rethrow_exception(refusal->second);
  }
  try {
    under_rules ? on_demand_.require_table(tablebase_.referee().rules(), table, terms_)
                : on_demand_.require_table(table, terms_);
  } catch (const Error&) {
    refusals_.emplace(std::pair(table, under_rules), std::current_exception());
    throw;
  }
}

bool RuledOnDemand::try_for(TableId table, bool under_rules) {
  try {
    require(table, under_rules);
    return true;
  } catch (const MissingTable&) {
    return false;
  } catch (const MissingRuledTable&) {
    return false;
  } catch (const LimitExceeded&) {
    return false;
  }
}

std::optional<std::string> draw_rule_note(const Tablebase& tablebase, std::string_view fen, Outcome wdl) {
  const std::optional<DrawRules> rules = official_draw_rules(tablebase.variant());
  if (!rules || (wdl == Outcome::draw && rules->king_limit == 0)) return std::nullopt;
  constexpr std::string_view advice = "--draw-rules official gives the value under them.";
  const RuledTablebase ruled(tablebase, *rules);
  try {
    const GameState state = parse_fen(ruled.referee(), fen);
    if (const std::optional<DrawRule> rule = deciding_rule(ruled, state)) {
      return fmt::format("Under the official rules this is a {} for {}, by the {}; {}", name_of(ruled.wdl(state)),
                         name_of(state.position.to_move), name_of(*rule), advice);
    }
    if (rules->king_limit == 0) return std::nullopt;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): without an answer, nothing is ruled out
  }
  return fmt::format("This ignores the official {}; {}",
                     rules->king_limit > 0 ? "king limit and move counts, which often change the result"
                                           : "move counts, which may draw the game",
                     advice);
}

}  // namespace crownhead
