#pragma once

#include "cli/command.hpp"
#include "cli/output.hpp"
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

  /// For people who get counts of positions without having chosen: a king limit changes a great many of them.
  void note_king_limit(const Common& common) const {
    if (set || common.json || official_draw_rules(common.variant).value_or(DrawRules{}).king_limit == 0) return;
    report("these counts ignore the official king limit and move counts; --draw-rules official obeys them");
  }
};

}  // namespace crownhead::cli
