#include "search/prover/attempt.hpp"

#include "crownhead/platform/parallel.hpp"

namespace crownhead::searching {
namespace {

/// Most positions are decided sooner than threads are started.
constexpr std::uint64_t nodes_alone = 4'000;
constexpr std::uint64_t first_fortress = 1'000;
constexpr std::uint64_t shortest_turn = 200;
constexpr std::uint64_t longest_turn = 20'000;

/// The work to prove the draw of the side that is not trying for a win.
int work_of_draw(ProofNumbers numbers, Goal goal) { return goal == Goal::win ? numbers.miss : numbers.reach; }

/// By how much a win looks harder to prove than the other side's draw.
int doubt_of_win(ProofNumbers numbers, Goal goal) {
  return goal == Goal::win ? numbers.reach - numbers.miss : numbers.miss - numbers.reach;
}

}  // namespace

Attempt::Attempt(ProofGround& ground, ProofGround* plain, std::size_t memory, const GameState& state,
                 std::optional<Goal> only)
    : memory_(memory),
      only_(only),
      moves_(ground.referee.moves(state)),
      asked_{ground, state, std::vector<Proof>(moves_.size())} {
  if (moves_.empty()) asked_.proof = Proof::of(ground.referee.final_outcome(state));
  if (ground.only_counts_in(state.position)) plain_.emplace(Inquiry{*plain, {state.position}, asked_.moves});
}

ProofResult Attempt::run(const ProofLimits& limits) {
  on_nodes_ = limits.on_nodes;
  work_on_threads(limits);
  ProofResult result{.proof = asked_.proof, .nodes = nodes_, .table_hits = table_hits_};
  for (std::size_t i = 0; i < moves_.size(); ++i) result.moves.push_back({moves_[i], asked_.moves[i]});
  if (!asked_.ground.has_rules) result.without_rules = asked_.proof;
  if (plain_) {
    const bool is_decisive = asked_.proof.outcome().value_or(Outcome::draw) != Outcome::draw;
    const std::optional<Tablebase>& tables = plain_->ground.tables.tablebase();
    result.without_rules =
        is_decisive ? asked_.proof : together(plain_->proof, tables ? tables->bounds(plain_->root) : Proof{});
  }
  return result;
}

void Attempt::work_on_threads(const ProofLimits& limits) {
  SearchLimits own{.seconds = limits.seconds, .nodes = limits.nodes, .stop = either(limits.stop, finished_)};
  const SearchBudget clock(own);
  const int threads = std::min(threads_meant(limits.threads), most_threads());
  // A node that is the first on its page costs more than a thread.
  const std::size_t pages = asked_.ground.entries.unclaimed_pages();
  const std::uint64_t alone = pages > 0 ? std::min<std::uint64_t>(nodes_alone, 8 + pages / 8) : nodes_alone;
  if (threads > 1) own.nodes = std::min(alone, limits.nodes.value_or(alone));
  work(own, false);
  if (threads == 1 || own.stop.stop_requested() || is_answered(asked_.proof)) return;

  if (limits.seconds) own.seconds = *limits.seconds - clock.seconds();
  own.nodes = limits.nodes ? std::optional((*limits.nodes - nodes_) / threads) : std::nullopt;
  if (own.nodes == 0 || own.seconds.value_or(1) <= 0) return;
  with_threads(threads, [&] {
    asked_.ground.entries.claim_pages();
    parallel_for(threads, [&](std::size_t) {
      SearchLimits share = own;
      if (limits.seconds) share.seconds = *limits.seconds - clock.seconds();
      work(share, true);
    });
  });
}

void Attempt::work(const SearchLimits& limits, bool shared) {
  SearchBudget budget(limits);
  Descent descent(asked_.ground, budget, shared);
  std::optional<Descent> plain_descent;
  if (plain_) plain_descent.emplace(plain_->ground, budget, shared);
  std::uint64_t told = 0;
  const auto tell_nodes = [&] {
    if (on_nodes_) on_nodes_(budget.nodes() - std::exchange(told, budget.nodes()));
  };
  try {
    for (; const std::optional<Turn> turn = next_turn(); tell_nodes()) {
      if (turn->tolerance) {
        take_fortress_turn(*turn, budget, tell_nodes);
      } else {
        take_descent_turn(*turn, &turn->inquiry == &asked_ ? descent : *plain_descent);
      }
    }
  } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): what was proved until then is the answer
  } catch (...) {
    finished_.request_stop();
    throw;
  }
  tell_nodes();
  const std::scoped_lock lock(mutex_);
  nodes_ += budget.nodes();
  table_hits_ += budget.table_hits();
}

/// A count that is about to run out may decide what the plain game leaves open, so the counts always get some turns.
Attempt::Inquiry& Attempt::next_inquiry() {
  if (!plain_ || is_answered(plain_->proof)) return asked_;
  const auto plain_turns = static_cast<std::uint64_t>(std::max(1, asked_.root.plies_left() / 4));
  return asked_.nodes() * plain_turns < plain_->nodes() ? asked_ : *plain_;
}

std::optional<Attempt::Turn> Attempt::next_turn() {
  const std::scoped_lock lock(mutex_);
  if (is_answered(asked_.proof)) return std::nullopt;
  Inquiry& inquiry = next_inquiry();
  const auto question = [&](Goal goal) -> Question& { return inquiry.question(goal); };
  // A win for either side answers both questions, so the one that is likelier to end in a win gets most turns.
  const bool mover_is_likelier =
      doubt_of_win(question(Goal::win).numbers, Goal::win) < doubt_of_win(question(Goal::draw).numbers, Goal::draw);
  Goal goal = mover_is_likelier ? Goal::win : Goal::draw;
  if (settles(inquiry.proof, goal) ||
      (!settles(inquiry.proof, opposed(goal)) && question(goal).nodes > 3 * question(opposed(goal)).nodes)) {
    goal = opposed(goal);
  }
  goal = only_.value_or(goal);
  Question& asked = question(goal);
  if (const std::uint64_t nodes = nodes_for_fortress(asked, goal); nodes > 0) {
    asked.has_fortress_underway = true;
    asked.nodes_at_fortress = asked.nodes;
    asked.fortress_nodes = nodes;
    return Turn{inquiry, goal, nodes, asked.tolerance};
  }
  const std::uint64_t nodes = std::clamp(asked.nodes / 4, shortest_turn, longest_turn);
  asked.nodes += nodes;
  return Turn{inquiry, goal, nodes};
}

/// 0 unless one is due. A fortress is soon found once the descent has been everywhere and only goes round in circles,
/// and seldom before. That shows in a draw's number, which then falls.
std::uint64_t Attempt::nodes_for_fortress(const Question& asked, Goal goal) {
  if (asked.has_fortress_underway || asked.nodes < first_fortress) return 0;
  const double growth = static_cast<double>(asked.nodes) / static_cast<double>(asked.nodes_at_fortress + 1);
  const int doubt = doubt_of_win(asked.numbers, goal);
  const bool is_closing = doubt > 0 && work_of_draw(asked.numbers, goal) + 3 * doubling < asked.dearest_draw;
  if (growth < (is_closing ? 1.1 : 3)) return 0;
  if (!is_closing) return asked.nodes / (doubt > 0 ? 6 : 16);
  const bool is_descent_stuck = doubt > max_proof_number / 2;
  return is_descent_stuck ? std::clamp(3 * asked.fortress_nodes, asked.nodes / 4, 16 * asked.nodes) : asked.nodes / 40;
}

void Attempt::take_descent_turn(const Turn& turn, Descent& descent) {
  Inquiry& inquiry = turn.inquiry;
  std::vector<Proof> moves(moves_.size());
  const ProofEntry entry = descent.run(inquiry.root, turn.goal, turn.nodes, moves);
  const std::scoped_lock lock(mutex_);
  Question& asked = inquiry.question(turn.goal);
  asked.numbers = entry.of(turn.goal);
  asked.dearest_draw = std::max(asked.dearest_draw, work_of_draw(asked.numbers, turn.goal));
  for (std::size_t i = 0; i < moves.size(); ++i) inquiry.moves[i] = together(inquiry.moves[i], moves[i]);
  learn(inquiry, entry.proof());
}

void Attempt::take_fortress_turn(const Turn& turn, SearchBudget& budget, const std::function<void()>& now_and_then) {
  Inquiry& inquiry = turn.inquiry;
  const Colour mover = inquiry.root.position.to_move;
  const bool mover_defends = turn.goal == Goal::draw;
  const auto is_wanted = [&] {
    now_and_then();
    const std::scoped_lock lock(mutex_);
    return !settles(inquiry.proof, turn.goal) && !is_answered(asked_.proof);
  };
  FortressResult found;
  try {
    found =
        seek_fortress(inquiry.ground, budget, inquiry.root,
                      {mover_defends ? mover : opponent(mover), turn.nodes, memory_ / 2, *turn.tolerance, is_wanted});
  } catch (const OutOfBudget&) {
    const std::scoped_lock lock(mutex_);
    inquiry.question(turn.goal).has_fortress_underway = false;
    throw;
  }
  const std::scoped_lock lock(mutex_);
  Question& asked = inquiry.question(turn.goal);
  asked.has_fortress_underway = false;
  switch (found.kind) {
    case FortressResult::Kind::unfinished: break;
    case FortressResult::Kind::falls:
      // A bolder defender may be tried sooner.
      if (asked.tolerance < max_guess_score) asked.nodes_at_fortress /= 2;
      asked.tolerance = std::min(asked.tolerance * 3 / 2, 2 * max_guess_score);
      break;
    case FortressResult::Kind::holds: {
      const Proof proof = mover_defends ? Proof{.at_least = Outcome::draw} : Proof{.at_most = Outcome::draw};
      if (mover_defends) inquiry.moves[found.move] = together(inquiry.moves[found.move], proof);
      learn(inquiry, proof);
    }
  }
}

void Attempt::learn(Inquiry& inquiry, Proof proof) {
  inquiry.proof = together(inquiry.proof, proof);
  if (&inquiry != &asked_) {
    asked_.proof = together(asked_.proof, or_drawn(inquiry.proof));
    for (std::size_t i = 0; i < moves_.size(); ++i)
      asked_.moves[i] = together(asked_.moves[i], or_drawn(inquiry.moves[i]));
  }
  if (is_answered(asked_.proof)) finished_.request_stop();
}

}  // namespace crownhead::searching
