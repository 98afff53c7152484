#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crownhead/rules/variant.hpp"

// PDN's GameType tag, such as "21" or "21,B,8,8,N1,0".

namespace crownhead {

/// How a game names its squares.
struct BoardNotation {
  bool algebraic = false;
  /// Where the first square lies as the first mover sees the board: 0 bottom left, 1 bottom right, 2 top left, 3 top
  /// right.
  int corner = 0;
  std::optional<bool> inverted;  ///< the bottom left corner is not played on
};

/// A field that the tag leaves out is as usual for the variant.
struct GameType {
  int number = 0;
  std::optional<Colour> first_to_move;
  std::optional<int> width;
  std::optional<int> height;
  std::optional<BoardNotation> notation;

  /// Whether the board has that variant's size.
  [[nodiscard]] bool fits(const Variant& variant) const;
};

/// Throws InvalidVariant.
[[nodiscard]] GameType parse_game_type(std::string_view text);

/// The variant of that number and board. Throws InvalidVariant, naming the game if it is one that cannot be played.
[[nodiscard]] Variant variant_of_type(const GameType& type);

/// The variant with the tag's first mover and names of squares. The board must fit.
[[nodiscard]] Variant written_as(const Variant& variant, const GameType& type);

/// As PlayStrategy writes every game of 8 by 8: W is whoever starts, from the bottom, and a1 is a playing square.
/// Numbers run from the top left.
[[nodiscard]] Variant written_by_playstrategy(const Variant& variant, bool algebraic);

/// The tag for a variant that has a number: the number alone, unless the variant is not written as usual.
[[nodiscard]] std::string game_type_text(const Variant& variant);

}  // namespace crownhead
