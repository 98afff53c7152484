#include "explorer/exercise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "analysis/training/purposeful_play.hpp"
#include "crownhead/analysis/filter.hpp"
#include "indexing/table_index.hpp"
#include "platform/text.hpp"

namespace crownhead::explorer {
namespace {

constexpr int shortest_exercise = 3;
constexpr int longest_easy = 11;
constexpr int longest_medium = 31;
constexpr std::uint64_t most_tries = 500'000;

/// The lengths are split in three, but an easy win is short in any ending.
void bound_length(Filter& filter, const TableSummary& dtw, Difficulty difficulty) {
  const int longest = dtw.longest_win ? dtw.longest_win->plies.count : 0;
  const int easy = std::clamp(longest / 3, shortest_exercise, longest_easy);
  const int medium = std::clamp(2 * longest / 3, easy + 2, longest_medium);
  const auto plies = [](int count) { return Plies{static_cast<std::uint16_t>(count)}; };
  const bool is_easy = difficulty == Difficulty::easy;
  filter.min_plies = plies(is_easy ? shortest_exercise : 1 + (difficulty == Difficulty::medium ? easy : medium));
  if (difficulty != Difficulty::hard) filter.max_plies = plies(is_easy ? easy : medium);
}

bool is_draw_of(Difficulty difficulty, double share_that_lose) {
  return share_that_lose > 0 && (difficulty == Difficulty::easy) == (share_that_lose < 0.5);
}

}  // namespace

Difficulty parse_difficulty(std::string_view text) {
  if (text == "easy") return Difficulty::easy;
  if (text == "medium") return Difficulty::medium;
  if (text == "hard") return Difficulty::hard;
  throw InvalidInput(fmt::format("a difficulty is easy, medium or hard, not {}", excerpt(text)));
}

std::optional<Position> find_exercise(const Inquiry& inquiry, const ExerciseOrder& order) {
  if (order.goal == Outcome::loss) throw InvalidInput("the goal of an exercise is a win or a draw");
  const Tablebase& tablebase = inquiry.tablebase;
  const bool to_win = order.goal == Outcome::win;
  return inquiry.answer([&] {
    Filter filter{.wdl = order.goal, .no_captures = true, .only_move = !to_win && order.difficulty == Difficulty::hard};
    if (to_win) bound_length(filter, tablebase.summary({order.material, Metric::dtw}), order.difficulty);
    const TableIndex index(inquiry.variant(), order.material);
    std::mt19937_64 random(order.seed);
    for (std::uint64_t tries = 0; tries < most_tries; ++tries) {
      const std::optional<Position> position =
          index.unrank({random() % index.rows().size(), random() % index.columns().size()}, Colour::white);
      if (!position || !passes(tablebase, filter, *position)) continue;
      if (to_win || is_draw_of(order.difficulty, share_of_mistakes(tablebase, *position))) return position;
    }
    return std::optional<Position>();
  });
}

}  // namespace crownhead::explorer
