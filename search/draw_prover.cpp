#include "search/draw_prover.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <unordered_map>

#include "crownhead/rules/move_generator.hpp"

namespace crownhead::searching {
namespace {

/// Whether the side escapes a loss, if the tables or an earlier proof tell.
std::optional<bool> known_safety(Knowledge& knowledge, Budget& budget, const Position& position, Key key, Colour side) {
  budget.count_node();
  const std::optional<Outcome> outcome = knowledge.tables.wdl(position, budget);
  Proof proof = outcome ? Proof::of(*outcome) : knowledge.transpositions.find(key).proof;
  if (position.to_move != side) proof = reversed(proof);
  if (proof.at_least != Outcome::loss) return true;
  return proof.at_most == Outcome::loss ? std::optional(false) : std::nullopt;
}

bool is_safe_at_end(const Variant& variant, const Position& position, Colour side) {
  return (variant.outcome_without_moves() == Outcome::win) == (position.to_move == side);
}

/// A yes-or-no search in which all that is not known counts as lost.
class ForcingSearch {
 public:
  ForcingSearch(Knowledge& knowledge, Budget& budget, Colour side, std::uint64_t nodes)
      : knowledge_(knowledge), budget_(budget), side_(side), last_node_(budget.nodes() + nodes) {}

  bool run(const Position& position) {
    for (int depth = 1; depth <= max_search_depth && budget_.nodes() < last_node_; ++depth) {
      if (is_safe(position, depth)) return true;
    }
    return false;
  }

 private:
  struct Failure {
    int depth = -1;
    std::size_t refutation = 0;
  };

  bool is_safe(const Position& position, int depth) {
    const Key key = Key::of(position);
    if (const std::optional<bool> known = known_safety(knowledge_, budget_, position, key, side_)) return *known;
    const MoveList moves = budget_.moves_of(knowledge_.variant, position);
    if (moves.empty()) return is_safe_at_end(knowledge_.variant, position, side_);
    const bool forced = moves[moves.size() - 1].is_capture();
    if ((depth == 0 && !forced) || budget_.nodes() >= last_node_) return false;
    Failure& failure = failures_[key];
    if (failure.depth >= depth) return false;

    const bool chooses = position.to_move == side_;
    bool safe = !chooses;
    const std::size_t first = failure.refutation;
    for (std::size_t i = 0; i < moves.size() && safe != chooses; ++i) {
      failure.refutation = (first + i) % moves.size();
      safe = is_safe(play(position, moves[failure.refutation]), forced ? depth : depth - 1);
    }
    if (!safe) {
      failure.depth = depth;
      return false;
    }
    Transposition entry = knowledge_.transpositions.find(key);
    (chooses ? entry.proof.at_least : entry.proof.at_most) = Outcome::draw;
    knowledge_.transpositions.store(entry);
    return true;
  }

  Knowledge& knowledge_;
  Budget& budget_;
  Colour side_;
  std::uint64_t last_node_;
  std::unordered_map<Key, Failure, Key::Hash> failures_;
};

/// Grows a set of positions that holds one move for the side and every move for its opponent. Each position is
/// taken to be safe until it is shown lost, and then those that relied on it are examined again. When nothing is
/// left to examine, the opponent has no way out of the set, so play in it is endless or ends well.
class Fortress {
 public:
  Fortress(Knowledge& knowledge, Budget& budget, Colour side) : knowledge_(knowledge), budget_(budget), side_(side) {}

  bool holds(const Position& position, std::uint64_t nodes) {
    const std::uint64_t last_node = budget_.nodes() + nodes;
    const Member& root = admit(position);
    while (!root.lost && !unexamined_.empty() && budget_.nodes() < last_node) {
      Member& member = *unexamined_.front();
      unexamined_.pop_front();
      if (!member.lost && !examine(member)) give_up(member);
    }
    return !root.lost && unexamined_.empty();
  }

 private:
  struct Member {
    Position position;
    std::vector<Member*> dependants;
    bool lost = false;
  };

  Member& admit(const Position& position) {
    const Key key = Key::of(position);
    const auto [place, is_new] = members_.try_emplace(key, Member{position});
    Member& member = place->second;
    if (is_new) {
      const std::optional<bool> safe = known_safety(knowledge_, budget_, position, key, side_);
      if (!safe) unexamined_.push_back(&member);
      member.lost = safe.has_value() && !*safe;
    }
    return member;
  }

  bool rely_on(const Position& next, Member& member) {
    Member& support = admit(next);
    if (!support.lost) support.dependants.push_back(&member);
    return !support.lost;
  }

  bool examine(Member& member) {
    const Position& position = member.position;
    const MoveList moves = budget_.moves_of(knowledge_.variant, position);
    if (moves.empty()) return is_safe_at_end(knowledge_.variant, position, side_);
    if (position.to_move != side_) {
      return std::ranges::all_of(moves, [&](const Move& move) { return rely_on(play(position, move), member); });
    }
    std::vector<std::pair<int, Position>> choices;
    choices.reserve(moves.size());
    for (const Move& move : moves) {
      const Position next = play(position, move);
      choices.emplace_back(reluctance(next), next);
    }
    std::ranges::sort(choices);
    return std::ranges::any_of(choices, [&](const auto& choice) { return rely_on(choice.second, member); });
  }

  /// Going back into the set keeps it small.
  [[nodiscard]] int reluctance(const Position& next) const {
    if (members_.contains(Key::of(next))) return std::numeric_limits<int>::min();
    return knowledge_.evaluation.guess(next) + (can_capture(knowledge_.variant, next) ? max_guess_score : 0);
  }

  void give_up(Member& member) {
    member.lost = true;
    unexamined_.insert(unexamined_.begin(), member.dependants.begin(), member.dependants.end());
    member.dependants = {};
  }

  Knowledge& knowledge_;
  Budget& budget_;
  Colour side_;
  std::unordered_map<Key, Member, Key::Hash> members_;
  std::deque<Member*> unexamined_;
};

}  // namespace

bool can_force_safety(Knowledge& knowledge, Budget& budget, const Position& position, Colour side,
                      std::uint64_t nodes) {
  return ForcingSearch(knowledge, budget, side, nodes).run(position);
}

bool can_hold_out(Knowledge& knowledge, Budget& budget, const Position& position, Colour side, std::uint64_t nodes) {
  return Fortress(knowledge, budget, side).holds(position, nodes);
}

}  // namespace crownhead::searching
