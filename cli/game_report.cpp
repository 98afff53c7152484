#include "cli/game_report.hpp"

#include <fmt/format.h>

#include "oracle/answer_json.hpp"
#include "cli/input.hpp"
#include "cli/json.hpp"
#include "analysis/books/book_notes.hpp"
#include "crownhead/notation/fen.hpp"

namespace crownhead::cli {
namespace {

Json outcome_or_null(std::optional<Outcome> outcome) { return outcome ? Json(name_of(*outcome)) : Json(); }

Json move_remark_json(const Variant& variant, const MoveRemark& remark) {
  return {{"kind", name_of(remark.kind)},
          {"ply", remark.ply},
          {"line", remark.line},
          {"variation", remark.path.size() > 1},
          {"fen", to_fen(variant, remark.position)},
          {"move", remark.move},
          {"before", remark.before_is_bound ? Json() : Json(name_of(remark.before))},
          {"after", remark.after_is_bound ? Json() : Json(name_of(remark.after))},
          {"alternatives", remark.alternatives}};
}

void add_ruled_findings(Json& json, const GameReport& report) {
  const auto rule_or_null = [](std::optional<DrawRule> rule) { return rule ? Json(name_of(*rule)) : Json(); };
  const RuledFindings& ruled = *report.ruled;
  json["wdl_without_rules"] = outcome_or_null(ruled.wdl_without_rules);
  json["rule"] = rule_or_null(ruled.rule);
  json["plies_to_spare"] = json_of(ruled.plies_to_spare);
  json["drawn_by_rule"] =
      ruled.drawn ? Json{{"rule", name_of(ruled.drawn->rule)}, {"ply", ruled.drawn->ply}, {"move", ruled.drawn->move}}
                  : Json();
  if (!ruled.obstacle.empty()) json["unknown_because"] = ruled.obstacle;
  for (std::size_t nth = 0; nth < report.remarks.size(); ++nth)
    json["remarks"][nth]["rule"] = rule_or_null(report.remarks[nth].rule);
}

std::string book_verdict_cell(BookVerdict verdict) {
  if (verdict == BookVerdict::unknown) return std::string(name_of(verdict));
  return coloured(fmt::format("{:7}", name_of(verdict)), verdict == BookVerdict::agrees ? Outcome::win : Outcome::loss);
}

}  // namespace

void print_game_json(const std::string& file, const PdnGame& game, const GameReport& report) {
  Json json{{"game", game.number},
            {"title", game.title()},
            {"file", file},
            {"line", report.fault ? report.fault->line : game.line},
            {"variant", report.variant != nullptr ? Json(report.variant->name()) : Json()},
            {"fen", report.start ? Json(to_fen(*report.variant, *report.start)) : Json()},
            {"result", report.result},
            {"claimed", outcome_or_null(report.claimed)},
            {"wdl", report.value ? Json(name_of(report.value->wdl)) : Json()},
            {"dtw", report.value ? json_of(report.value->dtw) : Json()},
            {"verdict", name_of(report.verdict)},
            {"best_moves", report.best_moves},
            {"remarks", Json::array()}};
  for (const MoveRemark& remark : report.remarks) json["remarks"].push_back(move_remark_json(*report.variant, remark));
  if (report.ruled) add_ruled_findings(json, report);
  if (report.ending) {
    json["ending"] = {{"fen", to_fen(*report.variant, report.ending->position)},
                      {"claimed", outcome_or_null(report.ending->claimed)},
                      {"wdl", name_of(report.ending->wdl)},
                      {"source", name_of(report.ending->source)}};
  }
  if (const std::optional<OpenEnding>& open = report.open_ending) {
    json["open_ending"] = {{"fen", to_fen(*report.variant, open->position)},
                           {"claimed", outcome_or_null(open->claimed)}};
    add_proof(json["open_ending"], open->proof, std::nullopt);
  }
  if (const std::optional<GameReach>& reach = report.reach) {
    json["reach"] = {{"ply", reach->ply},
                     {"move", reach->move},
                     {"fen", to_fen(*report.variant, reach->position)},
                     {"wdl", name_of(reach->wdl)},
                     {"source", name_of(reach->source)}};
  }
  add_proof(json, report.proof, report.source);
  if (report.start) {
    const std::string usual = to_fen(*report.usual_variant, *report.start);
    if (usual != json["fen"].get<std::string>()) json["usual_fen"] = usual;
  }
  if (report.missing) json["needs"] = name_of(report.missing->material);
  if (report.fault) json["error"] = report.fault->cause;
  for (const PdnFault& warning : report.warnings) {
    json["warnings"].push_back({{"line", warning.line}, {"error", warning.cause}});
  }
  print_json(json);
}

void print_game_report(const PdnGame& game, const GameReport& report, bool brief) {
  const std::string title = printable(game.title(), 70);
  print_line(fmt::format("{:5}  {}  {}{}{}", game.number, book_verdict_cell(report.verdict), title,
                         title.empty() ? "" : ": ", finding_text(report)));
  const auto print_detail = [](std::string_view text) { print_line(fmt::format("{:16}{}", "", text)); };
  if (report.verdict == BookVerdict::refuted) print_detail(to_fen(*report.variant, *report.start));
  if (const std::optional<std::string> text = reach_text(report)) print_detail(*text);
  for (const MoveRemark& remark : report.remarks) {
    if (brief && remark.kind != MoveRemark::Kind::mistake) continue;
    print_detail(fmt::format("{}{} {} {}", remark.path.size() > 1 ? "in a variation, " : "", remark.number, remark.move,
                             remark_text(remark)));
  }
  if (const std::optional<std::string> text = ending_text(report)) print_detail(*text);
  for (const PdnFault& warning : report.warnings) {
    print_detail(fmt::format("line {}{}: {}", warning.line, warning.in_variation ? ", in a variation" : ", warning",
                             warning.cause));
  }
}

}  // namespace crownhead::cli
