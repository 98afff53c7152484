#pragma once

#include <string>

#include "oracle/answer_json.hpp"
#include "cli/json.hpp"

namespace crownhead::cli {

/// With its counts, under draw rules.
[[nodiscard]] std::string fen_of(const Variant& variant, const Answer& answer);

/// "White wins in 87 plies (dtc 12)"
[[nodiscard]] std::string verdict_text(const Position& position, const Value& value);

/// "win", or else "at least a draw", "at most a draw" or "undecided"
[[nodiscard]] std::string_view proof_word(Proof proof);

void print_proved_moves(const Variant& variant, const Position& position, std::span<const ProvedMove> moves);

/// For people: the board, the verdict, the moves and the line.
void print_answer(const Variant& variant, const Answer& answer);

}  // namespace crownhead::cli
