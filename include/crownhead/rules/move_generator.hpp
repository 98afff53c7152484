#pragma once

#include <cstdint>
#include <vector>

#include "crownhead/rules/move.hpp"
#include "crownhead/rules/variant.hpp"

// The scalar move generator. Every function expects a position that the variant allows.

namespace crownhead {

/// The most ways to begin a capture that are followed in one position; those that take the same pieces to reach the
/// same square are one. Beyond it, a function that lists captures throws LimitExceeded.
inline constexpr std::size_t max_capture_stages = std::size_t{1} << 21;

/// All legal moves, captures first. Empty when the game is over.
[[nodiscard]] MoveList legal_moves(const Variant& variant, const Position& position);

/// The legal captures alone.
[[nodiscard]] MoveList legal_captures(const Variant& variant, const Position& position);
/// The moves that capture nothing, which are legal unless a capture is forced.
[[nodiscard]] MoveList steps_in(const Variant& variant, const Position& position);

/// Whether the side to move could capture.
[[nodiscard]] bool can_capture(const Variant& variant, const Position& position);

/// The squares that a piece stands on during a move, the first and the last included.
using Route = std::vector<Square>;

/// Every legal way to play a legal move. There is one for a step and at least one for a capture.
[[nodiscard]] std::vector<Route> routes_of(const Variant& variant, const Position& position, const Move& move);

/// The number of lines of exactly `depth` moves.
[[nodiscard]] std::uint64_t perft(const Variant& variant, const Position& position, int depth);

}  // namespace crownhead
