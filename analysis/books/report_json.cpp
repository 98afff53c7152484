#include "analysis/books/report_json.hpp"

#include "analysis/books/book_notes.hpp"
#include "analysis/books/games_summary.hpp"
#include "crownhead/notation/game_state.hpp"

namespace crownhead {
namespace {

void add_ruled_findings(Json& json, const GameReport& report, const Answer& start) {
  add_without_rules(json, report.referee->rules(), start);
  json["rule"] = json_of(start.rule);
  const std::optional<DrawByRule>& drawn = report.drawn;
  json["drawn_by_rule"] =
      drawn ? Json{{"rule", name_of(drawn->rule)}, {"ply", drawn->ply}, {"move", drawn->move}} : Json();
  if (start.obstacle && start.obstacle->table) json["unknown_because"] = start.obstacle->text;
}

void add_course(Json& json, const GameReport& report) {
  const Referee& referee = *report.referee;
  if (const std::optional<GameEnding>& ending = report.ending) {
    Json& entry = json[ending->proof.outcome() ? "ending" : "open_ending"];
    entry = {{"fen", to_fen(referee, ending->state)},
             {"claimed", json_of(ending->claimed)},
             {"wdl", json_of(ending->proof.outcome())},
             {"source", json_of(ending->source)}};
    add_bounds(entry, ending->proof);
    if (referee.rules().any()) entry["wdl_without_rules"] = json_of(ending->wdl_without_rules);
  }
  if (const std::optional<GameReach>& reach = report.reach) {
    json["reach"] = {{"ply", reach->ply},
                     {"move", reach->move},
                     {"fen", to_fen(referee, reach->state)},
                     {"wdl", name_of(reach->wdl)},
                     {"source", name_of(reach->source)},
                     {"confirmed", reach->confirmed}};
  }
}

}  // namespace

Json remark_json(const Referee& referee, const MoveRemark& remark) {
  Json json{{"kind", name_of(remark.kind)},
            {"ply", remark.ply},
            {"number", remark.number},
            {"line", remark.line},
            {"variation", remark.path.size() > 1},
            {"fen", to_fen(referee, remark.state)},
            {"move", remark.move},
            {"before", remark.before_is_bound ? Json() : Json(name_of(remark.before))},
            {"after", remark.after_is_bound ? Json() : Json(name_of(remark.after))},
            {"alternatives", remark.alternatives},
            {"confirmed", remark.confirmed},
            {"reasons", reasons_json(remark.reasons)}};
  if (referee.rules().any()) json["rule"] = json_of(remark.rule);
  if (!remark.confirmed) json["decided_by"] = remark.decided_by;
  return json;
}

Json report_json(const PdnGame& game, const GameReport& report) {
  const Referee* const referee = report.referee.get();
  const Answer start = report.start.value_or(Answer{});
  Json json{{"game", game.number},
            {"title", game.title()},
            {"line", report.fault ? report.fault->line : game.line},
            {"variant", referee != nullptr ? Json(referee->variant().name()) : Json()},
            {"draw_rules", referee != nullptr ? Json(referee->rules().name) : Json()},
            {"fen", report.start ? Json(to_fen(*referee, start.state)) : Json()},
            {"result", report.result},
            {"claimed", json_of(report.claimed)},
            {"wdl", json_of(start.proof.outcome())},
            {"dtw", start.value ? json_of(start.value->dtw) : Json()},
            {"verdict", name_of(report.verdict)},
            {"faulty", finds_fault(report)},
            {"whole_game", is_whole_game(report)},
            {"best_moves", report.best_moves},
            {"remarks", Json::array()},
            {"source", json_of(start.source)}};
  add_bounds(json, start.proof);
  if (report.start) {
    for (const MoveRemark& remark : report.remarks) json["remarks"].push_back(remark_json(*referee, remark));
    if (referee->rules().any()) add_ruled_findings(json, report, start);
    add_course(json, report);
    const std::string usual = to_fen(Referee(*report.usual_variant, referee->rules()), start.state);
    if (usual != json["fen"].get<std::string>()) json["usual_fen"] = usual;
  }
  if (start.obstacle && start.obstacle->table) json["needs"] = name_of(start.obstacle->table->material);
  if (!report.unknown_because.empty()) json["unknown_because"] = report.unknown_because;
  if (report.certificate) json["certificate"] = report.certificate->string();
  if (!report.likelier_variant.empty()) json["likelier_variant"] = report.likelier_variant;
  if (report.fault) json["error"] = report.fault->cause;
  for (const PdnFault& warning : report.warnings) {
    json["warnings"].push_back({{"line", warning.line}, {"error", warning.cause}});
  }
  return json;
}

}  // namespace crownhead
