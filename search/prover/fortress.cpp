#include "search/prover/fortress.hpp"

#include <deque>
#include <limits>
#include <unordered_set>

#include "search/prover/descent.hpp"

namespace crownhead::searching {
namespace {

/// Grows a set of positions that holds one move for the defender and every move for the attacker. Each position is
/// taken to be safe until it is shown lost, and then those that relied on it are examined again. When nothing is left
/// to examine, the attacker has no way out of the set, so play in it is endless or ends well.
class Fortress {
 public:
  Fortress(ProofGround& ground, SearchBudget& budget, const GameState& root, const FortressTerms& terms)
      : ground_(ground),
        budget_(budget),
        assessor_(ground, budget),
        descent_(ground, budget, false),
        terms_(terms),
        lowest_score_(std::min(score_of(root.position), 0) - terms.tolerance),
        most_members_(std::clamp<std::size_t>(std::min<std::uint64_t>(terms.memory / bytes_a_member, terms.nodes), 256,
                                              std::size_t{1} << 26)),
        places_(std::bit_ceil(2 * most_members_), nobody) {
    admit(root, ground.key_of(root));
  }

  FortressResult run() {
    const std::uint64_t last_node = budget_.nodes() + terms_.nodes;
    std::vector<Index> needed{0};
    std::size_t next_review = 0;
    for (unsigned step = 1; members_[0].state == State::open; ++step) {
      if (budget_.nodes() >= last_node || (step % 256 == 0 && !terms_.is_wanted())) return {};
      if (unexamined_.empty() || members_.size() >= next_review) {
        needed = review();
        next_review = members_.size() + members_.size() / 8 + 16;
        if (unexamined_.empty()) break;
      }
      const Index index = unexamined_.front();
      unexamined_.pop_front();
      if (members_[index].state != State::open || members_[index].examined) continue;
      if (const State state = examine(index); state != State::open) give_up(index, state);
      if (is_full_) return {};
    }
    if (members_[0].state != State::open) return {FortressResult::Kind::falls};
    for (const Index index : needed) record(members_[index], {Outcome::draw, Outcome::win});
    return {FortressResult::Kind::holds, root_move_};
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index nobody = std::numeric_limits<Index>::max();
  static constexpr std::uint64_t look_ahead_nodes = 30;
  static constexpr std::size_t bytes_a_member = 248;

  enum class State : std::uint8_t { open, shunned, lost };  ///< only the last is certain

  struct Member {
    GameState at;
    Key key;
    Index dependants = nobody;  ///< the first of a chain of links
    Index first_support = 0;    ///< where those that it relies on are listed
    Index supports = 0;
    State state = State::open;
    bool examined = false;
  };
  struct Link {
    Index member;
    Index next;
  };
  struct Option {
    int reluctance;
    std::size_t move;
    Key key;
  };

  [[nodiscard]] int score_of(const Position& position) const {
    const int score = ground_.evaluation.guess(position);
    return position.to_move == terms_.defender ? score : -score;
  }

  [[nodiscard]] Proof for_defender(const Position& position, Proof proof) const {
    return position.to_move == terms_.defender ? proof : reversed(proof);
  }

  void record(const Member& member, Proof defenders) {
    ProofEntry entry = assessor_.assess(member.at, member.key);
    entry.add(for_defender(member.at.position, defenders));
    ground_.entries.store(member.key, entry);
  }

  Index& place_of(Key key) {
    for (std::size_t at = key.low;; ++at) {
      Index& place = places_[at & (places_.size() - 1)];
      if (place == nobody || members_[place].key == key) return place;
    }
  }

  Index admit(const GameState& at, Key key) {
    Index& place = place_of(key);
    if (place != nobody) return place;
    is_full_ = members_.size() >= most_members_;
    if (is_full_) return 0;
    place = static_cast<Index>(members_.size());
    members_.push_back({at, key});
    unexamined_.push_back(place);
    return place;
  }

  /// The members that the root still relies on, nearest first. Only those are left to examine: the rest lie behind
  /// moves that the defender has given up.
  std::vector<Index> review() {
    std::vector<Index> needed{0};
    std::vector<bool> seen(members_.size());
    seen[0] = true;
    unexamined_.clear();
    for (std::size_t at = 0; at < needed.size(); ++at) {
      const Member& member = members_[needed[at]];
      if (!member.examined) unexamined_.push_back(needed[at]);
      for (Index i = 0; member.examined && i < member.supports; ++i) {
        const Index support = supports_[member.first_support + i];
        if (!seen[support]) needed.push_back(support);
        seen[support] = true;
      }
    }
    return needed;
  }

  void rely_on(Index support, Index member) {
    links_.push_back({member, members_[support].dependants});
    supports_.push_back(support);
    ++members_[member].supports;
    members_[support].dependants = static_cast<Index>(links_.size() - 1);
  }

  void give_up(Index index, State state) {
    Member& member = members_[index];
    member.state = state;
    if (state == State::lost) record(member, Proof::of(Outcome::loss));
    for (Index link = member.dependants; link != nobody; link = links_[link].next) {
      members_[links_[link].member].examined = false;
      unexamined_.push_front(links_[link].member);
    }
  }

  State examine(Index index, bool has_looked_ahead = false) {
    budget_.count_node();
    members_[index].examined = true;
    members_[index].first_support = static_cast<Index>(supports_.size());
    members_[index].supports = 0;
    const GameState& at = members_[index].at;
    const Position& position = at.position;
    const bool defends = position.to_move == terms_.defender;
    const MoveList moves = ground_.moves(at, budget_);
    if (moves.empty()) {
      const Proof end = for_defender(position, Proof::of(ground_.referee.final_outcome(at)));
      return reaches(end, Goal::draw) ? State::open : State::lost;
    }
    if (defends && !moves[0].is_capture() && score_of(position) < lowest_score_) return State::shunned;

    options_.clear();
    for (std::size_t i = 0; i < moves.size(); ++i) {
      ground_.entries.prefetch(
          options_.emplace_back(Option{0, i, ground_.key_of(ground_.referee.after(at, moves[i]))}).key);
    }
    State without_options = State::lost;
    std::size_t kept = 0;
    for (Option option : options_) {
      const GameState next = ground_.referee.after(at, moves[option.move]);
      const ProofEntry entry = assessor_.assess(next, option.key);
      const Proof proof = for_defender(next.position, entry.proof());
      if (reaches(proof, Goal::draw)) {
        if (!defends) continue;
        if (index == 0) root_move_ = option.move;
        return State::open;
      }
      const Index place = place_of(option.key);
      const State state = misses(proof, Goal::draw) ? State::lost
                          : place != nobody         ? members_[place].state
                                                    : State::open;
      if (state != State::open && !defends) return state;
      if (state == State::shunned) without_options = state;
      if (state != State::open) continue;
      if (defends)
        option.reluctance = place != nobody ? std::numeric_limits<int>::min() : reluctance(next.position, entry);
      options_[kept++] = option;
    }
    options_.resize(kept);
    if (defends) {
      if (options_.empty()) return without_options;
      options_.assign(1, std::ranges::min(options_, {}, &Option::reluctance));
      // A look ahead finds most exchanges that end the matter, and spares most blunders.
      if (!has_looked_ahead && options_[0].reluctance != std::numeric_limits<int>::min()) {
        descent_.run(at, Goal::draw, look_ahead_nodes, {});
        return examine(index, true);
      }
      if (index == 0) root_move_ = options_[0].move;
      formations_.insert(formation_of(play(position, moves[options_[0].move])));
    }
    for (const Option& option : options_)
      rely_on(admit(ground_.referee.after(at, moves[option.move]), option.key), index);
    return State::open;
  }

  /// The set stays small if the defender keeps to a few formations, wherever the attacker goes.
  [[nodiscard]] int reluctance(const Position& next, ProofEntry entry) const {
    const ProofNumbers attack = entry.of(Goal::win);
    return attack.miss - attack.reach - (formations_.contains(formation_of(next)) ? 3 * doubling : 0);
  }

  [[nodiscard]] std::uint64_t formation_of(const Position& position) const {
    return Key::of({position.army(terms_.defender)}).low;
  }

  ProofGround& ground_;
  SearchBudget& budget_;
  Assessor assessor_;
  Descent descent_;
  const FortressTerms& terms_;
  int lowest_score_;
  std::size_t most_members_;
  std::vector<Index> places_;  ///< of the members, by their keys
  std::deque<Member> members_;
  std::deque<Link> links_;
  std::deque<Index> supports_;
  std::deque<Index> unexamined_;
  std::unordered_set<std::uint64_t> formations_;
  std::vector<Option> options_;
  std::size_t root_move_ = 0;
  bool is_full_ = false;
};

}  // namespace

FortressResult seek_fortress(ProofGround& ground, SearchBudget& budget, const GameState& root,
                             const FortressTerms& terms) {
  return Fortress(ground, budget, root, terms).run();
}

}  // namespace crownhead::searching
