#pragma once

#include "crownhead/analysis/book.hpp"

// A game's report in words.

namespace crownhead {

/// "the claim is that it is a draw, but White wins, by 27-23"
[[nodiscard]] std::string finding_text(const GameReport& report);

/// "turns a win into a draw; 27-23 wins"
[[nodiscard]] std::string remark_text(const MoveRemark& remark);

/// The same with its reasons: "turns a win into a draw; 27-23 wins. The move played allows 14x23, which takes a man"
[[nodiscard]] std::string explained_text(const MoveRemark& remark);

/// "the ending is within reach after 52... 31x42, with 7 pieces: White wins, and no move changes that"
[[nodiscard]] std::optional<std::string> reach_text(const GameReport& report);

/// What the last position is worth, if that is not the game's result; or that the game never comes within reach.
[[nodiscard]] std::optional<std::string> ending_text(const GameReport& report);

/// Whether the report says that anything is wrong.
[[nodiscard]] bool finds_fault(const GameReport& report);

/// The game with its report as comments that begin with "crownhead:", in place of any such comments that it had.
/// A mistake gains ? or ?? and an only move !, unless that is not confirmed or the move has a mark.
/// A game that is not invalid is standardised(), and names its draw rules in a tag.
[[nodiscard]] PdnGame annotated(PdnGame game, const GameReport& report);

}  // namespace crownhead
