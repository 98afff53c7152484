#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <vector>

#include "crownhead/notation/svg_diagram.hpp"
#include "crownhead/probe/best_play.hpp"

// The JSON of positions and tables, the same over HTTP as on the command line.

namespace crownhead {

using Json = nlohmann::ordered_json;

/// What the tables say about a position.
struct Answer {
  Position position;
  Value value;
  std::optional<std::vector<RatedMove>> moves;
  std::optional<Line> line;
};

/// As `crownhead probe --json` prints it.
[[nodiscard]] Json answer_json(const Variant& variant, const Answer& answer);

/// As `crownhead stats --json` prints it. Throws as Tablebase::summary does.
[[nodiscard]] Json stats_json(const Tablebase& tablebase, Material material);

/// A square's name and its value for each mark.
[[nodiscard]] Json marks_json(const Variant& variant, std::span<const SquareMark> marks);

/// All that is needed to draw a variant's board.
[[nodiscard]] Json board_json(const Variant& variant);

/// Adds to an entry of `moves` the squares that the piece passes, by each route, and those that it captures on.
void add_routes(Json& entry, const Variant& variant, const Position& position, const Move& move);

}  // namespace crownhead
