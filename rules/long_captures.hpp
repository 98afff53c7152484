#pragma once

#include <functional>

#include "crownhead/rules/move_generator.hpp"

namespace crownhead {

/// As legal_moves(), for a caller with a clock to watch. On a crowded board, finding the captures can take as long as
/// a million other positions do, and `meanwhile` is then called every thousand jumps or so. It may throw.
[[nodiscard]] MoveList legal_moves(const Variant& variant, const Position& position,
                                   const std::function<void()>& meanwhile);

}  // namespace crownhead
