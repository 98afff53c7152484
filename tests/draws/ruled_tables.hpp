#pragma once

#include "crownhead/generator/generate.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {

/// Tables under draw rules, with their needs, in the folder of shared_tables().
struct RuledTables {
  RuledTables(const Variant& variant, const DrawRules& rules, const std::vector<Material>& materials)
      : ruled(shared_tables(variant, {.materials = materials, .dtc = true, .draw_rules = rules})),
        plain(ruled.plain()) {}
  RuledTables(const Variant& variant, const std::string& set, int pieces)
      : RuledTables(variant, *load_draw_rules(variant, set), materials_up_to(variant, pieces)) {}

  [[nodiscard]] GameState state(const std::string& fen) const { return parse_fen(ruled.referee(), fen); }

  Tablebase ruled;
  Tablebase plain;
};

}  // namespace crownhead::test
