#include <algorithm>
#include <set>

#include "crownhead/probe/best_play.hpp"
#include "indexing/run_states.hpp"
#include "indexing/tables_behind.hpp"

namespace crownhead {
namespace {

/// The only rule that applies in the material or in any that it leads to.
std::optional<DrawRule> sole_rule(const Referee& referee, Material material) {
  std::set<DrawRule> rules;
  for (const TableId table : tables_behind(referee.variant(), {material})) {
    const Limits limits = limits_of(referee.rules(), table.material);
    if (limits.quiet != no_count) rules.insert(DrawRule::quiet_count);
    if (limits.is_ending()) rules.insert(DrawRule::ending_count);
    if (RunStates(referee.rules(), table.material.mover).limit() > 0) rules.insert(DrawRule::king_limit);
  }
  return rules.size() == 1 ? std::optional(*rules.begin()) : std::nullopt;
}

/// The winner plays as if there were no rules, and the other side holds the draw, until a rule steps in.
DrawRule rule_against_best_play(const Tablebase& tablebase, GameState state) {
  const Referee& referee = tablebase.referee();
  while (true) {
    if (const std::optional<DrawRule> rule = referee.drawn_by(state)) return *rule;
    const std::vector<RatedMove> moves = rated_moves(tablebase.plain(), state.position);
    if (moves.empty() || !moves.front().value.dtw) return DrawRule::unnamed;
    const Value& best = moves.front().value;
    const auto chosen = std::ranges::find_if(moves, [&](const RatedMove& rated) {
      if (referee.bars(state, rated.move)) return false;
      if (best.wdl == Outcome::win) return rated.value.wdl == best.wdl && rated.value.dtw == best.dtw;
      return tablebase.wdl(referee.after(state, rated.move)) != Outcome::win;
    });
    if (chosen == moves.end()) return DrawRule::king_limit;
    state = referee.after(state, chosen->move);
  }
}

}  // namespace

std::optional<DrawRule> deciding_rule(const Tablebase& tablebase, const GameState& state) {
  const Referee& referee = tablebase.referee();
  if (!referee.rules().any()) return std::nullopt;
  const Outcome without_rules = tablebase.plain().wdl(state.position);
  const Outcome outcome = tablebase.wdl(state);
  if (outcome == without_rules) return std::nullopt;
  if (outcome != Outcome::draw) return DrawRule::king_limit;
  if (const std::optional<DrawRule> rule = referee.drawn_by(state)) return rule;
  if (const std::optional<DrawRule> rule = sole_rule(referee, Material::of(state.position))) return rule;
  try {
    GameState eased = state;
    const GameState fresh = referee.start(state.position);
    eased.runs = fresh.runs;
    if (tablebase.wdl(eased) == without_rules) return DrawRule::king_limit;
    eased.quiet_left = fresh.quiet_left;
    if (tablebase.wdl(eased) == without_rules) return DrawRule::quiet_count;
    if (tablebase.wdl(fresh) == without_rules) return DrawRule::ending_count;
    return rule_against_best_play(tablebase, state);
  } catch (const MissingTable&) {
    return DrawRule::unnamed;
  }
}

}  // namespace crownhead
