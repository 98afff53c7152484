#pragma once

#include <cstdint>

#include "crownhead/rules/board.hpp"

namespace crownhead {

enum class Piece : std::uint8_t { man, king };

/// One side's men and kings.
struct Army {
  SquareSet men;
  SquareSet kings;

  [[nodiscard]] constexpr SquareSet all() const { return men | kings; }
  [[nodiscard]] constexpr SquareSet of(Piece piece) const { return piece == Piece::man ? men : kings; }
  [[nodiscard]] constexpr SquareSet& of(Piece piece) { return piece == Piece::man ? men : kings; }
  /// What stands on a square that the army holds.
  [[nodiscard]] constexpr Piece piece_on(Square square) const {
    return kings.contains(square) ? Piece::king : Piece::man;
  }
  friend constexpr auto operator<=>(const Army&, const Army&) = default;
};

struct Position {
  Army white;
  Army black;
  Colour to_move = Colour::white;

  [[nodiscard]] constexpr const Army& army(Colour colour) const { return colour == Colour::white ? white : black; }
  [[nodiscard]] constexpr Army& army(Colour colour) { return colour == Colour::white ? white : black; }
  [[nodiscard]] constexpr const Army& mover() const { return army(to_move); }
  [[nodiscard]] constexpr const Army& waiter() const { return army(opponent(to_move)); }
  [[nodiscard]] constexpr SquareSet occupied() const { return white.all() | black.all(); }
  [[nodiscard]] constexpr int piece_count() const { return occupied().size(); }
  [[nodiscard]] constexpr bool has_both_sides() const { return !white.all().empty() && !black.all().empty(); }
  /// The same pieces with the other side to move.
  [[nodiscard]] constexpr Position passed() const { return {white, black, opponent(to_move)}; }
  friend constexpr auto operator<=>(const Position&, const Position&) = default;
};

[[nodiscard]] inline Army turned(const Board& board, const Army& army) {
  return {board.turned(army.men), board.turned(army.kings)};
}

/// The board turned round and the colours exchanged. The side to move has the same prospects as before.
[[nodiscard]] inline Position turned(const Board& board, const Position& position) {
  return {turned(board, position.black), turned(board, position.white), opponent(position.to_move)};
}

}  // namespace crownhead
