#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "crownhead/rules/move.hpp"

namespace crownhead {

/// The most telling first. docs/reasons.md says exactly when each is given.
enum class ReasonKind : std::uint8_t {
  count,
  shot,
  gain,
  exchange,
  sacrifice,
  classic,
  opposition,
  zugzwang,
  long_diagonal,
  double_corner,
  runaway,
  block,
  threat,
  guard,
};

[[nodiscard]] constexpr std::string_view name_of(ReasonKind kind) {
  return std::to_array<std::string_view>({"count", "shot", "gain", "exchange", "sacrifice", "classic", "opposition",
                                          "zugzwang", "long_diagonal", "double_corner", "runaway", "block", "threat",
                                          "guard"})[static_cast<int>(kind)];
}

/// A fact about a move that tells a player why it is good, or what a mistake allows.
struct Reason {
  ReasonKind kind;
  std::string text;        ///< with the move as its subject: "takes the long diagonal"
  std::vector<Move> line;  ///< the play that it rests on, after the move itself; a threat's follows a pass

  friend bool operator==(const Reason&, const Reason&) = default;
};

/// The texts, with semicolons between.
[[nodiscard]] inline std::string reasons_text(const std::vector<Reason>& reasons) {
  std::string text;
  for (const Reason& reason : reasons) text += (text.empty() ? "" : "; ") + reason.text;
  return text;
}

}  // namespace crownhead
