#include "crownhead/analysis/on_demand.hpp"

#include "analysis/find/required_tables.hpp"
#include "analysis/solutions/proved_choice.hpp"
#include "crownhead/analysis/reasons.hpp"

namespace crownhead {
namespace {

/// `solve(options)`, with distances if those can be had.
template <class Solve>
Solution with_distances_if_cheap(const OnDemand& tables, Solve solve) {
  try {
    return tables.answer([&] { return solve({.needs_distances = true}); });
  } catch (const MissingTable&) {
    return tables.answer([&] { return solve({}); });
  }
}

}  // namespace

Solution solution_on_demand(const OnDemand& tables, const GameState& state) {
  const Tablebase& tablebase = tables.tablebase();
  // The quickest win reads best, wherever the counts leave time for it.
  if (tablebase.rules().any() && tablebase.variant().is_in_play(state.position) &&
      tables.answer([&] { return tablebase.wdl(state); }) != Outcome::draw) {
    tables.try_for({Material::of(state.position), Metric::dtw});
  }
  return with_distances_if_cheap(
      tables, [&](const SolutionOptions& options) { return solution_of(tablebase, state, options); });
}

Solution solution_on_demand(Oracle& oracle, const GameState& state, Outcome outcome) {
  try {
    if (oracle.tablebase().find_wdl(state)) return solution_on_demand(oracle.on_demand(), state);
  } catch (const MissingTable&) {
    // One move has decided it, and another leads beyond the tables.
    if (!oracle.budget().searches()) throw;
  }
  ProvedChoice proved(oracle);
  return with_distances_if_cheap(oracle.on_demand(), [&](const SolutionOptions& options) {
    return proved_solution(oracle.tablebase(), state, outcome, options, proved);
  });
}

SolvedAnswer solve_on_demand(Oracle& oracle, const GameState& state, Question question) {
  Answer answer = oracle.ask(state, question);
  if (answer.obstacle) return {answer};
  try {
    Solution solution = solution_on_demand(oracle, state, answer.value->wdl);
    if (answer.source == ValueSource::table) answer = oracle.ask(state, question);  // there may be distances now
    if (answer.proved_by && !solution.main.moves.empty()) answer.proved_by = solution.main.moves.front().move;
    return {answer, std::move(solution)};
  } catch (const MissingTable& fault) {
    answer.obstacle = Obstacle::caught(fault);
  } catch (const LimitExceeded& fault) {
    answer.obstacle = Obstacle::caught(fault);
  }
  return {answer};
}

void find_on_demand(const OnDemand& tables, std::span<const Material> materials, const Filter& filter,
                    MatchDetails details, const std::function<bool(const SolvedAnswer&)>& visit,
                    const FindOptions& options) {
  const Tablebase& tablebase = tables.tablebase();
  for (const Material material : materials) require_applicable(tablebase.variant(), material, filter);
  const bool with_moves = details.moves || details.reasons;
  for (const Material material : materials) {
    if (details.solution) tables.try_for({material, Metric::dtw});
    if (details.solution || with_moves)
      tables.answer([&] { require_play(tablebase, material, details.solution || details.reasons ? 2 : 1); });
  }
  const auto give = [&](const Position& position, const Value& value) {
    SolvedAnswer match{{Rating::of(value), tablebase.referee().start(position), ValueSource::table}};
    if (value.wdl_without_rules.value_or(value.wdl) != value.wdl) {
      match.answer.rule = deciding_rule(tablebase, match.answer.state);
    }
    if (with_moves) match.answer.moves = look_up(tablebase, match.answer.state, {.moves = true}).moves;
    if (details.reasons) Reasoner(tablebase, tablebase.variant()).add_to(match.answer);
    if (details.solution) match.solution = solution_of(tablebase, position);
    return visit(match);
  };
  tables.answer([&] { find_among(tablebase, materials, filter, give, options); });
}

}  // namespace crownhead
