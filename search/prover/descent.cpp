#include "search/prover/descent.hpp"

#include <limits>

#include "rules/conversion.hpp"
#include "search/prover/number_sum.hpp"

namespace crownhead::searching {
namespace {

/// Threads keep out of each other's way only where there is enough work to share.
constexpr int least_shared_work = 8;

/// Quiet moves reach the same positions in many orders, and sums count those each time. So much is taken off the
/// reply's numbers after each such move of the side that tries to win.
ProofNumbers discount(Goal goal, bool is_quiet) {
  return goal == Goal::win && is_quiet ? ProofNumbers{.reach = 8, .miss = 3} : ProofNumbers{};
}

/// Counts a thread as being below a position, while it lives.
class Presence {
 public:
  explicit Presence(std::atomic<std::uint16_t>* visitors) : visitors_(visitors) {
    if (visitors_ != nullptr) visitors_->fetch_add(1, std::memory_order_relaxed);
  }
  Presence(const Presence&) = delete;
  Presence& operator=(const Presence&) = delete;
  ~Presence() {
    if (visitors_ != nullptr) visitors_->fetch_sub(1, std::memory_order_relaxed);
  }

 private:
  std::atomic<std::uint16_t>* visitors_;
};

}  // namespace

/// What a node's branches come to.
struct Descent::BranchTotals {
  Proof proof = Proof::of(Outcome::loss);
  NumberSum sum;
  std::size_t best = 0;
  int best_price = std::numeric_limits<int>::max();
  int second_price = 2 * max_proof_number;
};

ProofEntry Descent::run(const GameState& root, Goal goal, std::uint64_t nodes, std::span<Proof> moves) {
  last_node_ = budget_.nodes() + nodes;
  const Key key = ground_.key_of(root);
  ProofEntry entry = assessor_.assess(root, key);
  // A stored proof does not say which move it rests on, so it is found again.
  entry.set(Proof{});
  do {
    const ProofNumbers numbers = entry.of(goal);
    entry = descend({root, key, goal, 0, 0}, entry, {numbers.reach + 2 * doubling, numbers.miss + 2 * doubling});
    for (std::size_t i = 0; i < moves.size(); ++i)
      moves[i] = together(moves[i], reversed(branches_[0][i].entry.proof()));
  } while (!settles(entry.proof(), goal) && budget_.nodes() < last_node_);
  return entry;
}

ProofEntry Descent::descend(const Node& node, ProofEntry entry, Limits limits) {
  const std::uint64_t first_node = budget_.nodes();
  budget_.count_node();
  const Presence presence(shared_ && entry.work() >= least_shared_work ? &visitors_of(node.key) : nullptr);
  path_[node.ply] = node.key.high;
  list_branches(node);
  std::vector<Branch>& branches = branches_[node.ply];
  if (branches.empty()) entry.set(Proof::of(ground_.referee.final_outcome(node.state)));

  const ProofNumbers before = entry.of(node.goal);
  while (!branches.empty()) {
    const BranchTotals found = add_up_branches(node, before);
    entry.add(found.proof);
    if (settles(entry.proof(), node.goal)) break;
    const ProofNumbers numbers = found.sum.numbers();
    entry.set(node.goal, numbers);
    Branch& best = branches[found.best];
    if (numbers.reach >= limits.reach || numbers.miss >= limits.miss || best.repeats) break;
    if (budget_.nodes() >= last_node_) break;

    // Staying a while past the second best spares going to and fro between the two.
    const ProofNumbers reply = best.entry.of(opposed(node.goal));
    const ProofNumbers off = discount(node.goal, best.is_quiet);
    const Limits below{
        std::max(limits.miss + off.reach - found.sum.surcharge(), reply.reach + 1),
        std::max(std::min(limits.reach + off.miss, reply.miss + found.second_price - found.best_price + doubling / 4),
                 reply.miss + 1)};

    const std::size_t quiet_plies = best.is_quiet ? node.quiet_plies + 1 : 0;
    best.entry = descend({best.state, best.key, opposed(node.goal), node.ply + 1, quiet_plies}, best.entry, below);
    for (Branch& other : branches) {
      if (&other == &best || settles(other.entry.proof(), opposed(node.goal))) continue;
      if (std::optional<ProofEntry> newer = ground_.entries.find(other.key)) {
        newer->add(other.entry.proof());
        other.entry = *newer;
      }
    }
  }
  // The earlier nodes are known only to a power of two. A number picked within that lets many short visits add up.
  const std::uint64_t least = std::uint64_t{1} << entry.work() >> 1;
  const std::uint64_t earlier_nodes = least == 0 ? 0 : least + ((first_node * 0x9e3779b97f4a7c15 >> 24) & (least - 1));
  entry.set_work(static_cast<int>(std::bit_width(budget_.nodes() - first_node + earlier_nodes)));
  ground_.entries.store(node.key, entry);
  return entry;
}

void Descent::list_branches(const Node& node) {
  std::vector<Branch>& branches = branches_[node.ply];
  branches.clear();
  for (const Move& move : ground_.moves(node.state, budget_)) {
    Branch& branch = branches.emplace_back(ground_, node.state, move);
    ground_.entries.prefetch(branch.key);
    branch.is_quiet = !ends_dtc(ground_.variant(), node.state.position, move);
    branch.repeats = node.ply == deepest_ply;
    for (std::size_t back = 3; back <= node.quiet_plies; back += 2) {
      branch.repeats |= path_[node.ply - back] == branch.key.high;
    }
  }
  for (Branch& branch : branches) {
    branch.entry = assessor_.assess(branch.state, branch.key);
    if (misses(branch.entry.proof(), opposed(node.goal))) break;
  }
}

Descent::BranchTotals Descent::add_up_branches(const Node& node, ProofNumbers before) const {
  BranchTotals found;
  const Goal reply_goal = opposed(node.goal);
  const std::vector<Branch>& branches = branches_[node.ply];
  for (std::size_t i = 0; i < branches.size(); ++i) {
    const Branch& branch = branches[i];
    found.proof = choice_of(found.proof, reversed(branch.entry.proof()));
    if (settles(branch.entry.proof(), reply_goal)) continue;
    ProofNumbers reply = branch.entry.of(reply_goal);
    // Going round makes the win look harder each time, so that the side that needs one turns elsewhere.
    if (branch.repeats && node.goal == Goal::win) {
      reply.miss = std::max(reply.miss, before.reach) + 2 * doubling;
      reply.reach = std::max(1, reply.reach - 4 * doubling);
    } else if (branch.repeats) {
      reply.reach = std::max(reply.reach, before.miss) + 2 * doubling;
    }
    const ProofNumbers off = discount(node.goal, branch.is_quiet);
    reply.reach = std::max(1, reply.reach - off.reach);
    reply.miss = std::max(1, reply.miss - off.miss);
    found.sum.add(reply);
    int price = reply.miss;
    if (shared_ && branch.entry.work() >= least_shared_work) {
      price += doubling / 2 * visitors_of(branch.key).load(std::memory_order_relaxed);
    }
    if (price < found.best_price) {
      found.second_price = std::min(found.second_price, std::exchange(found.best_price, price));
      found.best = i;
    } else {
      found.second_price = std::min(found.second_price, price);
    }
  }
  return found;
}

std::atomic<std::uint16_t>& Descent::visitors_of(Key key) const {
  return ground_.visitors[key.low % ground_.visitors.size()];
}

}  // namespace crownhead::searching
