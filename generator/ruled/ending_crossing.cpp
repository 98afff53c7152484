#include <deque>
#include <ranges>

#include "generator/ruled/ruled_crossing.hpp"

namespace crownhead {
namespace {

// Every move uses up a ply of the ending count, so one sweep leads from all values at one count to those at the next.
// A capped position stops changing at its cap. If it has a shorter limit than the others, its plies left are fewer than
// theirs by that shortfall, so it also begins to change that much later.
//
// Where the quiet count runs as well, there is a *level* for each number of its plies left: a king's step leads to
// the level below, and a man's to the top. Levels that would equal the top one are left out.
class EndingCrossing {
 public:
  explicit EndingCrossing(CrossingSides& crossing)
      : sides_(crossing.sides),
        outputs_(crossing.outputs),
        limits_(sides_[0].table().limits),
        two_counts_(has_two_counts(limits_, sides_[0].table().material)),
        halves_{Half(sides_[0]), Half(sides_[1])} {}

  void solve() {
    for (const int own : {0, 1}) {
      sides_[own].mark_stuck(halves_[own].levels.front());
      outputs_[own].note_need(layer(own, 0), nullptr, {});
    }
    hand_over();
    note_count(0);
    const int last = two_counts_ ? limits_.ending : std::min(limits_.ending, limits_.quiet);
    for (int left = 1; left <= last; ++left) {
      for (const int own : {0, 1}) fill_base(own, left);
      two_counts_ ? sweep_levels(left) : sweep_single(left);
      for (const int own : {0, 1}) outputs_[own].note_first_need(layer(own, top()), left);
      if (hand_over()) {
        most_.ending = left;
        note_count(left);
      } else if (!halves_[0].exits_go_on && !halves_[1].exits_go_on && left > limits_.shortfall()) {
        break;
      }
    }
    if (!two_counts_ && limits_.quiet != no_count) most_.quiet = most_.ending;
    for (const int own : {0, 1}) {
      const Layer* const fresh = &layer(own, top());
      outputs_[own].finish({&fresh, 1}, most_);
      std::vector<const Sheet*> sheets{&fresh->sheet};
      for (const Sheet& bits : halves_[own].counts | std::views::drop(1)) sheets.push_back(&bits);
      sides_[own].keep(sheets);
    }
  }

 private:
  struct Half {
    explicit Half(const RuledSide& side)
        : exits(side.new_scores()), base(side.new_scores()), base_before(side.new_scores()), uncapped(side.uncapped()) {
      levels.push_back(side.new_stack());
      const TableEntries& entries = side.table().stepped.entries;
      if (side.table().material.mover.men == 0 && !entries.is_run_into()) return;
      while (std::ssize(counts) < entries.layers())
        std::ranges::fill(side.scores(counts.emplace_back(side.new_scores())).all(), 0);
    }

    Grid exits;  ///< the base without the steps within the tile
    bool exits_go_on = true;
    Grid base;
    Grid base_before;
    Grid uncapped;
    std::deque<Stack> levels;
    std::vector<Sheet> counts;  ///< the layers of the swapped table's entries so far, if anything is to read them
  };

  [[nodiscard]] int top() const { return static_cast<int>(halves_[0].levels.size()) - 1; }
  [[nodiscard]] Layer& layer(int own, int level) { return halves_[own].levels[level].layers.front(); }

  void fill_base(int own, int left) {
    const RuledSide& side = sides_[own];
    Half& half = halves_[own];
    if (half.exits_go_on) half.exits_go_on = side.fill_base(half.exits, left);
    const std::span<std::uint64_t> base = side.scores(half.base).all();
    const std::span<std::uint64_t> before = side.scores(half.base_before).all();
    std::ranges::copy(side.scores(half.exits).all(), base.begin());
    side.add_inner_steps(half.base, layer(own, top()).sheet, InnerSteps::none);
    if (left > 1 && std::ranges::equal(base, before)) return;
    std::ranges::copy(base, before.begin());
    for (Stack& level : half.levels) std::ranges::fill(level.stale, 1);
  }

  void sweep(int own, int after, int level, int left) {
    Half& half = halves_[own];
    const int left_if_capped = left - limits_.shortfall();
    const bool capped = limits_.cap != Cap::never && (left_if_capped > limits_.capped_at || left_if_capped < 1);
    if (left_if_capped == 1) std::ranges::fill(half.levels[after].stale, 1);
    sides_[own].sweep(half.levels[after], half.levels[level], half.base,
                      capped ? half.uncapped : sides_[own].positions(), InnerSteps::none);
  }

  void sweep_single(int left) {
    for (const int own : {0, 1}) {
      sweep(own, 0, 0, left);
      outputs_[own].note_need(layer(own, 0), nullptr, {left, limits_.quiet == no_count ? 0 : left},
                              &halves_[own].uncapped);
    }
  }

  void sweep_levels(int left) {
    if (top() < limits_.quiet) add_level();
    for (const int own : {0, 1}) {
      for (int level = 1; level <= top(); ++level) {
        sweep(own, level - 1, level, left);
        outputs_[own].note_need(layer(own, level), &layer(own, level - 1), {left, level});
      }
    }
    const auto top_is_needless = [&](int own) {
      return std::ranges::equal(sides_[own].scores(layer(own, top()).result).all(),
                                sides_[own].scores(layer(own, top() - 1).result).all());
    };
    if (top_is_needless(0) && top_is_needless(1)) {
      for (Half& half : halves_) half.levels.pop_back();
    }
    most_.quiet = std::max(most_.quiet, top());
  }

  void add_level() {
    const int below = top();
    for (const int own : {0, 1}) {
      const RuledSide& side = sides_[own];
      std::ranges::fill(halves_[own].levels.back().stale, 1);
      halves_[own].levels.push_back(side.new_stack());
      for (const auto grid : {&Layer::result, &Layer::sheet}) {
        std::ranges::copy(side.scores(layer(own, below).*grid).all(),
                          side.scores(layer(own, below + 1).*grid).all().begin());
      }
    }
  }

  bool hand_over() {
    bool any = false;
    for (const int own : {0, 1}) {
      for (int level = 0; level <= top(); ++level) {
        any = sides_[own].hand_over(layer(own, level), sides_[1 - own], halves_[1 - own].levels[level], 0) || any;
      }
    }
    return any;
  }

  /// The cells of the top sheets that are new were decided with so many plies left.
  void note_count(int left) {
    for (const int own : {0, 1}) {
      const RuledSide& side = sides_[own];
      const std::vector<Sheet>& counts = halves_[own].counts;
      if (counts.empty()) continue;
      const std::span<std::uint64_t> before = side.scores(counts.front()).all();
      const std::uint64_t* const now = side.scores(layer(own, top()).sheet).all().data();
      std::vector<std::uint64_t*> planes;
      for (int bit = 0; left >> bit != 0; ++bit) {
        if ((left >> bit & 1) != 0)
          planes.push_back(side.scores(counts[1 + bit / 2]).all().data() + bit % 2 * side.strip() / 64);
      }
      with_width(side.strip() / 64, [&](auto width) {
        for (std::size_t row = 0; row < before.size(); row += 2 * width) {
          if (std::equal(now + row, now + row + 2 * width, &before[row])) continue;
          for (std::uint64_t* const plane : planes) {
            for (std::size_t word = row; word < row + width; ++word)
              plane[word] |= (now[word] ^ before[word]) | (now[word + width] ^ before[word + width]);
          }
          std::copy_n(now + row, 2 * width, &before[row]);
        }
      });
    }
  }

  std::array<RuledSide, 2>& sides_;
  std::array<CrossingOutput, 2>& outputs_;
  Limits limits_;
  bool two_counts_;
  std::array<Half, 2> halves_;
  Need most_;
};

}  // namespace

void solve_ending_crossing(CrossingSides& crossing) { EndingCrossing(crossing).solve(); }

}  // namespace crownhead
