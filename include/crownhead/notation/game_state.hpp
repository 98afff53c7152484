#pragma once

#include <string>
#include <string_view>

#include "crownhead/rules/referee.hpp"

// Draw rules and their counts as people write them.

namespace crownhead {

/// Reads a FEN with its fields H, E and +BLACK+WHITE. Throws IllegalPosition with the cause.
[[nodiscard]] GameState parse_fen(const Referee& referee, std::string_view text);

/// The canonical FEN, with those fields that are not 0.
[[nodiscard]] std::string to_fen(const Referee& referee, const GameState& state);

/// A FEN's position, and apart from it the counts that the FEN gives as used. Throws IllegalPosition.
[[nodiscard]] Position parse_fen(const Variant& variant, std::string_view text, UsedCounts& used);

/// As parse_move() for a position. It also throws IllegalMove for what the draw rules forbid.
[[nodiscard]] Move parse_move(const Referee& referee, const GameState& state, std::string_view text);

/// The set "official" or "lidraughts"; nothing for "none". Throws InvalidVariant for another name, or unknown counts.
[[nodiscard]] std::optional<DrawRules> load_draw_rules(const Variant& variant, std::string_view set);

/// Throws InvalidVariant unless this is auto, none, official or lidraughts.
void require_rule_choice(std::string_view choice);

/// What a choice of --draw-rules comes to in one variant. A named set holds for everything. With "auto", the official
/// rules hold for games and for a FEN that has used some of a count, and for a bare position only if they limit the
/// kings, since that decides which moves are legal.
class RuleChoice {
 public:
  /// Throws as load_draw_rules() does.
  RuleChoice(const Variant& variant, std::string_view choice);

  [[nodiscard]] const DrawRules& for_positions() const { return for_positions_; }
  [[nodiscard]] const DrawRules& for_games() const { return for_games_; }
  /// Whether a FEN is to be read by for_games(), where those are other rules. Throws IllegalPosition.
  [[nodiscard]] bool takes_for_a_game(const Variant& variant, std::string_view fen) const;
  [[nodiscard]] const DrawRules& for_fen(const Variant& variant, std::string_view fen) const {
    return takes_for_a_game(variant, fen) ? for_games_ : for_positions_;
  }

 private:
  DrawRules for_games_;
  DrawRules for_positions_;
};

}  // namespace crownhead
