#pragma once

#include "cli/command.hpp"
#include "crownhead/notation/game_state.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {

struct DrawRulesOption {
  std::optional<std::string> set;

  [[nodiscard]] Argument argument() {
    return {"--draw-rules", &set, "The counts that end a real game: none, official or lidraughts (none)", "SET"};
  }

  /// Whether any rules are asked for.
  [[nodiscard]] bool given() const {
    if (!set || set == "none") return false;
    if (set == "official" || set == "lidraughts") return true;
    throw UsageError("--draw-rules takes none, official or lidraughts, not " + excerpt(*set));
  }

  [[nodiscard]] std::optional<DrawRules> rules(const Variant& variant) const {
    return given() ? load_draw_rules(variant, *set) : std::nullopt;
  }
};

}  // namespace crownhead::cli
