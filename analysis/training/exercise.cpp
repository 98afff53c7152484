#include "analysis/training/exercise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/find/sample.hpp"
#include "analysis/training/purposeful_play.hpp"
#include "crownhead/analysis/on_demand.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

constexpr int shortest_exercise = 3;
constexpr int longest_easy = 11;
constexpr int longest_medium = 31;
constexpr std::uint64_t stock_size = 8192;

/// One fixed sample of an ending's wins or draws. It tells what there is to offer, and is there to fall back on.
class ExerciseStock {
 public:
  ExerciseStock(const OnDemand& tables, Material material, Outcome goal)
      : tablebase_(tables.tablebase()),
        filter_{.wdl = goal, .no_captures = true},
        options_(find_options_within(tables.budget())),
        scans_(tablebase_, {&material, 1}, filter_, options_, goal == Outcome::win) {
    sample_matches(scans_, Colour::white, stock_size, options_, [&](const Position& position) {
      stock_.push_back(position);
      return true;
    });
    // The lengths are split in three, but an easy win is short in any ending.
    int longest = 0;
    for (const Position& position : stock_) longest = std::max(longest, length_of(position));
    easy_ = std::clamp(longest / 3, shortest_exercise, longest_easy);
    medium_ = std::clamp(2 * longest / 3, easy_ + 2, longest_medium);
  }

  [[nodiscard]] bool has(Difficulty difficulty) const {
    return std::ranges::any_of(stock_, [&](const Position& position) { return difficulty_of(position) == difficulty; });
  }

  [[nodiscard]] std::optional<Position> draw(Difficulty difficulty, std::uint64_t seed) const {
    if (!has(difficulty)) return std::nullopt;
    FindOptions seeded = options_;
    seeded.seed = seed;
    std::optional<Position> found;
    sample_matches(scans_, Colour::white, stock_size, seeded, [&](const Position& position) {
      if (difficulty_of(position) == difficulty) found = position;
      return !found;
    });
    for (std::size_t nth = seed % stock_.size(); !found; nth = (nth + 1) % stock_.size()) {
      if (difficulty_of(stock_[nth]) == difficulty) found = stock_[nth];
    }
    return found;
  }

 private:
  [[nodiscard]] int length_of(const Position& position) const {
    return filter_.wdl == Outcome::win ? tablebase_.distance(position, Metric::dtw).value_or(Plies{}).count : 0;
  }

  [[nodiscard]] std::optional<Difficulty> difficulty_of(const Position& position) const {
    if (filter_.wdl == Outcome::win) {
      const int length = length_of(position);
      if (length < shortest_exercise) return std::nullopt;
      return length <= easy_ ? Difficulty::easy : length <= medium_ ? Difficulty::medium : Difficulty::hard;
    }
    const GameState state = tablebase_.referee().start(position);
    const double share = share_of_mistakes(tablebase_, state);
    if (share == 0) return std::nullopt;
    const bool has_only_move = (1 - share) * static_cast<double>(tablebase_.referee().moves(state).size()) < 1.5;
    return share < 0.5 ? Difficulty::easy : has_only_move ? Difficulty::hard : Difficulty::medium;
  }

  const Tablebase& tablebase_;
  Filter filter_;
  FindOptions options_;
  ScanSeries scans_;
  std::vector<Position> stock_;
  int easy_ = 0;
  int medium_ = 0;
};

constexpr std::array difficulties{Difficulty::easy, Difficulty::medium, Difficulty::hard};

void require_goal(Outcome goal) {
  if (goal == Outcome::loss) throw InvalidInput("the goal of an exercise is a win or a draw");
}

}  // namespace

std::string_view name_of(Difficulty difficulty) {
  return std::to_array<std::string_view>({"easy", "medium", "hard"})[static_cast<int>(difficulty)];
}

Difficulty parse_difficulty(std::string_view text) {
  for (const Difficulty difficulty : difficulties) {
    if (text == name_of(difficulty)) return difficulty;
  }
  throw InvalidInput(fmt::format("a difficulty is easy, medium or hard, not {}", excerpt(text)));
}

std::vector<Difficulty> difficulties_on_offer(const OnDemand& tables, Material material, Outcome goal) {
  require_goal(goal);
  return tables.answer([&] {
    const ExerciseStock stock(tables, material, goal);
    std::vector<Difficulty> offered;
    std::ranges::copy_if(difficulties, std::back_inserter(offered), [&](Difficulty one) { return stock.has(one); });
    return offered;
  });
}

std::optional<GameState> find_exercise(const OnDemand& tables, const ExerciseOrder& order) {
  require_goal(order.goal);
  const std::optional<Position> found = tables.answer(
      [&] { return ExerciseStock(tables, order.material, order.goal).draw(order.difficulty, order.seed); });
  return found ? std::optional(tables.tablebase().referee().start(*found)) : std::nullopt;
}

}  // namespace crownhead
