#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "crownhead/rules/square.hpp"

namespace crownhead {

enum class Colour : std::uint8_t { white, black };

[[nodiscard]] constexpr Colour opponent(Colour colour) {
  return colour == Colour::white ? Colour::black : Colour::white;
}

/// As White sees the board: north is rank + 1 and east is file + 1.
enum class Direction : std::uint8_t { north, north_east, east, south_east, south, south_west, west, north_west };

inline constexpr int direction_count = 8;

[[nodiscard]] constexpr Direction opposite(Direction direction) {
  return static_cast<Direction>(static_cast<int>(direction) ^ 4);
}

/// A set of directions.
class Directions {
 public:
  struct Iterator {
    unsigned rest;

    constexpr Direction operator*() const { return static_cast<Direction>(std::countr_zero(rest)); }
    constexpr void operator++() { rest &= rest - 1; }
    friend constexpr bool operator==(Iterator, Iterator) = default;
  };

  constexpr Directions() = default;
  constexpr Directions(std::initializer_list<Direction> directions) {
    for (const Direction direction : directions) bits_ |= 1U << static_cast<int>(direction);
  }

  [[nodiscard]] constexpr std::uint8_t bits() const { return bits_; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  [[nodiscard]] constexpr bool contains(Direction direction) const { return !(*this & Directions{direction}).empty(); }
  /// The same directions for the player across the board.
  [[nodiscard]] constexpr Directions turned() const { return from_bits(std::rotl(bits_, 4)); }

  [[nodiscard]] constexpr Iterator begin() const { return {bits_}; }
  [[nodiscard]] constexpr Iterator end() const { return {0}; }

  friend constexpr Directions operator|(Directions a, Directions b) { return from_bits(a.bits_ | b.bits_); }
  friend constexpr Directions operator&(Directions a, Directions b) { return from_bits(a.bits_ & b.bits_); }
  friend constexpr Directions operator-(Directions a, Directions b) { return from_bits(a.bits_ & ~b.bits_); }
  friend constexpr bool operator==(Directions, Directions) = default;

 private:
  static constexpr Directions from_bits(unsigned bits) {
    Directions set;
    set.bits_ = static_cast<std::uint8_t>(bits);
    return set;
  }

  std::uint8_t bits_ = 0;
};

namespace directions {
inline constexpr Directions forward{Direction::north};
inline constexpr Directions sideways{Direction::east, Direction::west};
inline constexpr Directions forward_diagonal{Direction::north_east, Direction::north_west};
inline constexpr Directions diagonal = forward_diagonal | forward_diagonal.turned();
inline constexpr Directions orthogonal = forward | forward.turned() | sideways;
inline constexpr Directions all = diagonal | orthogonal;
inline constexpr Directions hexagon_forward{Direction::north, Direction::north_east, Direction::east};
inline constexpr Directions hexagon_all = hexagon_forward | hexagon_forward.turned();
}  // namespace directions

/// Which cells of a size x size grid are played on.
enum class Shape : std::uint8_t {
  checkered,           ///< those of a1's colour
  checkered_mirrored,  ///< those of the other colour
  full,                ///< all of them
  hexagon,             ///< those whose file and rank differ by at most size / 2
};

struct Geometry {
  Shape shape;
  int size;

  friend constexpr bool operator==(Geometry, Geometry) = default;
};

/// File and rank from 0, with a1 at White's bottom left.
struct Cell {
  int file;
  int rank;

  friend constexpr bool operator==(Cell, Cell) = default;
};

/// The squares of a board and their neighbours. Half a turn maps every board onto itself.
class Board {
 public:
  static constexpr int min_size = 4;
  static constexpr int max_size = 12;

  /// Throws LimitExceeded for a board that is too small or too large, InvalidVariant for a lopsided one.
  explicit Board(Geometry geometry);

  [[nodiscard]] Geometry geometry() const { return geometry_; }
  [[nodiscard]] bool checkered() const {
    return geometry_.shape == Shape::checkered || geometry_.shape == Shape::checkered_mirrored;
  }
  [[nodiscard]] int square_count() const { return square_count_; }
  [[nodiscard]] SquareSet squares() const { return SquareSet::first_squares(square_count_); }

  [[nodiscard]] Cell cell(Square square) const { return cells_[square.index]; }
  /// no_square for a cell that is off the board or not played on.
  [[nodiscard]] Square square_at(Cell cell) const;

  /// The next playing square in that direction, or no_square. On a checkered board ranks and files skip a cell.
  [[nodiscard]] Square neighbour(Square square, Direction direction) const {
    return neighbours_[square.index][static_cast<int>(direction)];
  }

  /// Where a square lies after half a turn of the board.
  [[nodiscard]] Square turned(Square square) const { return Square::at(square_count_ - 1 - square.index); }
  [[nodiscard]] SquareSet turned(SquareSet squares) const;

  /// How far a man of that colour has come, from 0 at home.
  [[nodiscard]] int advancement(Square square, Colour colour = Colour::white) const;
  /// The edge that the men of a colour head for.
  [[nodiscard]] SquareSet far_edge(Colour colour) const { return far_edge_[static_cast<int>(colour)]; }

 private:
  [[nodiscard]] bool played_on(Cell cell) const;
  void link_neighbours();

  Geometry geometry_;
  int square_count_ = 0;
  std::array<Cell, max_squares> cells_{};
  std::array<std::array<Square, max_size>, max_size> squares_{};
  std::array<std::array<Square, direction_count>, max_squares> neighbours_{};
  std::array<SquareSet, 2> far_edge_{};
};

}  // namespace crownhead
