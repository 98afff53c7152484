#include "analysis/answer_json.hpp"

#include <nlohmann/json.hpp>

#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"

namespace crownhead {
namespace {

Json plies_json(std::optional<Plies> plies) { return plies ? Json(plies->count) : Json(); }

Json distances_json(const Variant& variant, const std::optional<TableSummary>& table) {
  Json json;
  for (const auto& [key, longest] : {std::pair{"longest_win", table ? table->longest_win : std::nullopt},
                                     std::pair{"longest_loss", table ? table->longest_loss : std::nullopt}}) {
    json[key] = longest ? Json(longest->plies.count) : Json();
    json[key + std::string("_fen")] = longest ? Json(to_fen(variant, longest->position)) : Json();
  }
  json["histogram"] = table ? Json::array() : Json();
  if (!table) return json;
  for (const HistogramBar& bar : table->histogram) {
    json["histogram"].push_back(
        {{"plies", bar.plies.count}, {"wdl", name_of(bar.outcome)}, {"positions", bar.positions}});
  }
  return json;
}

void add_remarks(Json& json, const RuledRemarks& remarks) {
  json["fen"] = remarks.fen;
  json["wdl_without_rules"] = name_of(remarks.wdl_without_rules);
  json["plies_to_spare"] = plies_json(remarks.plies_to_spare);
}

void add_details(Json& json, const RuledDetails& details) {
  add_remarks(json, details.position);
  json["rule"] = details.rule ? Json(name_of(*details.rule)) : Json();
  json["draw_rules"] = details.rules;
  for (std::size_t nth = 0; nth < details.moves.size(); ++nth) add_remarks(json["moves"][nth], details.moves[nth]);
}

Json solution_line_json(const Variant& variant, const SolutionLine& line) {
  Json moves = Json::array();
  for (const SolutionMove& move : line.moves) {
    Json entry{{"move", move_text(variant, move.before, move.move)},
               {"fen", to_fen(variant, play(move.before, move.move))},
               {"only_move", move.only_move}};
    for (const char* const key : {"duals", "defences", "tries"}) entry[key] = Json::array();
    for (const Move& dual : move.duals) entry["duals"].push_back(move_text(variant, move.before, dual));
    for (const SolutionLine& other : move.defences) entry["defences"].push_back(solution_line_json(variant, other));
    for (const SolutionLine& other : move.tries) entry["tries"].push_back(solution_line_json(variant, other));
    moves.push_back(std::move(entry));
  }
  return {{"solver", line.solver == Colour::white ? "white" : "black"},
          {"result", line.value.wdl == Outcome::draw ? "draw" : "win"},
          {"moves", std::move(moves)},
          {"end", name_of(line.end)},
          {"plies_left", plies_json(line.value.dtw)}};
}

}  // namespace

void add_value(Json& json, const Value& value) {
  json["wdl"] = name_of(value.wdl);
  json["dtw"] = plies_json(value.dtw);
  json["dtc"] = plies_json(value.dtc);
}

void add_proof(Json& json, Proof proof, std::optional<ValueSource> source) {
  json["source"] = source ? Json(name_of(*source)) : Json();
  json["at_least"] = name_of(proof.at_least);
  json["at_most"] = name_of(proof.at_most);
}

Json proved_moves_json(const Variant& variant, const Position& position, std::span<const ProvedMove> moves) {
  Json list = Json::array();
  for (const auto& [move, proof] : moves) {
    Json entry{{"move", move_text(variant, position, move)}, {"fen", to_fen(variant, play(position, move))}};
    add_value(entry, {proof.at_least});
    if (!proof.outcome()) entry["wdl"] = nullptr;
    entry["only_move"] = list.empty() && first_is_only_move(moves);
    entry["at_least"] = name_of(proof.at_least);
    entry["at_most"] = name_of(proof.at_most);
    list.push_back(std::move(entry));
  }
  return list;
}

Json solution_json(const Variant& variant, const Solution& solution) {
  Json json = solution_line_json(variant, solution.main);
  json["task"] = task_text(solution);
  json["text"] = solution_text(variant, solution);
  return json;
}

Json answer_json(const Variant& variant, const Answer& answer) {
  Json json{{"fen", to_fen(variant, answer.position)}};
  add_value(json, answer.value);
  add_proof(json, Proof::of(answer.value.wdl), answer.source);
  if (answer.proved_by) json["move"] = move_text(variant, answer.position, *answer.proved_by);
  if (answer.proved_moves) json["moves"] = proved_moves_json(variant, answer.position, *answer.proved_moves);
  if (answer.moves) {
    json["moves"] = Json::array();
    for (const RatedMove& rated : *answer.moves) {
      Json entry{{"move", move_text(variant, answer.position, rated.move)}, {"fen", to_fen(variant, rated.after)}};
      add_value(entry, rated.value);
      entry["only_move"] = rated.only_move;
      json["moves"].push_back(std::move(entry));
    }
  }
  if (answer.line) {
    json["line"] = line_text(variant, answer.position, answer.line->moves);
    json["drawn_by_rule_at"] = plies_json(answer.line->drawn_by_rule_at);
  }
  if (answer.ruled) add_details(json, *answer.ruled);
  if (answer.solution) json["solution"] = solution_json(variant, *answer.solution);
  return json;
}

Json stats_json(const Variant& variant, const MaterialStats& stats) {
  Json json{{"material", name_of(stats.wdl.table.material)},
            {"wins", stats.wdl.wins},
            {"draws", stats.wdl.draws},
            {"losses", stats.wdl.losses},
            {"bytes", stats.bytes()},
            {"compact", stats.wdl.compact}};
  json.update(distances_json(variant, stats.dtw));
  json["dtc"] = stats.dtc ? distances_json(variant, stats.dtc) : Json();
  return json;
}

}  // namespace crownhead
