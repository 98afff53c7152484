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
        const Spot at = unexamined_.back();
        unexamined_.pop_back();
        is_own(at.state) ? add_move(at) : add_replies(at);
      }
      if (goal_ == Goal::draw || nodes_[0].is_done()) return collect(root);
      break_circle(root);
    }
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index nobody = std::numeric_limits<Index>::max();
  static constexpr std::size_t bytes_a_node = 176;  ///< with its key, its links and its share of the result

  struct Node {
    Index parents = nobody;  ///< the first of a chain of links
    Index waiting_for = 0;   ///< of the opponent's moves
    Index done_as = nobody;  ///< the how-manieth
    std::uint32_t move = 0;  ///< the place of its own side's
    bool is_own = false;

    [[nodiscard]] bool is_done() const { return done_as != nobody; }
  };
  /// A node with its state. States would take most of the memory, so every walk works them out again from the root.
  struct Spot {
    Index index;
    GameState state;
  };
  struct Link {
    Index parent;
    std::uint32_t move;
    Index next;
  };
  /// A move that is known to keep the goal.
  struct Choice {
    int cost;
    Spot from;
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
    nodes_.push_back({.is_own = is_own(state)});
    unexamined_.push_back({place->second, state});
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
        if (parent.is_done() || (!parent.is_own && --parent.waiting_for > 0)) continue;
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

  void end_game(const Spot& at) {
    const auto& [index, state] = at;
    if (!reaches(for_side(state, Proof::of(ground_.referee.final_outcome(state))), goal_)) refuse(state);
    finish(index);
  }

  void add_replies(const Spot& at) {
    Node& node = nodes_[at.index];
    const MoveList moves = ground_.referee.moves(at.state);
    if (moves.empty()) return end_game(at);
    for (const Move& move : moves)
      node.waiting_for += follow(at.index, ground_.referee.after(at.state, move), 0) ? 0 : 1;
    if (node.waiting_for == 0) finish(at.index);
  }

  [[nodiscard]] bool has_followed(Index parent, Index child) const {
    Index at = child == nobody ? nobody : nodes_[child].parents;
    while (at != nobody && links_[at].parent != parent) at = links_[at].next;
    return at != nobody;
  }

  /// Of the moves not yet followed, the one that is likely to add the fewest positions.
  [[nodiscard]] std::optional<Choice> best_choice(const Spot& at, const MoveList& moves) const {
    const auto& [index, state] = at;
    std::optional<Choice> best;
    for (std::uint32_t nth = 0; nth < moves.size(); ++nth) {
      const GameState next = ground_.referee.after(state, moves[nth]);
      const Index place = place_of(ground_.key_of(next));
      const bool is_free = place == nobody ? shows_goal(next) : nodes_[place].is_done() || goal_ == Goal::draw;
      if (is_free) return Choice{0, at, nth};
      const ProofEntry entry = ground_.recalled(next);
      if (!reaches(reversed(entry.proof()), goal_) || has_followed(index, place)) continue;
      // A position that is under way may be the start of a circle.
      const int cost = 2 * entry.work() + (converts(state.position, moves[nth]) ? 0 : 1) + (place == nobody ? 0 : 3);
      if (!best || cost < best->cost) best = {cost, at, nth};
    }
    return best;
  }

  void take(const Choice& choice) {
    const auto& [index, state] = choice.from;
    nodes_[index].move = choice.move;
    const Move move = ground_.referee.moves(state)[choice.move];
    if (follow(index, ground_.referee.after(state, move), choice.move)) finish(index);
  }

  void add_move(const Spot& at) {
    const MoveList moves = ground_.referee.moves(at.state);
    if (moves.empty()) return end_game(at);
    // In a crowded table, even a new proof may be pushed out before it is read.
    for (int tries = 0; tries < 16; ++tries) {
      if (const std::optional<Choice> choice = best_choice(at, moves)) return take(*choice);
      search_(at.state, goal_, std::nullopt);
    }
    refuse(at.state);
  }

  /// Its index is `nobody` if the state has no node.
  [[nodiscard]] Spot after(const Spot& at, const Move& move) const {
    const GameState next = ground_.referee.after(at.state, move);
    return {place_of(ground_.key_of(next)), next};
  }

  /// The positions that are not done, after the moves followed so far; for the opponent, just the first.
  [[nodiscard]] std::vector<Spot> open_successors(const Spot& at) const {
    std::vector<Spot> open;
    for (const Move& move : ground_.referee.moves(at.state)) {
      const Spot child = after(at, move);
      if (!has_followed(at.index, child.index) || nodes_[child.index].is_done()) continue;
      open.push_back(child);
      if (!is_own(at.state)) break;
    }
    return open;
  }

  /// The winner's positions in a set that no move followed so far leads out of, if the opponent plays one way.
  [[nodiscard]] std::vector<Spot> own_part_of_circle(const GameState& root) const {
    Spot start{0, root};
    for (std::unordered_set<Index> passed; passed.insert(start.index).second;) {
      for (const Spot& child : open_successors(start)) start = child;
    }
    std::vector<Spot> reached{start};
    std::unordered_set<Index> seen{start.index};
    for (std::size_t nth = 0; nth < reached.size(); ++nth) {
      for (const Spot& child : open_successors(reached[nth])) {
        if (seen.insert(child.index).second) reached.push_back(child);
      }
    }
    std::erase_if(reached, [&](const Spot& at) { return !is_own(at.state); });
    return reached;
  }

  /// All those positions are won, so one of them has a winning move that leaves the set.
  void break_circle(const GameState& root) {
    const std::vector<Spot> stuck = own_part_of_circle(root);
    for (std::uint64_t nodes = 100;; nodes *= 4) {
      std::optional<Choice> best;
      for (const Spot& at : stuck) {
        const std::optional<Choice> own = best_choice(at, ground_.referee.moves(at.state));
        if (own && (!best || own->cost < best->cost)) best = own;
      }
      if (best) return take(*best);
      bool has_searched = false;
      for (const Spot& at : stuck) {
        for (const Move& move : ground_.referee.moves(at.state)) {
          const Spot child = after(at, move);
          if (settles(ground_.recalled(child.state).proof(), opposed(goal_)) || child.index != nobody) continue;
          search_(child.state, opposed(goal_), nodes);
          has_searched = true;
        }
      }
      if (!has_searched) refuse(stuck.front().state);
    }
  }

  /// Gives `visit` each position that the chosen moves lead to and that has one itself, with that move.
  template <class Visit>
  void for_each_chosen(const GameState& root, Visit visit) const {
    std::vector<bool> seen(nodes_.size());
    seen[0] = true;
    for (std::vector<Spot> waiting{{0, root}}; !waiting.empty();) {
      const Spot at = waiting.back();
      waiting.pop_back();
      const Node& node = nodes_[at.index];
      const MoveList moves = ground_.referee.moves(at.state);
      for (std::uint32_t nth = 0; nth < moves.size(); ++nth) {
        if (node.is_own && nth != node.move) continue;
        if (node.is_own) visit(at, moves[nth]);
        const Spot child = after(at, moves[nth]);
        if (child.index == nobody || seen[child.index]) continue;
        seen[child.index] = true;
        waiting.push_back(child);
      }
    }
  }

  Strategy collect(const GameState& root) {
    std::vector<Index> own;
    for_each_chosen(root, [&](const Spot& at, const Move&) { own.push_back(at.index); });
    if (goal_ == Goal::win) std::ranges::sort(own, {}, [&](Index index) { return nodes_[index].done_as; });
    std::vector<Index> lines(nodes_.size());
    for (Index line = 0; line < own.size(); ++line) lines[own[line]] = line;
    strategy_.moves.resize(own.size());
    for_each_chosen(root,
                    [&](const Spot& at, const Move& move) { strategy_.moves[lines[at.index]] = {at.state, move}; });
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
  std::vector<Spot> unexamined_;
  Index done_ = 0;
};

}  // namespace

Strategy find_strategy(ProofGround& ground, const GameState& root, Colour side, Goal goal, std::size_t memory,
                       const StopToken& stop, const GoalSearch& search) {
  return StrategyFinder(ground, side, goal, memory, stop, search).run(root);
}

}  // namespace crownhead::searching
