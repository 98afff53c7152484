#include "analysis/training/exercise.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/find/sample.hpp"
#include "analysis/training/purposeful_play.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

constexpr int shortest_exercise = 3;
constexpr int longest_easy = 11;
constexpr int longest_medium = 31;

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

std::optional<GameState> find_exercise(const OnDemand& tables, const ExerciseOrder& order) {
  if (order.goal == Outcome::loss) throw InvalidInput("the goal of an exercise is a win or a draw");
  const Tablebase& tablebase = tables.tablebase();
  const Referee& referee = tablebase.referee();
  const bool to_win = order.goal == Outcome::win;
  const FindOptions options{
      .threads = 1, .stop = tables.budget().stop, .seed = order.seed, .on_progress = [&](const Progress&) {
        tables.budget().require_time();
      }};
  const std::optional<Position> found = tables.answer([&] {
    Filter filter{.wdl = order.goal, .no_captures = true, .only_move = !to_win && order.difficulty == Difficulty::hard};
    if (to_win) bound_length(filter, tablebase.summary({order.material, Metric::dtw}), order.difficulty);
    return random_position(tablebase, order.material, filter, options, [&](const Position& position) {
      return to_win || is_draw_of(order.difficulty, share_of_mistakes(tablebase, referee.start(position)));
    });
  });
  return found ? std::optional(referee.start(*found)) : std::nullopt;
}

}  // namespace crownhead
