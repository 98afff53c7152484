#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "crownhead/indexing/material.hpp"
#include "crownhead/rules/draw_rules.hpp"

namespace crownhead {

/// One table of a variant. Under draw rules, wdl holds the values at fresh counts and dtc the needs; there is no dtw.
struct TableId {
  Material material;
  Metric metric = Metric::wdl;

  friend constexpr auto operator<=>(TableId, TableId) = default;
};

/// "KKvK.wdl"
[[nodiscard]] std::string file_name(TableId table);

/// Where a folder keeps a variant's tables.
[[nodiscard]] std::filesystem::path variant_folder(const std::filesystem::path& folder, const Variant& variant);
/// Tables under draw rules have a folder of their own within that.
[[nodiscard]] std::filesystem::path variant_folder(const std::filesystem::path& folder, const Variant& variant,
                                                   const DrawRules& rules);

[[nodiscard]] inline std::filesystem::path table_path(const std::filesystem::path& folder, const Variant& variant,
                                                      TableId table, const DrawRules& rules = {}) {
  return variant_folder(folder, variant, rules) / file_name(table);
}

/// The materials that have a file of this metric, in the order of listings. Reads no file.
[[nodiscard]] std::vector<Material> materials_in(const std::filesystem::path& folder, const Variant& variant,
                                                 Metric metric, const DrawRules& rules = {});

/// $CROWNHEAD_DIR, else "crownhead" in the XDG data folder.
[[nodiscard]] std::filesystem::path default_folder();

}  // namespace crownhead
