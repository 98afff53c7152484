#include "explorer/board_json.hpp"

#include <nlohmann/json.hpp>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead::explorer {
namespace {

template <class Squares>
Json names_json(const Variant& variant, const Squares& squares) {
  Json names = Json::array();
  for (const Square square : squares) names.push_back(square_name(variant, square));
  return names;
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

bool has_draw_rules(const Variant& variant, std::string_view set) {
  return (set == "official" ? official_draw_rules(variant) : built_in_draw_rules(variant, set)).has_value();
}

Json counts_json(const Referee& referee, const GameState& state) {
  const auto plies = [](int count) { return count == no_count ? Json() : Json(count); };
  const Limits limits = referee.rules().limits(state.position);
  Json json{{"quiet_left", plies(state.quiet_left)},    {"ending_left", plies(state.ending_left)},
            {"quiet_limit", plies(limits.quiet)},       {"ending_limit", plies(limits.ending)},
            {"king_limit", referee.rules().king_limit}, {"runs", Json::array()}};
  for (const Colour colour : {Colour::white, Colour::black}) {
    const KingRun& run = state.run(colour);
    if (run.moves == 0) continue;
    json["runs"].push_back({{"colour", colour == Colour::white ? "white" : "black"},
                            {"square", square_name(referee.variant(), run.king)},
                            {"moves", run.moves}});
  }
  return json;
}

Json marks_json(const Referee& referee, std::span<const SquareMark> marks) {
  Json json = Json::array();
  for (const SquareMark& mark : marks) {
    Json entry{{"square", square_name(referee.variant(), mark.square)}};
    add_value(entry, mark.value);
    add_without_rules(entry, referee.rules(), Rating::of(mark.value));
    json.push_back(std::move(entry));
  }
  return json;
}

Json board_json(const Referee& referee) {
  const Variant& variant = referee.variant();
  const BoardLayout layout(variant.board());
  Json tiles = Json::array();
  for (const BoardLayout::Tile& tile : layout.tiles) tiles.push_back(tile_json(variant, tile));
  Json sets = Json::array({"none"});
  for (const char* const set : {"official", "lidraughts"}) {
    if (has_draw_rules(variant, set)) sets.push_back(set);
  }
  return {{"name", variant.name()},
          {"start", to_fen(variant, variant.start())},
          {"has_kings", variant.has_kings()},
          {"losing", variant.rules().losing},
          {"hexagonal", layout.hexagonal},
          {"width", layout.width},
          {"height", layout.height},
          {"tiles", std::move(tiles)},
          {"draw_rules", referee.rules().name},
          {"rule_sets", std::move(sets)}};
}

void add_routes(Json& entry, const Variant& variant, const Position& position, const Move& move) {
  entry["routes"] = Json::array();
  for (const Route& route : routes_of(variant, position, move)) entry["routes"].push_back(names_json(variant, route));
  entry["captured"] = names_json(variant, move.captured);
}

}  // namespace crownhead::explorer
