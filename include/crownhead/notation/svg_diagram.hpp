#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crownhead/rules/move_generator.hpp"

namespace crownhead {

/// From the top left of a drawn board. Neighbouring files are 1 apart, and so are neighbouring hexagons.
struct Point {
  double x;
  double y;
};

/// Where a board's squares are drawn, with White at the bottom. A hexagon stands on its corner a1.
struct BoardLayout {
  struct Tile {
    Point centre;
    int shade;      ///< 0 light, 1 dark, 2 between them
    Square square;  ///< no_square where it is not played on
  };

  explicit BoardLayout(const Board& board);

  bool hexagonal;
  double width;
  double height;
  std::vector<Tile> tiles;
};

/// A square that is coloured by a result, and signed +, = or - for those who cannot see the colour.
struct SquareMark {
  Square square;
  Value value;  ///< its dtw, if there is one, is written under the sign
};

/// A square that is shaded by how the positions with a piece there go, and shows how many in a hundred White wins.
struct SquareHeat {
  Square square;
  double wins;    ///< White's share, from 0 to 1
  double losses;  ///< likewise
};

struct DiagramOptions {
  int width = 400;       ///< in pixels
  bool flipped = false;  ///< Black at the bottom
  bool square_names = true;
  std::vector<SquareMark> marks;  ///< with values for the side to move; square_map() finds them
  std::string caption;            ///< plain text under the board, in place of "White to move"; it wraps
  bool black_and_white = false;   ///< for print
  std::vector<SquareHeat> heat;
  std::vector<Route> arrows;
};

/// The routes of some moves. Each is a move of the position or, failing that, follows the one before it.
/// Throws IllegalMove.
[[nodiscard]] std::vector<Route> arrows_for(const Variant& variant, const Position& position,
                                            const std::vector<std::string>& moves);

/// The position as an SVG document. It has no ids and no style sheet, so that many may stand in one page.
/// Throws InvalidInput for a width outside 50 to 10,000.
[[nodiscard]] std::string svg_diagram(const Variant& variant, const Position& position,
                                      const DiagramOptions& options = {});

}  // namespace crownhead
