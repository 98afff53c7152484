#include "search/prover/open_questions.hpp"

#include <map>
#include <set>

namespace crownhead::searching {

std::vector<OpenQuestion> open_questions(ProofGround& ground, const GameState& root, std::size_t count) {
  struct Open {
    GameState state;
    Goal goal;
    ProofNumbers numbers;
  };
  const SearchLimits unlimited;
  SearchBudget budget(unlimited);
  Assessor assessor(ground, budget);
  const auto open_at = [&](const GameState& state, Goal goal) -> std::optional<Open> {
    const ProofEntry entry = assessor.assess(state, ground.key_of(state));
    return settles(entry.proof(), goal) ? std::nullopt : std::optional(Open{state, goal, entry.of(goal)});
  };

  std::multimap<int, Open, std::greater<>> by_work;
  std::set<std::pair<GameState, Goal>> seen;
  const auto add = [&](const std::optional<Open>& open) {
    if (open && seen.emplace(open->state, open->goal).second)
      by_work.emplace(std::min(open->numbers.reach, open->numbers.miss), *open);
  };
  for (const Goal goal : {Goal::win, Goal::draw}) add(open_at(root, goal));

  // The hardest question gives way to its moves: the best one if its side should succeed, and otherwise all.
  std::vector<OpenQuestion> questions;
  const auto keep = [&](const Open& open) {
    questions.push_back({open.state, outcome_of(open.goal), ground.has_rules});
  };
  for (std::size_t splits = 0; !by_work.empty() && by_work.size() + questions.size() < count && splits < 16 * count;
       ++splits) {
    const Open hardest = by_work.extract(by_work.begin()).mapped();
    std::vector<Open> replies;
    for (const Move& move : ground.moves(hardest.state, budget)) {
      if (const auto reply = open_at(ground.referee.after(hardest.state, move), opposed(hardest.goal)))
        replies.push_back(*reply);
    }
    if (!replies.empty() && hardest.numbers.reach <= hardest.numbers.miss)
      replies = {std::ranges::min(replies, {}, [](const Open& reply) { return reply.numbers.miss; })};
    const std::size_t before = by_work.size();
    for (const Open& reply : replies) add(reply);
    if (by_work.size() == before) keep(hardest);
  }
  for (const auto& [work, open] : by_work) keep(open);
  return questions;
}

}  // namespace crownhead::searching
