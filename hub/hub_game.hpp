#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crownhead/rules/referee.hpp"

namespace crownhead::hub {

/// Hub defines 10x10 boards only. On 8x8, pydraughts numbers positions and moves in ways of its own.
enum class Numbering : std::uint8_t { standard, pydraughts };

/// A game as a client gives it, and moves in the client's notation: from, to, then the captured squares.
class Game {
 public:
  /// `start` is a Hub string, a FEN, or empty for the usual start. Throws IllegalPosition or IllegalMove.
  Game(Variant variant, Numbering numbering, std::string_view start, std::string_view moves);

  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] const Position& position() const { return position_; }
  [[nodiscard]] const std::vector<Position>& history() const { return history_; }

  [[nodiscard]] std::string text_of(const Move& move) const;
  [[nodiscard]] std::string text_of(std::span<const Move> line) const;

  /// With the counts of the FEN and of the moves since. Throws IllegalPosition, or IllegalMove for a breach of the king
  /// limit.
  [[nodiscard]] GameState state(const Referee& referee) const;

  /// For clients that send no moves: takes over the past of a game that led here in one move or two.
  void continue_from(const Game& earlier);

 private:
  [[nodiscard]] int number_of(Square square) const;
  [[nodiscard]] Move read_move(std::string_view text) const;
  void advance(const Move& move);

  Variant variant_;
  bool ranks_reversed_ = false;  ///< in the numbers of moves
  Position position_;
  std::vector<Position> history_;
  std::optional<UsedCounts> used_;   ///< those of the start, if it was given with counts
  std::vector<Move> counted_moves_;  ///< the end of the history, from where the counts are known
};

}  // namespace crownhead::hub
