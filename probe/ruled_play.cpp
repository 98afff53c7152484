#include "crownhead/probe/ruled_play.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/rules/conversion.hpp"
#include "indexing/needs.hpp"
#include "indexing/run_states.hpp"

namespace crownhead {
namespace {

/// How far a won or lost move leaves the winner from his goal, most telling first. The winner wants little of it.
std::array<int, 4> remoteness(const RuledTablebase& tablebase, const GameState& state, const RuledMove& rated) {
  const auto count = [](std::optional<Plies> plies) { return plies ? plies->count : 0; };
  const RuledValue& value = rated.value;
  const Referee& referee = tablebase.referee();
  if (referee.moves(rated.after).empty()) return {-no_count, 0, 0, 0};
  return {value.dtc ? count(value.dtc) : -count(value.plies_to_spare),
          ends_dtc(referee.variant(), state.position, rated.move) ? 0 : 1,
          count(tablebase.plain().distance(rated.after.position, Metric::dtw)), rated.after.position.piece_count()};
}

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
DrawRule rule_against_best_play(const RuledTablebase& tablebase, GameState state) {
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

std::vector<RuledMove> rated_moves(const RuledTablebase& tablebase, const GameState& state) {
  const Referee& referee = tablebase.referee();
  if (referee.drawn_by(state)) return {};
  std::vector<std::pair<std::array<int, 4>, RuledMove>> ranked;
  for (const Move& move : referee.moves(state)) {
    const RuledMove rated{move, referee.after(state, move), tablebase.probe(state, move)};
    std::array<int, 4> demerit{};
    if (rated.value.wdl != Outcome::draw) demerit = remoteness(tablebase, state, rated);
    for (int& part : demerit) part *= static_cast<int>(rated.value.wdl);
    // Among draws, those that would be wins without the rules give the opponent the most to do.
    if (rated.value.wdl == Outcome::draw) demerit[0] = -static_cast<int>(rated.value.wdl_without_rules);
    ranked.emplace_back(demerit, rated);
  }
  std::ranges::stable_sort(ranked, {},
                           [](const auto& entry) { return std::pair(reversed(entry.second.value.wdl), entry.first); });
  std::vector<RuledMove> moves;
  moves.reserve(ranked.size());
  for (const auto& entry : ranked) moves.push_back(entry.second);
  if (moves.size() > 1) moves[0].only_move = moves[1].value.wdl < moves[0].value.wdl;
  return moves;
}

std::vector<Move> best_line(const RuledTablebase& tablebase, const GameState& state) {
  const Referee& referee = tablebase.referee();
  std::vector<Move> line;
  Outcome outcome = tablebase.wdl(state);
  std::set<GameState> seen;
  for (GameState at = state; outcome != Outcome::draw && !referee.moves(at).empty(); outcome = reversed(outcome)) {
    if (const TableId needs{Material::of(at.position), Metric::dtc};
        at.position.has_both_sides() && !tablebase.has(needs)) {
      throw MissingRuledTable(tablebase.plain().folder(), referee.variant(), referee.rules(), needs);
    }
    const std::vector<RuledMove> moves = rated_moves(tablebase, at);
    if (moves.empty() || moves.front().value.wdl != outcome) {
      throw CorruptTable("the tables under draw rules disagree at " + to_fen(referee, at) +
                         "; run crownhead verify --deep");
    }
    if (!seen.insert(at).second) {
      throw LimitExceeded("no line is known from " + to_fen(referee, at) +
                          ", as men's sideways steps start the quiet count afresh without making progress");
    }
    line.push_back(moves.front().move);
    at = moves.front().after;
  }
  return line;
}

std::optional<DrawRule> deciding_rule(const RuledTablebase& tablebase, const GameState& state) {
  const Referee& referee = tablebase.referee();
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
  } catch (const MissingRuledTable&) {
    return DrawRule::unnamed;
  }
}

}  // namespace crownhead
