#pragma once

#include <string>
#include <string_view>

#include "crownhead/rules/variant.hpp"

namespace crownhead {

[[nodiscard]] constexpr std::string_view name_of(Colour colour) { return colour == Colour::white ? "White" : "Black"; }

/// The cell whose algebraic name a cell bears: itself, unless the variant's files or ranks are reversed.
/// The map is its own inverse.
[[nodiscard]] inline Cell named_cell(const Variant& variant, Cell cell) {
  const int last = variant.board().geometry().size - 1;
  return {variant.customs().files_reversed ? last - cell.file : cell.file,
          variant.customs().ranks_reversed ? last - cell.rank : cell.rank};
}

/// "22" or "c3", as the variant's players write it.
[[nodiscard]] std::string square_name(const Variant& variant, Square square);

/// The square's number, from 1. Algebraic boards count in reading order, with White at the bottom.
[[nodiscard]] int square_number(const Variant& variant, Square square);

/// The square with that number, or no_square.
[[nodiscard]] Square square_numbered(const Variant& variant, int number);

/// Reads a square's name. Algebraic games on a checkered board take numbers too. Throws IllegalPosition.
[[nodiscard]] Square parse_square(const Variant& variant, std::string_view text);

}  // namespace crownhead
