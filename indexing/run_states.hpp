#pragma once

#include "crownhead/indexing/material.hpp"
#include "crownhead/rules/referee.hpp"

namespace crownhead {

[[nodiscard]] inline Limits limits_of(const DrawRules& rules, Material material) {
  return rules.limits({material.mover.kings, material.mover.men}, {material.waiter.kings, material.waiter.men});
}

/// Numbers the runs that one side's kings can have under a king limit. 0 is no run; then come the lengths for each
/// king, in the order of the kings' squares in that side's own frame. The numbers are part of the file format.
class RunStates {
 public:
  RunStates(const DrawRules& rules, Force force)
      : limit_(force.men > 0 && force.kings > 0 ? rules.king_limit : 0), count_(1 + limit_ * force.kings) {}

  /// 0 if the side's kings are free.
  [[nodiscard]] int limit() const { return limit_; }
  [[nodiscard]] int count() const { return count_; }

  [[nodiscard]] int state(int nth_king, int moves) const { return nth_king * limit_ + moves; }
  [[nodiscard]] int nth_king(int state) const { return (state - 1) / limit_; }
  [[nodiscard]] int moves(int state) const { return state == 0 ? 0 : (state - 1) % limit_ + 1; }
  /// The same run, a move shorter.
  [[nodiscard]] int shorter(int state) const { return moves(state) > 1 ? state - 1 : 0; }

  /// 0 also for a king that is no longer there.
  [[nodiscard]] int state_of(SquareSet kings, Colour colour, KingRun run) const {
    if (limit_ == 0 || run.moves == 0 || !kings.contains(run.king)) return 0;
    const int below = (kings & SquareSet::first_squares(run.king.index)).size();
    return state(colour == Colour::white ? below : kings.size() - 1 - below, run.moves);
  }
  [[nodiscard]] KingRun run_of(SquareSet kings, Colour colour, int state) const {
    if (state == 0) return {};
    const int below = colour == Colour::white ? nth_king(state) : kings.size() - 1 - nth_king(state);
    for (int nth = 0; nth < below; ++nth) kings.erase(kings.first());
    return {kings.first(), moves(state)};
  }

 private:
  int limit_;
  int count_;
};

/// Numbers the pairs of both sides' runs in one table.
struct RunPlanes {
  RunStates mover;
  RunStates waiter;

  RunPlanes(const DrawRules& rules, Material material) : mover(rules, material.mover), waiter(rules, material.waiter) {}

  [[nodiscard]] int count() const { return mover.count() * waiter.count(); }
  [[nodiscard]] int plane(int own, int other) const { return own * waiter.count() + other; }
  /// The plane that a file stores this one's differences from. Plane 0 has none.
  [[nodiscard]] int parent(int number) const {
    const int own = number / waiter.count();
    const int other = number % waiter.count();
    return other > 0 ? plane(own, waiter.shorter(other)) : plane(mover.shorter(own), 0);
  }
};

}  // namespace crownhead
