#pragma once

#include "crownhead/indexing/table_id.hpp"
#include "crownhead/rules/draw_rules.hpp"

namespace crownhead {

/// The least plies that must be left of each count for a win or a loss to stand.
struct Need {
  int ending = 0;
  int quiet = 0;

  [[nodiscard]] constexpr bool is_met(int ending_left, int quiet_left) const {
    return ending_left >= ending && quiet_left >= quiet;
  }
  friend constexpr auto operator<=>(Need, Need) = default;
};

[[nodiscard]] inline std::filesystem::path ruled_folder(const std::filesystem::path& folder, const Variant& variant,
                                                        const DrawRules& rules) {
  return variant_folder(folder, variant) / ("draw-rules-" + rules.name);
}

/// Under draw rules, wdl holds the values at fresh counts, and dtc the needs. There is no dtw.
[[nodiscard]] inline std::filesystem::path ruled_path(const std::filesystem::path& folder, const Variant& variant,
                                                      const DrawRules& rules, TableId table) {
  return ruled_folder(folder, variant, rules) / file_name(table);
}

}  // namespace crownhead
