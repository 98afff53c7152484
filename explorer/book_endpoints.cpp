#include "explorer/book_endpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/books/book_notes.hpp"
#include "analysis/books/booklet.hpp"
#include "analysis/books/exercise_sheet.hpp"
#include "analysis/books/played_line.hpp"
#include "analysis/books/report_json.hpp"
#include "crownhead/notation/move_text.hpp"
#include "explorer/api.hpp"

namespace crownhead::explorer {
namespace {

/// Visits some of the games, so that a large file is never held whole. Returns how many there are in all.
std::uint64_t for_games_in(const Inquiry& inquiry, std::string_view text,
                           const std::function<void(const PdnGame&)>& visit, std::uint64_t skip = 0,
                           std::uint64_t limit = max_book_bytes) {
  PdnOptions options;
  options.usual = inquiry.variant;
  std::uint64_t total = 0;
  for (PdnReader reader(text_source(text), std::move(options)); const std::optional<PdnGame> game = reader.next();
       ++total) {
    if (total >= skip && total - skip < limit) visit(*game);
  }
  if (total == 0) throw InvalidInput("there is no PDN game in the text");
  return total;
}

BookJudge judge_for(const Inquiry& inquiry) {
  return {inquiry.collection.library(),
          inquiry.variant,
          {.draw_rules = inquiry.draw_rules, .budget = inquiry.oracles.budget(), .variant_flag = "reading it as "}};
}

GameReport public_report(const Inquiry& inquiry, BookJudge& judge, const PdnGame& game) {
  GameReport report = judge.judge(game);
  const auto hide = [&](std::string& message) { message = inquiry.collection.without_paths(std::move(message)); };
  if (report.start && report.start->obstacle) hide(report.start->obstacle->text);
  for (MoveRemark& remark : report.remarks) hide(remark.decided_by);
  return report;
}

Json game_summary(const PdnGame& game, const GameReport& report) {
  Json json = report_json(game, report);
  json["finding"] = finding_text(report);
  json["mistakes"] = std::ranges::count(report.remarks, MoveRemark::Kind::mistake, &MoveRemark::kind);
  return json;
}

/// Moves are spelt as the file spells them, and positions as the rest of the API does.
class GameTree {
 public:
  explicit GameTree(const GameReport& report)
      : written_(*report.referee), usual_(*report.usual_variant, written_.rules()) {
    for (const MoveRemark& remark : report.remarks) remarks_[remark.path] = &remark;
  }

  Json line_json(const PdnLine& line, const GameState& start) {
    Json moves = Json::array();
    for (const LineStep& step : play_line(written_, start, line).steps)
      moves.push_back(step_json(line.moves[step.index], step));
    return {{"comments", line.comments}, {"moves", std::move(moves)}};
  }

 private:
  Json step_json(const PdnMove& written, const LineStep& step) {
    path_.push_back(step.index);
    Json remark;
    if (const auto found = remarks_.find(path_); found != remarks_.end()) {
      const MoveRemark& made = *found->second;
      remark = {{"kind", name_of(made.kind)}, {"text", explained_text(made)}, {"confirmed", made.confirmed}};
    }
    Json variations = Json::array();
    for (const PdnLine& variation : written.variations) {
      path_.push_back(variations.size());
      variations.push_back(line_json(variation, step.state));
      path_.pop_back();
    }
    path_.pop_back();
    return {{"move", step.move ? Json(move_text(written_.variant(), step.state.position, *step.move)) : Json()},
            {"fen", to_fen(usual_, step.move ? written_.after(step.state, *step.move) : step.state)},
            {"number", written.number},
            {"strength", written.strength},
            {"comments", written.comments},
            {"remark", std::move(remark)},
            {"variations", std::move(variations)}};
  }

  const Referee& written_;
  Referee usual_;
  std::map<std::vector<std::size_t>, const MoveRemark*> remarks_;
  std::vector<std::size_t> path_;
};

Json game_notes(const GameReport& report) {
  Json notes = Json::array();
  for (const std::optional<std::string>& text : {reach_text(report), ending_text(report)}) {
    if (text) notes.push_back(*text);
  }
  for (const PdnFault& warning : report.warnings) {
    notes.push_back(fmt::format("line {}: {}", warning.line, warning.cause));
  }
  return notes;
}

/// `Pages` is a Booklet or an ExerciseSheet.
template <class Pages>
std::string printed_body(const Inquiry& inquiry, std::string_view text, std::string_view title) {
  Booklet::require_room_for(for_games_in(inquiry, text, {}, 0, 0));
  BookJudge judge = judge_for(inquiry);
  Pages pages(judge);
  for_games_in(inquiry, text, [&](const PdnGame& game) { pages.add(game, public_report(inquiry, judge, game)); });
  return pages.html(title);
}

}  // namespace

Json book_body(const Inquiry& inquiry, std::string_view text, std::uint64_t skip, std::uint64_t limit) {
  BookJudge judge = judge_for(inquiry);
  Json reports = Json::array();
  const auto add = [&](const PdnGame& game) {
    reports.push_back(game_summary(game, public_report(inquiry, judge, game)));
  };
  const std::uint64_t total = for_games_in(inquiry, text, add, skip, limit);
  return {{"games", std::move(reports)}, {"total", total}, {"tables", table_count(inquiry)}};
}

Json game_body(const Inquiry& inquiry, std::string_view text, std::uint64_t number) {
  Json json;
  const auto describe = [&](const PdnGame& game) {
    BookJudge judge = judge_for(inquiry);
    const GameReport report = public_report(inquiry, judge, game);
    json = game_summary(game, report);
    json["notes"] = game_notes(report);
    if (json.contains("usual_fen")) json["notes"].push_back("the file has its own names for the squares");
    json["main"] = report.start ? GameTree(report).line_json(game.main, report.start->state) : Json();
  };
  const std::uint64_t total = for_games_in(inquiry, text, describe, number - 1, 1);
  if (json.is_null()) throw InvalidInput(fmt::format("there is no game {}; the text has {}", number, total));
  return json;
}

std::string annotated_body(const Inquiry& inquiry, std::string_view text) {
  BookJudge judge = judge_for(inquiry);
  std::string written;
  for_games_in(inquiry, text, [&](const PdnGame& game) {
    written += to_pdn(annotated(game, public_report(inquiry, judge, game))) + '\n';
  });
  return written;
}

std::string booklet_body(const Inquiry& inquiry, std::string_view text, std::string_view title) {
  return printed_body<Booklet>(inquiry, text, title);
}

std::string sheet_body(const Inquiry& inquiry, std::string_view text, std::string_view title) {
  return printed_body<ExerciseSheet>(inquiry, text, title);
}

}  // namespace crownhead::explorer
