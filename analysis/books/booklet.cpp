#include "analysis/books/booklet.hpp"

#include <fmt/format.h>

#include "analysis/books/book_notes.hpp"
#include "analysis/books/printed_task.hpp"
#include "analysis/pages/printed_page.hpp"
#include "analysis/pages/words.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/notation/svg_diagram.hpp"
#include "notation/markup.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

/// The task as far as the judge knows it, or else as the book has it.
std::string unsolved_task(const GameReport& report) {
  const Colour mover = report.start->state.position.to_move;
  const std::optional<Outcome> outcome = report.start->value ? report.start->value->wdl : report.claimed;
  if (!outcome) return fmt::format("{} to play", name_of(mover));
  return task_text(mover, outcome == Outcome::loss ? opponent(mover) : mover, outcome == Outcome::draw) +
         (report.start->value ? "" : " (not checked)");
}

}  // namespace

void Booklet::require_room_for(std::uint64_t games) {
  if (games > max_games) throw LimitExceeded(fmt::format("a booklet has at most {} games", count_text(max_games)));
}

void Booklet::add(const PdnGame& game, const GameReport& report) {
  require_room_for(++games_);
  const std::string mark =
      add_corrections(game, report) ? fmt::format(R"( <a href="#correction-{}">&dagger;</a>)", games_) : "";
  if (report.start && report.start->state.position != report.variant().start()) return add_problem(game, report, mark);
  if (is_whole_game(report)) whole_games_.add(report);
  const std::vector<GameExercise> mistakes = exercises_of(judge_, report, false);
  for (std::size_t nth = 0; nth < mistakes.size(); ++nth) {
    const std::string number = mistakes.size() == 1 ? std::to_string(games_) : fmt::format("{}.{}", games_, nth + 1);
    const PrintedTask task = printed_task(game, report, mistakes[nth]);
    diagrams_ += task.figure_markup(number, mark);
    solutions_ += task.answer_markup(number, mark);
  }
}

void Booklet::add_problem(const PdnGame& game, const GameReport& report, std::string_view mark) {
  const Variant& variant = report.variant();
  const GameState& state = report.start->state;
  const std::optional<Solution> solution = judge_.solve(report, state);
  const std::string title = short_title(game);
  const std::string number = std::to_string(games_);
  PrintedTask task{
      svg_diagram(variant, state.position, {.caption = title.empty() ? " " : title, .black_and_white = true}),
      solution ? task_text(*solution) : unsolved_task(report), "", to_fen(*report.referee, state),
      solution ? solution->draw_rules : report.referee->rules()};
  if (!solution && !report.start->value && report.verdict != BookVerdict::refuted) {
    ++undecided_;
    task.source = capitalised(finding_text(report));
    undecided_diagrams_ += task.figure_markup(number, mark);
    return;
  }
  ++checked_;
  solved_ += solution ? 1 : 0;
  task.answer =
      solution ? solution_paragraphs(variant, *solution)
               : std::vector<SolutionParagraph>{{"", fmt::format("No solution was found: {}.", finding_text(report))}};
  diagrams_ += task.figure_markup(number, mark);
  solutions_ += task.answer_markup(number, mark);
}

bool Booklet::add_corrections(const PdnGame& game, const GameReport& report) {
  std::string items;
  const auto add_item = [&](const std::string& text) {
    items += fmt::format("<p>{}.</p>\n", moves_markup(capitalised(text)));
  };
  if (report.verdict == BookVerdict::refuted || report.fault) add_item(finding_text(report));
  for (const MoveRemark& remark : report.remarks) {
    // Of the duals, only one at the first move of a win spoils a problem.
    const bool cook = remark.kind == MoveRemark::Kind::dual && remark.ply == 1 && remark.before == Outcome::win;
    if (!cook && remark.kind != MoveRemark::Kind::mistake) continue;
    add_item(fmt::format("{}{} {} {}", remark.path.size() > 1 ? "in a variation, " : "", remark.number, remark.move,
                         explained_text(remark)));
  }
  if (const std::optional<std::string> text = ending_text(report);
      text && report.ending && report.ending->claimed && excludes(report.ending->proof, *report.ending->claimed)) {
    add_item(*text);
  }
  for (const PdnFault& warning : report.warnings) add_item(fmt::format("line {}: {}", warning.line, warning.cause));
  if (items.empty()) return false;
  ++corrected_;
  corrections_ += fmt::format("<article id=\"correction-{0}\"><h3>No. {0}. {1}</h3>\n{2}</article>\n", games_,
                              markup_text(short_title(game)), items);
  return true;
}

std::string Booklet::html(std::string_view title) const {
  std::string counts = whole_games_.games() > 0 ? whole_games_.text() + ". " : "";
  if (checked_ > 0 || counts.empty())
    counts += fmt::format("{} checked, {} solved, ", count_text(checked_), count_text(solved_));
  counts += fmt::format("{} corrected (&dagger;)", count_text(corrected_));
  if (undecided_ > 0) counts += fmt::format(", {} undecided", count_text(undecided_));
  return printed_page(title, fmt::format("<p>{}. White is at the bottom of each diagram.<br>\n{}</p>\n{}{}{}{}", counts,
                                         marks_legend, page_section("Problems", "diagrams", diagrams_),
                                         page_section("Solutions", "columns", solutions_),
                                         page_section("Corrections", "columns", corrections_),
                                         page_section("Undecided", "diagrams", undecided_diagrams_)));
}

}  // namespace crownhead
