#include "search/proving/attempt.hpp"

#include "crownhead/platform/parallel.hpp"
#include "search/proving/descent.hpp"

namespace crownhead::searching {
namespace {

/// Most positions are decided sooner than threads are started.
constexpr std::uint64_t nodes_alone = 4'000;
constexpr std::uint64_t shortest_turn = 200;
constexpr std::uint64_t longest_turn = 20'000;

/// By how much a win looks harder to prove than the other side's draw.
int doubt_of_win(ProofNumbers numbers, Goal goal) {
  return goal == Goal::win ? numbers.reach - numbers.miss : numbers.miss - numbers.reach;
}

}  // namespace

Attempt::Attempt(ProofGround& ground, std::size_t memory, const Position& position)
    : ground_(ground), memory_(memory), position_(position) {
  for (const Move& move : legal_moves(ground.variant, position)) result_.moves.push_back({move});
  if (result_.moves.empty()) result_.proof = Proof::of(ground.variant.outcome_without_moves());
}

ProofResult Attempt::run(const ProofLimits& limits) {
  const std::stop_callback pass_on(limits.stop, [this] { finished_.request_stop(); });
  SearchLimits own{.seconds = limits.seconds, .nodes = limits.nodes, .stop = finished_.get_token()};
  const Budget clock(own);
  const int threads = limits.threads > 0 ? std::min(limits.threads, most_threads()) : available_threads();
  // A node that is the first on its page costs more than a thread.
  const std::size_t pages = ground_.entries.unclaimed_pages();
  const std::uint64_t alone = pages > 0 ? std::min<std::uint64_t>(nodes_alone, 8 + pages / 8) : nodes_alone;
  if (threads > 1) own.nodes = std::min(alone, limits.nodes.value_or(alone));
  work(own, false);
  if (threads == 1 || finished_.stop_requested() || result_.proof.outcome()) return result_;

  if (limits.seconds) own.seconds = *limits.seconds - clock.seconds();
  own.nodes = limits.nodes ? std::optional((*limits.nodes - result_.nodes) / threads) : std::nullopt;
  if (own.nodes == 0 || own.seconds.value_or(1) <= 0) return result_;
  with_threads(threads, [&] {
    ground_.entries.claim_pages();
    parallel_for(threads, [&](std::size_t) {
      SearchLimits share = own;
      if (limits.seconds) share.seconds = *limits.seconds - clock.seconds();
      work(share, true);
    });
  });
  return result_;
}

void Attempt::work(const SearchLimits& limits, bool shared) {
  Budget budget(limits);
  Descent descent(ground_, budget, shared);
  std::vector<Proof> moves(result_.moves.size());
  try {
    while (const std::optional<Turn> turn = next_turn()) {
      if (turn->tolerance) {
        take_fortress_turn(*turn, budget);
        continue;
      }
      const ProofEntry entry = descent.run(position_, turn->goal, turn->nodes, moves);
      const std::scoped_lock lock(mutex_);
      question(turn->goal).numbers = entry.of(turn->goal);
      for (std::size_t i = 0; i < moves.size(); ++i) {
        result_.moves[i].proof = together(result_.moves[i].proof, moves[i]);
      }
      learn(entry.proof);
    }
  } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): what was proved until then is the answer
  } catch (...) {
    finished_.request_stop();
    throw;
  }
  const std::scoped_lock lock(mutex_);
  result_.nodes += budget.nodes();
  result_.table_hits += budget.table_hits();
}

std::optional<Attempt::Turn> Attempt::next_turn() {
  const std::scoped_lock lock(mutex_);
  if (result_.proof.outcome()) return std::nullopt;
  // A win for either side answers both questions, so the one that is likelier to end in a win gets most turns.
  const bool mover_is_likelier =
      doubt_of_win(question(Goal::win).numbers, Goal::win) < doubt_of_win(question(Goal::draw).numbers, Goal::draw);
  Goal goal = mover_is_likelier ? Goal::win : Goal::draw;
  if (settles(result_.proof, goal) ||
      (!settles(result_.proof, opposed(goal)) && question(goal).nodes > 3 * question(opposed(goal)).nodes)) {
    goal = opposed(goal);
  }
  Question& asked = question(goal);
  const std::uint64_t fortress_share = doubt_of_win(asked.numbers, goal) > 0 ? asked.nodes / 2 : asked.nodes / 16;
  if (!asked.has_fortress_underway && asked.fortress_nodes + asked.next_fortress <= fortress_share) {
    asked.has_fortress_underway = true;
    return Turn{goal, asked.next_fortress, asked.tolerance};
  }
  const std::uint64_t nodes = std::clamp(asked.nodes / 4, shortest_turn, longest_turn);
  asked.nodes += nodes;
  return Turn{goal, nodes};
}

void Attempt::take_fortress_turn(const Turn& turn, Budget& budget) {
  const bool mover_defends = turn.goal == Goal::draw;
  const auto is_wanted = [&] {
    const std::scoped_lock lock(mutex_);
    return !settles(result_.proof, turn.goal);
  };
  const std::uint64_t first_node = budget.nodes();
  FortressResult found;
  try {
    found = seek_fortress(ground_, budget, position_,
                          {mover_defends ? position_.to_move : opponent(position_.to_move), turn.nodes, memory_ / 2,
                           *turn.tolerance, is_wanted});
  } catch (const OutOfBudget&) {
    const std::scoped_lock lock(mutex_);
    question(turn.goal).has_fortress_underway = false;
    throw;
  }
  const std::scoped_lock lock(mutex_);
  Question& asked = question(turn.goal);
  asked.has_fortress_underway = false;
  asked.fortress_nodes += std::max(budget.nodes() - first_node, turn.nodes / 4);
  switch (found.kind) {
    case FortressResult::Kind::unfinished: asked.next_fortress *= 3; break;
    case FortressResult::Kind::falls: asked.tolerance = std::min(asked.tolerance * 3 / 2, 2 * max_guess_score); break;
    case FortressResult::Kind::holds: {
      const Proof proof = mover_defends ? Proof{.at_least = Outcome::draw} : Proof{.at_most = Outcome::draw};
      if (mover_defends) result_.moves[found.move].proof = together(result_.moves[found.move].proof, proof);
      learn(proof);
    }
  }
}

void Attempt::learn(Proof proof) {
  result_.proof = together(result_.proof, proof);
  if (result_.proof.outcome()) finished_.request_stop();
}

}  // namespace crownhead::searching
