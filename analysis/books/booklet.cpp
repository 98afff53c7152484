#include "analysis/books/booklet.hpp"

#include <fmt/format.h>

#include "analysis/books/book_notes.hpp"
#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/notation/svg_diagram.hpp"
#include "notation/markup.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

constexpr std::string_view booklet_style = R"(
@page { margin: 18mm; }
body { font: 10.5pt/1.35 Georgia, serif; color: #000; background: #fff; max-width: 174mm; margin: auto; }
@media screen { body { padding: 8mm 4mm; } }
h1, h2, body > p { text-align: center; }
h1, h3, p { overflow-wrap: anywhere; }
h2 { break-after: avoid; }
section + section { break-before: page; }
h3 { font-size: 1em; margin: 0; break-after: avoid; }
a { color: inherit; text-decoration: none; }
.diagrams { display: grid; grid-template-columns: repeat(auto-fill, minmax(52mm, 1fr)); gap: 6mm; }
figure { margin: 0; text-align: center; break-inside: avoid; }
svg { width: 100%; height: auto; }
.columns { columns: 70mm; column-gap: 8mm; }
article { margin-bottom: 4mm; }
article p { margin: 1mm 0; }
.note { font-size: 0.9em; padding-left: 2em; text-indent: -2em; }
.fen { font: 0.8em monospace; }
)";

/// As much of it as fills a few lines.
std::string short_title(const PdnGame& game) {
  const std::string title = game.title();
  const std::vector<std::string_view> lines = wrapped_lines(title, 60);
  return lines.size() > 1 ? std::string(lines.front()) + " ..." : title;
}

/// Moves are not broken at their dashes, nor from their numbers.
std::string moves_markup(std::string_view plain) {
  const std::string text = markup_text(plain);
  const auto is_digit = [&](std::size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
  std::string markup;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool after_number = at > 1 && text[at - 1] == '.' && (is_digit(at - 2) || text[at - 2] == '.');
    markup += text[at] == ' ' && after_number ? "&nbsp;" : std::string(1, text[at]);
    if (text[at] == '-' && is_digit(at - 1)) markup += "&#8288;";
  }
  return markup;
}

std::string booklet_section(std::string_view heading, std::string_view layout, std::string_view body) {
  if (body.empty()) return "";
  return fmt::format("<section><h2>{}</h2><div class=\"{}\">\n{}</div></section>\n", heading, layout, body);
}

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
  const bool corrected = add_corrections(game, report);
  const auto mistake = std::ranges::find(report.remarks, MoveRemark::Kind::mistake, &MoveRemark::kind);
  if (report.start && report.start->state.position != report.variant().start()) {
    add_problem(game, report, report.start->state, corrected);
  } else if (mistake != report.remarks.end()) {
    add_problem(game, report, mistake->state, corrected);
  }
}

void Booklet::add_problem(const PdnGame& game, const GameReport& report, const GameState& state, bool corrected) {
  const Variant& variant = report.variant();
  const Position& position = state.position;
  const std::optional<Solution> solution = judge_.solve(report, state);
  const std::string task = solution                       ? task_text(*solution)
                           : state == report.start->state ? unsolved_task(report)
                                                          : fmt::format("{} to play", name_of(position.to_move));
  const std::string dagger = corrected ? fmt::format(R"( <a href="#correction-{}">&dagger;</a>)", games_) : "";
  const std::string title = short_title(game);
  diagrams_ += fmt::format(
      "<figure id=\"problem-{0}\"><h3><a href=\"#solution-{0}\">No. "
      "{0}</a>{1}</h3>\n{2}<figcaption>{3}</figcaption></figure>\n",
      games_, dagger, svg_diagram(variant, position, {.caption = title.empty() ? " " : title, .black_and_white = true}),
      task);

  solutions_ += fmt::format(
      "<article id=\"solution-{0}\"><h3><a href=\"#problem-{0}\">No. {0}. {1}</a>{2}</h3><p class=\"fen\">{3}, "
      "{4}</p>\n",
      games_, task, dagger, to_fen(*report.referee, state),
      rules_text(solution ? solution->draw_rules : report.referee->rules()));
  if (solution) {
    ++solved_;
    for (const auto& [label, text] : solution_paragraphs(variant, *solution)) {
      solutions_ += label.empty() ? fmt::format("<p>{}</p>\n", moves_markup(text))
                                  : fmt::format("<p class=\"note\">({}) {}</p>\n", label, moves_markup(text));
    }
  } else {
    solutions_ += fmt::format("<p>No solution was found: {}.</p>\n", moves_markup(finding_text(report)));
  }
  solutions_ += "</article>\n";
}

bool Booklet::add_corrections(const PdnGame& game, const GameReport& report) {
  std::string items;
  const auto add_item = [&](std::string text) {
    if (text.front() >= 'a' && text.front() <= 'z') text.front() = static_cast<char>(text.front() - 'a' + 'A');
    items += fmt::format("<p>{}.</p>\n", moves_markup(text));
  };
  if (report.verdict == BookVerdict::refuted || report.fault) add_item(finding_text(report));
  for (const MoveRemark& remark : report.remarks) {
    // Of the duals, only one at the first move of a win spoils a problem.
    const bool cook = remark.kind == MoveRemark::Kind::dual && remark.ply == 1 && remark.before == Outcome::win;
    if (!cook && remark.kind != MoveRemark::Kind::mistake) continue;
    add_item(fmt::format("{}{} {} {}", remark.path.size() > 1 ? "in a variation, " : "", remark.number, remark.move,
                         remark_text(remark)));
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
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
<p>{2} checked, {3} solved, {4} corrected (&dagger;). White is at the bottom of each diagram.<br>
! marks an only move and ? a try. Notes in capitals are defences.</p>
{5}{6}{7}</html>
)",
                     markup_text(title), booklet_style, count_text(games_), count_text(solved_), count_text(corrected_),
                     booklet_section("Problems", "diagrams", diagrams_),
                     booklet_section("Solutions", "columns", solutions_),
                     booklet_section("Corrections", "columns", corrections_));
}

}  // namespace crownhead
