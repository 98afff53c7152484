#pragma once

#include <string>

#include "analysis/answer_json.hpp"
#include "cli/json.hpp"

namespace crownhead::cli {

/// With its counts, under draw rules.
[[nodiscard]] std::string fen_of(const Variant& variant, const Answer& answer);

/// "White wins in 87 plies (dtc 12)"
[[nodiscard]] std::string verdict_text(const Position& position, const Value& value);

/// For people: the board, the verdict, the moves and the line.
void print_answer(const Variant& variant, const Answer& answer);

}  // namespace crownhead::cli
