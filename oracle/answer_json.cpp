#include "oracle/answer_json.hpp"

#include <nlohmann/json.hpp>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"

namespace crownhead {

std::string json_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json json_of(std::optional<Plies> plies) { return plies ? Json(plies->count) : Json(); }
Json json_of(std::optional<Outcome> outcome) { return outcome ? Json(name_of(*outcome)) : Json(); }
Json json_of(std::optional<DrawRule> rule) { return rule ? Json(name_of(*rule)) : Json(); }
Json json_of(std::optional<ValueSource> source) { return source ? Json(name_of(*source)) : Json(); }

Json reasons_json(const std::vector<Reason>& reasons) {
  Json list = Json::array();
  for (const Reason& reason : reasons) list.push_back({{"kind", name_of(reason.kind)}, {"text", reason.text}});
  return list;
}

void add_value(Json& json, const std::optional<Value>& value) {
  json["wdl"] = value ? Json(name_of(value->wdl)) : Json();
  json["dtw"] = value ? json_of(value->dtw) : Json();
  json["dtc"] = value ? json_of(value->dtc) : Json();
}

void add_bounds(Json& json, Proof proof) {
  json["at_least"] = name_of(proof.at_least);
  json["at_most"] = name_of(proof.at_most);
}

void add_without_rules(Json& json, const DrawRules& rules, const Rating& rating) {
  if (!rules.any()) return;
  const std::optional<Value>& plain = rating.without_rules;
  json["wdl_without_rules"] = plain ? Json(name_of(plain->wdl)) : Json();
  json["dtw_without_rules"] = plain ? json_of(plain->dtw) : Json();
  json["plies_to_spare"] = rating.value ? json_of(rating.value->plies_to_spare) : Json();
}

Json moves_json(const Referee& referee, const GameState& state, std::span<const AnsweredMove> moves) {
  Json list = Json::array();
  for (const AnsweredMove& answered : moves) {
    Json entry{{"move", move_text(referee.variant(), state.position, answered.move)},
               {"fen", to_fen(referee, answered.after)}};
    add_value(entry, answered.value);
    entry["only_move"] = answered.only_move;
    add_bounds(entry, answered.proof);
    add_without_rules(entry, referee.rules(), answered);
    if (answered.reasons) entry["reasons"] = reasons_json(*answered.reasons);
    list.push_back(std::move(entry));
  }
  return list;
}

Json answer_json(const Referee& referee, const Answer& answer) {
  const Position& position = answer.state.position;
  Json json{{"fen", to_fen(referee, answer.state)}};
  add_value(json, answer.value);
  json["source"] = json_of(answer.source);
  add_bounds(json, answer.proof);
  json["draw_rules"] = referee.rules().name;
  add_without_rules(json, referee.rules(), answer);
  if (referee.rules().any()) json["rule"] = json_of(answer.rule);
  if (answer.proved_by) json["move"] = move_text(referee.variant(), position, *answer.proved_by);
  if (answer.moves) json["moves"] = moves_json(referee, answer.state, *answer.moves);
  if (answer.line) {
    json["line"] = line_text(referee.variant(), position, answer.line->moves);
    json["drawn_by_rule_at"] = json_of(answer.line->drawn_by_rule_at);
  }
  if (answer.obstacle) json["error"] = answer.obstacle->text;
  if (answer.obstacle && !answer.obstacle->command.empty()) json["command"] = answer.obstacle->command;
  return json;
}

Json search_json(const Referee& referee, const GameState& state, const SearchResult& result, bool with_moves) {
  const Variant& variant = referee.variant();
  Json json{{"fen", to_fen(referee, state)},
            {"move", result.move ? Json(move_text(variant, state.position, *result.move)) : Json()},
            {"score", result.score},
            {"wdl", json_of(result.wdl)}};
  add_bounds(json, result.proof);
  json.update({{"ends_within", json_of(result.ends_within)},
               {"line", line_text(variant, state.position, result.line)},
               {"depth", result.depth},
               {"nodes", result.nodes},
               {"table_hits", result.table_hits},
               {"seconds", result.seconds},
               {"draw_rules", referee.rules().name}});
  if (with_moves) json["moves"] = moves_json(referee, state, answered_moves(referee, state, result.moves));
  if (!referee.rules().any()) return json;
  json["wdl_without_rules"] = json_of(result.wdl_without_rules);
  json["plies_to_spare"] = json_of(result.plies_to_spare);
  json["rule"] = json_of(result.rule);
  return json;
}

}  // namespace crownhead
