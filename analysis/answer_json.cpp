#include "analysis/answer_json.hpp"

#include <nlohmann/json.hpp>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

Json plies_json(std::optional<Plies> plies) { return plies ? Json(plies->count) : Json(); }

void add_value(Json& json, const Value& value) {
  json["wdl"] = name_of(value.wdl);
  json["dtw"] = plies_json(value.dtw);
  json["dtc"] = plies_json(value.dtc);
}

template <class Squares>
Json names_json(const Variant& variant, const Squares& squares) {
  Json names = Json::array();
  for (const Square square : squares) names.push_back(square_name(variant, square));
  return names;
}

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

Json tile_json(const Variant& variant, const BoardLayout::Tile& tile) {
  Json json{{"x", tile.centre.x}, {"y", tile.centre.y}, {"shade", tile.shade}, {"square", nullptr}};
  json["crowns"] = Json::array();
  if (tile.square == no_square) return json;
  json["square"] = square_name(variant, tile.square);
  if (variant.crowning_squares(Colour::white).contains(tile.square)) json["crowns"].push_back("white");
  if (variant.crowning_squares(Colour::black).contains(tile.square)) json["crowns"].push_back("black");
  return json;
}

}  // namespace

Json answer_json(const Variant& variant, const Answer& answer) {
  Json json{{"fen", to_fen(variant, answer.position)}};
  add_value(json, answer.value);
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
  return json;
}

Json stats_json(const Tablebase& tablebase, Material material) {
  const auto if_there = [&](Metric metric) {
    return tablebase.has({material, metric}) ? std::optional(tablebase.summary({material, metric})) : std::nullopt;
  };
  const TableSummary wdl = tablebase.summary({material, Metric::wdl});
  const std::optional<TableSummary> dtw = if_there(Metric::dtw);
  const std::optional<TableSummary> dtc = if_there(Metric::dtc);
  Json json{{"material", name_of(material)},
            {"wins", wdl.wins},
            {"draws", wdl.draws},
            {"losses", wdl.losses},
            {"bytes", wdl.bytes + (dtw ? dtw->bytes : 0) + (dtc ? dtc->bytes : 0)},
            {"compact", wdl.compact}};
  json.update(distances_json(tablebase.variant(), dtw));
  json["dtc"] = dtc ? distances_json(tablebase.variant(), dtc) : Json();
  return json;
}

Json marks_json(const Variant& variant, std::span<const SquareMark> marks) {
  Json json = Json::array();
  for (const SquareMark& mark : marks) {
    Json entry{{"square", square_name(variant, mark.square)}};
    add_value(entry, mark.value);
    json.push_back(std::move(entry));
  }
  return json;
}

Json board_json(const Variant& variant) {
  const BoardLayout layout(variant.board());
  Json tiles = Json::array();
  for (const BoardLayout::Tile& tile : layout.tiles) tiles.push_back(tile_json(variant, tile));
  return {{"name", variant.name()},           {"start", to_fen(variant, variant.start())},
          {"has_kings", variant.has_kings()}, {"losing", variant.rules().losing},
          {"hexagonal", layout.hexagonal},    {"width", layout.width},
          {"height", layout.height},          {"tiles", std::move(tiles)}};
}

void add_routes(Json& entry, const Variant& variant, const Position& position, const Move& move) {
  entry["routes"] = Json::array();
  for (const Route& route : routes_of(variant, position, move)) entry["routes"].push_back(names_json(variant, route));
  entry["captured"] = names_json(variant, move.captured);
}

}  // namespace crownhead
