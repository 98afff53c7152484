#include "cli/game_report.hpp"

#include <fmt/format.h>

#include "analysis/books/book_notes.hpp"
#include "analysis/books/report_json.hpp"
#include "cli/input.hpp"
#include "cli/json.hpp"
#include "crownhead/notation/game_state.hpp"

namespace crownhead::cli {
namespace {

std::string book_verdict_cell(BookVerdict verdict) {
  if (verdict == BookVerdict::unknown) return std::string(name_of(verdict));
  return coloured(fmt::format("{:7}", name_of(verdict)), verdict == BookVerdict::agrees ? Outcome::win : Outcome::loss);
}

}  // namespace

void print_game_json(const std::string& file, const PdnGame& game, const GameReport& report) {
  Json json{{"game", game.number}, {"title", game.title()}, {"file", file}};
  json.update(report_json(game, report));
  print_json(json);
}

void print_game_report(const PdnGame& game, const GameReport& report, ReportForm form) {
  const bool is_ruled = report.referee && report.referee->rules().any();
  const std::string title = printable(game.title(), 70);
  print_line(fmt::format("{:5}  {}  {}{}{}{}", game.number, book_verdict_cell(report.verdict), title,
                         title.empty() ? "" : ": ", finding_text(report),
                         is_ruled ? fmt::format(" [{} draw rules]", report.referee->rules().name) : ""));
  const auto print_detail = [](std::string_view text) { print_line(fmt::format("{:16}{}", "", text)); };
  if (report.verdict == BookVerdict::refuted) print_detail(to_fen(*report.referee, report.start->state));
  if (report.certificate) print_detail("certificate: " + report.certificate->string());
  if (const std::optional<std::string> text = reach_text(report)) print_detail(*text);
  for (const MoveRemark& remark : report.remarks) {
    if (form.brief && remark.kind != MoveRemark::Kind::mistake) continue;
    print_detail(fmt::format("{}{} {} {}", remark.path.size() > 1 ? "in a variation, " : "", remark.number, remark.move,
                             form.why ? explained_text(remark) : remark_text(remark)));
  }
  if (const std::optional<std::string> text = ending_text(report)) print_detail(*text);
  for (const PdnFault& warning : report.warnings) {
    print_detail(fmt::format("line {}{}: {}", warning.line, warning.in_variation ? ", in a variation" : ", warning",
                             warning.cause));
  }
}

}  // namespace crownhead::cli
