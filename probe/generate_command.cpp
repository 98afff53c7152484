#include "probe/generate_command.hpp"

#include <algorithm>
#include <set>

#include "crownhead/notation/game_state.hpp"
#include "indexing/first_dtc.hpp"
#include "platform/user.hpp"

namespace crownhead {

std::string place_options(const std::filesystem::path& folder, const Variant& variant, const DrawRules& rules) {
  std::string options;
  if (variant.source() != "english") options += " --variant " + command_word(variant.source());
  if (folder != default_folder()) options += " --dir " + command_word(folder.string());
  if (rules.any() || RuleChoice(variant, "auto").for_positions().any()) options += " --draw-rules " + rules.name;
  return options;
}

std::string generate_command(const std::filesystem::path& folder, const Variant& variant,
                             std::span<const TableId> tables, const DrawRules& rules) {
  std::string command = "crownhead generate";
  std::set<Material> named;
  for (const TableId table : tables) {
    if (named.contains(table.material.swapped()) || !named.insert(table.material).second) continue;
    command += ' ' + name_of(table.material);
  }
  for (const Metric metric : {Metric::dtw, Metric::dtc}) {
    if (std::ranges::count(tables, metric, &TableId::metric) > 0) command.append(" --").append(name_of(metric));
  }
  return command + place_options(folder, variant, rules);
}

std::string absence_text(const std::filesystem::path& folder, const Variant& variant, TableId table,
                         const DrawRules& rules) {
  const std::filesystem::path path = table_path(folder, variant, table, rules);
  const bool may_be_outdated =
      rules.any() || (table.metric == Metric::dtc && dtc_differs_from_format_1(variant, table.material));
  if (std::error_code unknown; !may_be_outdated || !std::filesystem::exists(path, unknown))
    return path.string() + " is missing";
  return path.string() + (rules.any() ? " is outdated, as it follows an earlier reading of the rules"
                                      : " is outdated, as it ends the count at a man's sideways step");
}

}  // namespace crownhead
