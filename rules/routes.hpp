#pragma once

#include "crownhead/rules/move_generator.hpp"

// A crowded board can give one move more routes than are worth listing. These answer without doing so.

namespace crownhead {

/// The first of routes_of(), or an empty one for a capture that is not legal.
[[nodiscard]] Route first_route(const Variant& variant, const Position& position, const Move& move);

/// The legal moves with a route that has the same ends as `squares`, and passes its other squares in order.
[[nodiscard]] std::vector<Move> moves_passing(const Variant& variant, const Position& position, const Route& squares);

}  // namespace crownhead
