#pragma once

#include <string>

#include "crownhead/cli/json.hpp"
#include "crownhead/explorer/json.hpp"

namespace crownhead::cli {

using explorer::Answer;
using explorer::answer_json;

/// "White wins in 87 plies (dtc 12)"
[[nodiscard]] std::string verdict_text(const Position& position, const Value& value);

/// For people: the board, the verdict, the moves and the line.
void print_answer(const Variant& variant, const Answer& answer);

}  // namespace crownhead::cli
