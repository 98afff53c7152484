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

/// The counts that the variant's rule file states, or else its built-in official ones; nothing if none are known.
[[nodiscard]] std::optional<DrawRules> official_draw_rules(const Variant& variant);

/// The set that --draw-rules names; nothing for "none". Throws InvalidVariant for another name, or unknown counts.
[[nodiscard]] std::optional<DrawRules> load_draw_rules(const Variant& variant, std::string_view set);

}  // namespace crownhead
