#include <fmt/format.h>

#include "generator/ruled/ruled_crossing.hpp"

namespace crownhead {
namespace {

// A sweep decides the positions that are one ply further from a conversion, so a count is a limit on the sweeps.
//
// Most crossings settle within the limit even if the sides take turns and men's steps within the tile use up the
// count, and then the count makes no difference. The others, and all whose needs are wanted, are solved ply by ply.
// There a man's step is worth what the round before found at a fresh count, until a round finds no more.
class QuietCrossing {
 public:
  explicit QuietCrossing(CrossingSides& crossing)
      : sides_(crossing.sides), outputs_(crossing.outputs), limit_(sides_[0].table().limits.quiet) {
    for (const int own : {0, 1}) {
      for (int run = 0; run < sides_[own].table().planes.waiter.count(); ++run) {
        stacks_[own].push_back(sides_[own].new_stack());
        bases_[own].push_back(sides_[own].new_scores());
        sides_[own].fill_base(bases_[own].back(), run);
      }
    }
  }

  void solve() {
    const bool settled = take_turns();
    if (!settled) {
      for (std::uint64_t before = draws(); play_round(false) && draws() != before; before = draws()) refill_bases();
    }
    if (outputs_[0].wants_needs() || outputs_[1].wants_needs()) {
      if (!settled) refill_bases();
      play_round(true);
    }
    for (const int own : {0, 1}) {
      const RunPlanes& planes = sides_[own].table().planes;
      std::vector<const Layer*> layers(planes.count());
      for_each_layer(own, [&](Layer& layer, int run, int other) { layers[planes.plane(run, other)] = &layer; });
      // Whether or not the needs were wanted, the files are the same.
      outputs_[own].finish(layers, {0, limit_ == no_count ? 0 : settled ? turns_ : limit_});
      std::vector<const Sheet*> sheets;
      for (const Stack& stack : stacks_[own]) sheets.push_back(&stack.layers.front().sheet);
      sides_[own].keep(sheets);
    }
  }

 private:
  template <class Visit>
  void for_each_layer(int own, Visit visit) {
    for (int other = 0; other < std::ssize(stacks_[own]); ++other) {
      for (int run = 0; run < std::ssize(stacks_[own][other].layers); ++run) {
        visit(stacks_[own][other].layers[run], run, other);
      }
    }
  }

  /// After a side's first sweep, forced captures have nothing more to say.
  void sweep(int own, bool first, InnerSteps inner) {
    const RuledSide& side = sides_[own];
    for (std::size_t other = 0; other < stacks_[own].size(); ++other) {
      side.sweep(stacks_[own][other], stacks_[own][other], bases_[own][other], first ? side.positions() : side.open(),
                 inner);
    }
  }

  bool hand_over(int own) {
    bool any = false;
    for_each_layer(own, [&](Layer& layer, int run, int other) {
      any = sides_[own].hand_over(layer, sides_[1 - own], stacks_[1 - own][run], other) || any;
    });
    return any;
  }

  /// False if the count runs out first. What is decided by then is right. The turns are those of the plain solver, so
  /// that the files are the same whether or not its notes have been at hand.
  bool take_turns() {
    for (const int own : {0, 1}) {
      for (std::size_t run = 0; run < stacks_[own].size(); ++run)
        sides_[own].begin(stacks_[own][run], bases_[own][run]);
    }
    for (; hand_over(turns_ % 2) || turns_ < 2; ++turns_) {
      if (turns_ + 1 == limit_ && limit_ != no_count) {
        hand_over(1 - turns_ % 2);
        return false;
      }
      sweep(1 - turns_ % 2, false, InnerSteps::all);
    }
    return true;
  }

  /// False if no man's step stays in the tile, so that another round would find the same.
  bool play_round(bool noting) {
    // Without a count the needs are only there to make progress by, which a sideways step does not.
    const InnerSteps inner = limit_ == no_count ? InnerSteps::sideways : InnerSteps::none;
    bool steps_within = false;
    for (const int own : {0, 1}) {
      for (std::size_t other = 0; other < stacks_[own].size(); ++other) {
        Stack& stack = stacks_[own][other];
        steps_within =
            sides_[own].add_inner_steps(bases_[own][other], stack.layers.front().sheet, inner) || steps_within;
        sides_[own].reset(stack);
        sides_[own].mark_stuck(stack);
      }
    }
    for (int plies = 0;; ++plies) {
      if (noting) note(plies);
      const bool first = hand_over(0);
      const bool second = hand_over(1);
      if (plies > 0 && !first && !second) return steps_within;
      if (plies == no_count) {
        throw LimitExceeded(fmt::format("under draw rules, {} has a dtc beyond the limit of {} plies",
                                        name_of(sides_[0].table().material), no_count - 1));
      }
      if (plies == limit_) return steps_within;
      for (const int own : {0, 1}) sweep(own, plies == 0, inner);
    }
  }

  void note(int plies) {
    for (const int own : {0, 1}) {
      for_each_layer(own, [&](Layer& layer, int run, int other) {
        outputs_[own].note_quiet_need(layer, sides_[own].table().planes.plane(run, other), plies);
      });
    }
  }

  void refill_bases() {
    for (const int own : {0, 1}) {
      for (int run = 0; run < std::ssize(bases_[own]); ++run) sides_[own].fill_base(bases_[own][run], run);
    }
  }

  /// A draw is the only score with one bit of the two.
  std::uint64_t draws() {
    std::uint64_t count = 0;
    for (const int own : {0, 1}) {
      const std::size_t width = sides_[own].strip() / 64;
      for_each_layer(own, [&](Layer& layer, int, int) {
        const std::span<const std::uint64_t> words = sides_[own].scores(layer.result).all();
        for (std::size_t row = 0; row < words.size(); row += 2 * width) {
          for (std::size_t word = row; word < row + width; ++word)
            count += count_bits(words[word] ^ words[word + width]);
        }
      });
    }
    return count;
  }

  std::array<RuledSide, 2>& sides_;
  std::array<CrossingOutput, 2>& outputs_;
  int limit_;
  int turns_ = 0;
  std::array<std::vector<Stack>, 2> stacks_;  ///< by the waiter's run
  std::array<std::vector<Grid>, 2> bases_;    ///< likewise
};

}  // namespace

void solve_quiet_crossing(CrossingSides& crossing) { QuietCrossing(crossing).solve(); }

}  // namespace crownhead
