#include "explorer/book_endpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/books/book_notes.hpp"
#include "analysis/books/booklet.hpp"
#include "analysis/books/played_line.hpp"
#include "analysis/books/report_json.hpp"
#include "crownhead/notation/move_text.hpp"

namespace crownhead::explorer {
namespace {

std::vector<PdnGame> games_in(const Inquiry& inquiry, std::string_view text) {
  PdnOptions options;
  options.usual = inquiry.variant;
  std::vector<PdnGame> games = read_pdn(text, std::move(options));
  if (games.empty()) throw InvalidInput("there is no PDN game in the text");
  return games;
}

BookJudge judge_for(const Inquiry& inquiry) {
  return {inquiry.collection.library(),
          inquiry.variant,
          {.draw_rules = inquiry.draw_rules, .budget = inquiry.oracles.budget()}};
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
      remark = {{"kind", name_of(made.kind)}, {"text", remark_text(made)}, {"confirmed", made.confirmed}};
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

}  // namespace

Json book_body(const Inquiry& inquiry, std::string_view text, std::uint64_t skip, std::uint64_t limit) {
  const std::vector<PdnGame> games = games_in(inquiry, text);
  BookJudge judge = judge_for(inquiry);
  Json reports = Json::array();
  for (std::uint64_t nth = skip; nth < games.size() && reports.size() < limit; ++nth) {
    reports.push_back(game_summary(games[nth], public_report(inquiry, judge, games[nth])));
  }
  return {{"games", std::move(reports)}, {"total", games.size()}};
}

Json game_body(const Inquiry& inquiry, std::string_view text, std::uint64_t number) {
  const std::vector<PdnGame> games = games_in(inquiry, text);
  if (number == 0 || number > games.size()) {
    throw InvalidInput(fmt::format("there is no game {}; the text has {}", number, games.size()));
  }
  const PdnGame& game = games[number - 1];
  BookJudge judge = judge_for(inquiry);
  const GameReport report = public_report(inquiry, judge, game);
  Json json = game_summary(game, report);
  json["notes"] = game_notes(report);
  if (json.contains("usual_fen")) json["notes"].push_back("the file has its own names for the squares");
  json["main"] = report.start ? GameTree(report).line_json(game.main, report.start->state) : Json();
  return json;
}

std::string annotated_body(const Inquiry& inquiry, std::string_view text) {
  BookJudge judge = judge_for(inquiry);
  std::string written;
  for (const PdnGame& game : games_in(inquiry, text))
    written += to_pdn(annotated(game, public_report(inquiry, judge, game))) + '\n';
  return written;
}

std::string booklet_body(const Inquiry& inquiry, std::string_view text, std::string_view title) {
  BookJudge judge = judge_for(inquiry);
  Booklet booklet(judge);
  const std::vector<PdnGame> games = games_in(inquiry, text);
  Booklet::require_room_for(games.size());
  for (const PdnGame& game : games) booklet.add(game, public_report(inquiry, judge, game));
  return booklet.html(title);
}

}  // namespace crownhead::explorer
