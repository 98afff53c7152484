#include "search/prover/strategy_finder.hpp"

#include <fmt/format.h>

#include <deque>
#include <limits>
#include <unordered_map>
#include <unordered_set>

#include "crownhead/notation/game_state.hpp"
#include "platform/text.hpp"

// The table of proofs tells which positions are won, but not in which order they were shown to be, and moves that each
// keep a win can still go round in a circle. So a position counts as done only once the position after its move does,
// or for the opponent those after all moves. Where that leaves a circle, one of the winner's positions in it gets a
// further move. A draw needs no such order.

namespace crownhead::searching {
namespace {

class StrategyFinder {
 public:
  StrategyFinder(ProofGround& ground, Colour side, Goal goal, std::size_t memory, const StopToken& stop,
                 const GoalSearch& search)
      : ground_(ground), side_(side), goal_(goal), memory_(memory), stop_(stop), search_(search) {}

  Strategy run(const GameState& root) {
    strategy_ = {.side = side_, .outcome = outcome_of(goal_), .follows_counts = ground_.has_rules};
    if (is_settled(root)) return std::move(strategy_);
    admit(root);
    while (true) {
      while (!unexamined_.empty()) {
        if (stop_.stop_requested()) throw Cancelled("the search was stopped");
        const Index index = unexamined_.back();
        unexamined_.pop_back();
        is_own(nodes_[index].state) ? add_move(index) : add_replies(index);
      }
      if (goal_ == Goal::draw || nodes_[0].is_done()) return collect();
      break_circle();
    }
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index nobody = std::numeric_limits<Index>::max();
  static constexpr std::size_t bytes_a_node = 320;

  struct Node {
    GameState state;
    Index parents = nobody;  ///< the first of a chain of links
    Index waiting_for = 0;   ///< of the opponent's moves
    Index done_as = nobody;  ///< the how-manieth
    std::uint32_t move = 0;  ///< the place of its own side's

    [[nodiscard]] bool is_done() const { return done_as != nobody; }
  };
  struct Link {
    Index parent;
    std::uint32_t move;
    Index next;
  };
  /// A move that is known to keep the goal.
  struct Choice {
    int cost;
    Index node;
    std::uint32_t move;
  };
  struct KeyHash {
    std::size_t operator()(Key key) const noexcept { return static_cast<std::size_t>(key.low); }
  };

  [[nodiscard]] bool is_own(const GameState& state) const { return state.position.to_move == side_; }
  [[nodiscard]] Proof for_side(const GameState& state, Proof proof) const {
    return is_own(state) ? proof : reversed(proof);
  }

  /// Whether the end of the game or a table of the state's own material shows the goal.
  [[nodiscard]] bool shows_goal(const GameState& state) const {
    const Referee& referee = ground_.referee;
    if (!ground_.variant().is_in_play(state.position) || state.plies_left() == 0) {
      return referee.moves(state).empty() && reaches(for_side(state, Proof::of(referee.final_outcome(state))), goal_);
    }
    const std::optional<Tablebase>& tables = ground_.tables.tablebase();
    return state.position.piece_count() <= ground_.tables.pieces() &&
           tables->plain().has({Material::of(state.position)}) &&
           reaches(for_side(state, tables->bounds(state)), goal_);
  }

  /// The same, and it notes the table.
  bool is_settled(const GameState& state) {
    if (!shows_goal(state)) return false;
    if (ground_.variant().is_in_play(state.position) && state.plies_left() > 0)
      strategy_.tables.insert(Material::of(state.position));
    return true;
  }

  [[nodiscard]] Index place_of(Key key) const {
    const auto found = places_.find(key);
    return found == places_.end() ? nobody : found->second;
  }

  Index admit(const GameState& state) {
    const auto [place, is_new] = places_.try_emplace(ground_.key_of(state), static_cast<Index>(nodes_.size()));
    if (!is_new) return place->second;
    if (nodes_.size() >= std::min<std::size_t>(memory_ / bytes_a_node, nobody / 16)) {
      throw LimitExceeded(fmt::format("the proof has more than {} positions, which is all that {} of memory can hold",
                                      count_text(nodes_.size()), bytes_text(memory_)));
    }
    nodes_.push_back({state});
    unexamined_.push_back(place->second);
    return place->second;
  }

  /// Returns whether the move leads to a position that is done.
  bool follow(Index index, const GameState& next, std::uint32_t move) {
    if (is_settled(next)) return true;
    Node& child = nodes_[admit(next)];
    if (child.is_done() || goal_ == Goal::draw) return child.is_done();
    links_.push_back({index, move, child.parents});
    child.parents = static_cast<Index>(links_.size() - 1);
    return false;
  }

  void finish(Index first) {
    nodes_[first].done_as = done_++;
    for (std::vector<Index> news{first}; !news.empty();) {
      const Index index = news.back();
      news.pop_back();
      for (Index at = nodes_[index].parents; at != nobody; at = links_[at].next) {
        Node& parent = nodes_[links_[at].parent];
        if (parent.is_done() || (!is_own(parent.state) && --parent.waiting_for > 0)) continue;
        parent.move = links_[at].move;
        parent.done_as = done_++;
        news.push_back(links_[at].parent);
      }
    }
  }

  [[noreturn]] void refuse(const GameState& state) const {
    throw CorruptTable(fmt::format("the proof does not hold at {}; check the tables with crownhead verify --deep",
                                   to_fen(ground_.referee, state)));
  }

  void end_game(Index index) {
    const GameState& state = nodes_[index].state;
    if (!reaches(for_side(state, Proof::of(ground_.referee.final_outcome(state))), goal_)) refuse(state);
    finish(index);
  }

  void add_replies(Index index) {
    Node& node = nodes_[index];
    const MoveList moves = ground_.referee.moves(node.state);
    if (moves.empty()) return end_game(index);
    for (const Move& move : moves)
      node.waiting_for += follow(index, ground_.referee.after(node.state, move), 0) ? 0 : 1;
    if (node.waiting_for == 0) finish(index);
  }

  [[nodiscard]] bool has_followed(Index parent, Index child) const {
    Index at = child == nobody ? nobody : nodes_[child].parents;
    while (at != nobody && links_[at].parent != parent) at = links_[at].next;
    return at != nobody;
  }

  /// Of the moves not yet followed, the one that is likely to add the fewest positions.
  [[nodiscard]] std::optional<Choice> best_choice(Index index, const MoveList& moves) const {
    const GameState& state = nodes_[index].state;
    std::optional<Choice> best;
    for (std::uint32_t nth = 0; nth < moves.size(); ++nth) {
      const GameState next = ground_.referee.after(state, moves[nth]);
      const Index place = place_of(ground_.key_of(next));
      const bool is_free = place == nobody ? shows_goal(next) : nodes_[place].is_done() || goal_ == Goal::draw;
      if (is_free) return Choice{0, index, nth};
      const ProofEntry entry = ground_.recalled(next);
      if (!reaches(reversed(entry.proof()), goal_) || has_followed(index, place)) continue;
      // A position that is under way may be the start of a circle.
      const int cost = 2 * entry.work() + (converts(state.position, moves[nth]) ? 0 : 1) + (place == nobody ? 0 : 3);
      if (!best || cost < best->cost) best = {cost, index, nth};
    }
    return best;
  }

  void take(Choice choice) {
    Node& node = nodes_[choice.node];
    node.move = choice.move;
    const Move move = ground_.referee.moves(node.state)[choice.move];
    if (follow(choice.node, ground_.referee.after(node.state, move), choice.move)) finish(choice.node);
  }

  void add_move(Index index) {
    const GameState& state = nodes_[index].state;
    const MoveList moves = ground_.referee.moves(state);
    if (moves.empty()) return end_game(index);
    // In a crowded table, even a new proof may be pushed out before it is read.
    for (int tries = 0; tries < 16; ++tries) {
      if (const std::optional<Choice> choice = best_choice(index, moves)) return take(*choice);
      search_(state, goal_, std::nullopt);
    }
    refuse(state);
  }

  /// The positions that are not done, after the moves followed so far; for the opponent, just the first.
  template <class Visit>
  void for_each_open_successor(Index index, Visit visit) const {
    const GameState& state = nodes_[index].state;
    for (const Move& move : ground_.referee.moves(state)) {
      const Index child = place_of(ground_.key_of(ground_.referee.after(state, move)));
      if (!has_followed(index, child) || nodes_[child].is_done()) continue;
      visit(child);
      if (!is_own(state)) return;
    }
  }

  /// The winner's positions in a set that no move followed so far leads out of, if the opponent plays one way.
  [[nodiscard]] std::vector<Index> own_part_of_circle() const {
    Index start = 0;
    for (std::unordered_set<Index> passed; passed.insert(start).second;)
      for_each_open_successor(start, [&](Index child) { start = child; });
    std::vector<Index> reached{start};
    std::unordered_set<Index> seen{start};
    for (std::size_t at = 0; at < reached.size(); ++at) {
      for_each_open_successor(reached[at], [&](Index child) {
        if (seen.insert(child).second) reached.push_back(child);
      });
    }
    std::erase_if(reached, [&](Index index) { return !is_own(nodes_[index].state); });
    return reached;
  }

  /// All those positions are won, so one of them has a winning move that leaves the set.
  void break_circle() {
    const std::vector<Index> stuck = own_part_of_circle();
    for (std::uint64_t nodes = 100;; nodes *= 4) {
      std::optional<Choice> best;
      for (const Index index : stuck) {
        const std::optional<Choice> own = best_choice(index, ground_.referee.moves(nodes_[index].state));
        if (own && (!best || own->cost < best->cost)) best = own;
      }
      if (best) return take(*best);
      bool has_searched = false;
      for (const Index index : stuck) {
        for (const Move& move : ground_.referee.moves(nodes_[index].state)) {
          const GameState next = ground_.referee.after(nodes_[index].state, move);
          if (settles(ground_.recalled(next).proof(), opposed(goal_)) || place_of(ground_.key_of(next)) != nobody)
            continue;
          search_(next, opposed(goal_), nodes);
          has_searched = true;
        }
      }
      if (!has_searched) refuse(nodes_[stuck.front()].state);
    }
  }

  /// Just the positions that the chosen moves lead to.
  Strategy collect() {
    std::vector<Index> needed{0};
    std::vector<bool> seen(nodes_.size());
    seen[0] = true;
    std::vector<Index> own;
    for (std::size_t at = 0; at < needed.size(); ++at) {
      const Node& node = nodes_[needed[at]];
      const MoveList moves = ground_.referee.moves(node.state);
      if (is_own(node.state) && !moves.empty()) own.push_back(needed[at]);
      for (std::uint32_t nth = 0; nth < moves.size(); ++nth) {
        if (is_own(node.state) && nth != node.move) continue;
        const Index child = place_of(ground_.key_of(ground_.referee.after(node.state, moves[nth])));
        if (child == nobody || seen[child]) continue;
        seen[child] = true;
        needed.push_back(child);
      }
    }
    places_ = {};
    if (goal_ == Goal::win) std::ranges::sort(own, {}, [&](Index index) { return nodes_[index].done_as; });
    strategy_.moves.reserve(own.size());
    for (const Index index : own) {
      const Node& node = nodes_[index];
      strategy_.moves.emplace_back(node.state, ground_.referee.moves(node.state)[node.move]);
    }
    return std::move(strategy_);
  }

  ProofGround& ground_;
  Colour side_;
  Goal goal_;
  std::size_t memory_;
  const StopToken& stop_;
  const GoalSearch& search_;
  Strategy strategy_;
  std::deque<Node> nodes_;
  std::deque<Link> links_;
  std::unordered_map<Key, Index, KeyHash> places_;
  std::vector<Index> unexamined_;
  Index done_ = 0;
};

}  // namespace

Strategy find_strategy(ProofGround& ground, const GameState& root, Colour side, Goal goal, std::size_t memory,
                       const StopToken& stop, const GoalSearch& search) {
  return StrategyFinder(ground, side, goal, memory, stop, search).run(root);
}

}  // namespace crownhead::searching
