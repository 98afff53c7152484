#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "crownhead/rules/variant.hpp"

namespace crownhead {

/// Longer text is refused unread. The fullest board takes under 700 characters.
inline constexpr std::size_t max_fen_length = 4096;

/// Reads a position in any of the forms in docs/notation.md. Throws IllegalPosition with the cause; never guesses.
[[nodiscard]] Position parse_fen(const Variant& variant, std::string_view text);

/// Reads a Hub or DamExchange string: the side to move, then a letter for each square in the order of their numbers.
[[nodiscard]] Position parse_board_string(const Variant& variant, std::string_view text);

/// The canonical form, such as "B:W30,K31:BK20,21".
[[nodiscard]] std::string to_fen(const Variant& variant, const Position& position);

/// Throws IllegalPosition, naming the cause, unless the variant allows the position.
void require_legal(const Variant& variant, const Position& position);

}  // namespace crownhead
