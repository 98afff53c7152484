#pragma once

#include <cstdint>

#include "crownhead/rules/board.hpp"
#include "crownhead/rules/position.hpp"

namespace crownhead {

// The numeric values of these enums are part of the rules' fingerprint in table files: only append.

/// How far a king moves.
enum class KingRange : std::uint8_t { short_range, flying };

/// Where a flying king may land after a jump.
enum class Landing : std::uint8_t {
  behind,    ///< only right behind its victim
  anywhere,  ///< on any free square beyond; on one from which the capture goes on, if there is one
};

/// When jumped pieces leave the board.
enum class Removal : std::uint8_t { at_end, at_once };

/// What becomes of a man that reaches its crowning squares by a jump.
enum class Crowning : std::uint8_t {
  stop,      ///< it is crowned, and the move ends
  pass,      ///< it goes on as a man, and is crowned only where the move ends
  at_once,   ///< it is crowned, and goes on as a king
  no_kings,  ///< nothing: the game has no kings
};

/// Which of several captures may be played.
enum class Precedence : std::uint8_t {
  free,
  most,             ///< the most victims
  most_then_kings,  ///< the most victims, then the most kings among them
  king_first,       ///< one by a king before one by a man
  italian,          ///< the most victims, by a king, the most kings, kings met earliest
  frisian,          ///< the highest value, a king being just under two men; then by a king
};

/// All that decides the legal moves and the winner. The defaults are English draughts; directions are White's.
struct Rules {
  Geometry board{Shape::checkered, 8};
  Directions man_steps = directions::forward_diagonal;
  Directions man_jumps = directions::forward_diagonal;
  Directions king_steps = directions::diagonal;
  Directions king_jumps = directions::diagonal;
  KingRange king_range = KingRange::short_range;
  Landing landing = Landing::behind;
  Removal removal = Removal::at_end;
  Crowning crowning = Crowning::stop;
  Precedence precedence = Precedence::free;
  bool men_take_kings = true;
  bool men_move_in_line = false;  ///< a stepping man passes over its own men
  bool may_turn_back = false;     ///< a jump may be followed by one in the opposite direction
  bool compulsory_capture = true;
  bool losing = false;            ///< the side that has no move wins
  bool halt_behind_king = false;  ///< a king whose last victim is a king stops right behind it
  bool first_king_wins = false;   ///< the game ends with the first crowning

  friend constexpr bool operator==(const Rules&, const Rules&) = default;
};

/// What precedence looks at in a capture.
struct Haul {
  Piece by = Piece::man;  ///< what the capturing piece was when it set out
  int victims = 0;
  int kings = 0;
  std::uint32_t order = 0;  ///< a bit for each of the first 32 victims, the first one highest, set for a king

  [[nodiscard]] constexpr Haul plus(Piece victim) const {
    const bool king = victim == Piece::king;
    return {by, victims + 1, kings + (king ? 1 : 0), order | (king && victims < 32 ? 0x80000000U >> victims : 0)};
  }
};

/// Only the captures with the highest priority are legal.
[[nodiscard]] constexpr std::uint64_t priority(Precedence precedence, Haul haul) {
  const std::uint64_t victims = haul.victims;
  const std::uint64_t kings = haul.kings;
  const std::uint64_t by_king = haul.by == Piece::king ? 1 : 0;
  switch (precedence) {
    case Precedence::most: return victims;
    case Precedence::most_then_kings: return victims << 8 | kings;
    case Precedence::king_first: return by_king;
    case Precedence::italian: return victims << 41 | by_king << 40 | kings << 32 | haul.order;
    case Precedence::frisian: return (100 * victims + 99 * kings) << 1 | by_king;
    case Precedence::free: break;
  }
  return 0;
}

}  // namespace crownhead
