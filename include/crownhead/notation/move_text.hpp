#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crownhead/rules/move.hpp"
#include "crownhead/rules/variant.hpp"

namespace crownhead {

/// "22-18", "26x17x10", "c3-d4" or "h6:f8:b4:e1": a capture with all its landing squares, so never ambiguous.
[[nodiscard]] std::string move_text(const Variant& variant, const Position& position, const Move& move);

/// The texts of moves played one after another.
[[nodiscard]] std::vector<std::string> line_text(const Variant& variant, Position position, std::span<const Move> line);

/// The legal moves that a text can mean: "28x8", "28x17x8", "18-9" for a jump, "1- 6", "c3d4", "cd4", "3228".
/// Throws IllegalMove if the text is not a move at all.
[[nodiscard]] std::vector<Move> moves_matching(const Variant& variant, const Position& position, std::string_view text);

/// The one legal move that a text means. Throws IllegalMove, listing the candidates or the legal moves.
[[nodiscard]] Move parse_move(const Variant& variant, const Position& position, std::string_view text);

}  // namespace crownhead
