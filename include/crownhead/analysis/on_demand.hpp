#pragma once

#include "crownhead/analysis/find.hpp"
#include "crownhead/analysis/solution.hpp"
#include "crownhead/oracle/oracle.hpp"

// The questions of this folder, with whatever they need built or proved on demand.

namespace crownhead {

/// The solution by distances if those are there or quick to build, and else by whatever is. Throws as
/// OnDemand::answer does.
[[nodiscard]] Solution solution_on_demand(const OnDemand& tables, const GameState& state);

/// The solution of a position that is known to be worth `outcome`. It follows the oracle's proof as far as the tables.
[[nodiscard]] Solution solution_on_demand(Oracle& oracle, const GameState& state, Outcome outcome);

struct SolvedAnswer {
  Answer answer;
  std::optional<Solution> solution;  ///< unless the answer has an obstacle
};

/// Oracle::ask, with the solution too.
[[nodiscard]] SolvedAnswer solve_on_demand(Oracle& oracle, const GameState& state, Question question = {});

/// For a pass on one thread that keeps to a budget, which must outlast it.
[[nodiscard]] inline FindOptions find_options_within(const Budget& budget) {
  return {.threads = 1, .stop = budget.stop, .on_progress = [&budget](const Progress&) { budget.require_time(); }};
}

/// What is wanted of each match besides its value.
struct MatchDetails {
  bool moves = false;
  bool reasons = false;  ///< which come with the moves
  bool solution = false;
};

/// find_among(), with each match as an answer. All is built before the
/// first match is given.
void find_on_demand(const OnDemand& tables, std::span<const Material> materials, const Filter& filter,
                    MatchDetails details, const std::function<bool(const SolvedAnswer&)>& visit,
                    const FindOptions& options = {});

}  // namespace crownhead
