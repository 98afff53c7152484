#pragma once

#include <optional>
#include <vector>

#include "crownhead/cli/json.hpp"
#include "crownhead/probe/best_play.hpp"

namespace crownhead::cli {

/// What the tables say about a position.
struct Answer {
  Position position;
  Value value;
  std::optional<std::vector<RatedMove>> moves;
  std::optional<Line> line;
};

[[nodiscard]] Json answer_json(const Variant& variant, const Answer& answer);

/// "White wins in 87 plies (dtc 12)"
[[nodiscard]] std::string verdict_text(const Position& position, const Value& value);

/// For people: the board, the verdict, the moves and the line.
void print_answer(const Variant& variant, const Answer& answer);

}  // namespace crownhead::cli
