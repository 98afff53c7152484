#include "analysis/books/printed_task.hpp"

#include <fmt/format.h>

#include "analysis/pages/printed_page.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/svg_diagram.hpp"
#include "notation/markup.hpp"

namespace crownhead {

std::string PrintedTask::figure_markup(std::string_view number, std::string_view mark) const {
  return fmt::format(
      "<figure id=\"problem-{}\"><h3>{}{}</h3>\n{}<figcaption>{}{}</figcaption></figure>\n", number,
      answer.empty() ? fmt::format("No. {}", number) : fmt::format(R"(<a href="#solution-{0}">No. {0}</a>)", number),
      mark, svg, markup_text(task), source.empty() ? "" : "<small>" + markup_text(source) + "</small>");
}

std::string PrintedTask::answer_markup(std::string_view number, std::string_view mark) const {
  std::string markup = fmt::format(
      "<article id=\"solution-{0}\"><h3><a href=\"#problem-{0}\">No. {0}. {1}</a>{2}</h3><p class=\"fen\">{3}, "
      "{4}</p>\n",
      number, markup_text(task), mark, fen_markup(fen), markup_text(rules_text(draw_rules)));
  for (const auto& [label, text] : answer) {
    markup += label.empty() ? fmt::format("<p>{}</p>\n", moves_markup(text))
                            : fmt::format("<p class=\"note\">({}) {}</p>\n", label, moves_markup(text));
  }
  return markup + "</article>\n";
}

std::string short_title(const PdnGame& game) {
  const std::string title = game.title();
  const std::vector<std::string_view> lines = wrapped_lines(title, 60);
  return lines.size() > 1 ? std::string(lines.front()) + " ..." : title;
}

PrintedTask printed_task(const PdnGame& game, const GameReport& report, const GameExercise& exercise) {
  const std::string title = short_title(game);
  PrintedTask printed{svg_diagram(report.variant(), exercise.state.position, {.caption = " ", .black_and_white = true}),
                      exercise.task,
                      fmt::format("{}, move {}", title.empty() ? fmt::format("Game {}", game.number) : title,
                                  exercise.number.substr(0, exercise.number.find('.'))),
                      to_fen(Referee(report.variant(), exercise.draw_rules), exercise.state),
                      exercise.draw_rules,
                      exercise.answer};
  printed.answer.insert(printed.answer.begin() + 1, {"", exercise.in_the_game});
  return printed;
}

}  // namespace crownhead
