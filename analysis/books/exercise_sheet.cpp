#include "analysis/books/exercise_sheet.hpp"

#include <fmt/format.h>

#include "analysis/books/booklet.hpp"
#include "analysis/pages/printed_page.hpp"
#include "platform/text.hpp"

namespace crownhead {

void ExerciseSheet::add(const PdnGame& game, const GameReport& report) {
  Booklet::require_room_for(++games_);
  if (is_whole_game(report)) summary_.add(report);
  for (const GameExercise& exercise : exercises_of(judge_, report, true))
    by_difficulty_[static_cast<std::size_t>(exercise.difficulty)].push_back(printed_task(game, report, exercise));
}

std::string ExerciseSheet::html(std::string_view title) const {
  constexpr std::array headings{"Easy", "Medium", "Hard"};
  std::string sections;
  std::string answers;
  std::uint64_t count = 0;
  for (std::size_t grade = 0; grade < headings.size(); ++grade) {
    std::string figures;
    for (const PrintedTask& task : by_difficulty_[grade]) {
      const std::string number = std::to_string(++count);
      figures += task.figure_markup(number);
      answers += task.answer_markup(number);
    }
    sections += page_section(headings[grade], "diagrams", figures);
  }
  return printed_page(
      title, fmt::format("<p>{} exercise{}. {}White is at the bottom of each diagram.<br>\n{}</p>\n{}{}",
                         count_text(count), count == 1 ? "" : "s", summary_.games() > 0 ? summary_.text() + ". " : "",
                         marks_legend, sections, page_section("Answers", "columns", answers)));
}

}  // namespace crownhead
