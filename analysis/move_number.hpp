#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "crownhead/notation/pdn.hpp"
#include "crownhead/rules/variant.hpp"

namespace crownhead {

/// "3." or "3..." for a ply from 1. Books number a problem from whichever side starts, or leave out the first player's
/// move.
[[nodiscard]] inline std::string move_number(const Variant& variant, const PdnGame& game, const Position& start,
                                             int ply) {
  const auto first_move = std::ranges::find(game.main.moves, PdnMove::Kind::move, &PdnMove::kind);
  const std::string first = first_move != game.main.moves.end() ? first_move->number : "";
  const bool opens_with_reply =
      first.empty() ? start.to_move != variant.customs().first_to_move : first.ends_with("...");
  std::uint16_t from = 1;
  std::from_chars(first.data(), first.data() + first.size(), from);
  const int half_moves = ply - (opens_with_reply ? 0 : 1);
  return fmt::format("{}{}", from + half_moves / 2, half_moves % 2 == 0 ? "." : "...");
}

}  // namespace crownhead
