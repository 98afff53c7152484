#include "crownhead/indexing/table_id.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "crownhead/rules/errors.hpp"
#include "platform/file.hpp"
#include "platform/user.hpp"

namespace crownhead {
namespace {

/// Whether a folder's tables were made under these rules, by the fingerprint in the header of one of them.
bool holds_tables_of(const std::filesystem::path& place, const Variant& variant) {
  constexpr std::uint64_t fingerprint_offset = 16;  // see docs/file-format.md
  std::error_code fault;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(place, fault)) {
    if (entry.path().extension() != ".wdl") continue;
    const std::optional<File> file = File::open_to_read(entry.path());
    const std::uint64_t wanted = variant.fingerprint();
    const Bytes found = file ? file->read(fingerprint_offset, sizeof wanted) : Bytes{};
    if (found.size() == sizeof wanted) return std::memcmp(found.data(), &wanted, sizeof wanted) == 0;
  }
  return false;
}

}  // namespace

std::filesystem::path variant_folder(const std::filesystem::path& folder, const Variant& variant) {
  std::error_code fault;
  const bool kept_under_former_name = !variant.rule_file().former_name.empty() &&
                                      !exists(folder / variant.name(), fault) &&
                                      holds_tables_of(folder / variant.rule_file().former_name, variant);
  return folder / (kept_under_former_name ? variant.rule_file().former_name : variant.table_name());
}

std::filesystem::path variant_folder(const std::filesystem::path& folder, const Variant& variant,
                                     const DrawRules& rules) {
  return rules.any() ? variant_folder(folder, variant) / ("draw-rules-" + rules.name) : variant_folder(folder, variant);
}

std::string file_name(TableId table) { return fmt::format("{}.{}", name_of(table.material), name_of(table.metric)); }

std::vector<Material> materials_in(const std::filesystem::path& folder, const Variant& variant, Metric metric,
                                   const DrawRules& rules) {
  const std::filesystem::path place = variant_folder(folder, variant, rules);
  std::vector<Material> materials;
  std::error_code fault;
  const std::filesystem::directory_iterator entries(place, fault);
  if (fault && fault != std::errc::no_such_file_or_directory) {
    throw StorageError(fmt::format("{}: cannot list: {}", place.string(), fault.message()));
  }
  for (const std::filesystem::directory_entry& entry : entries) {
    try {
      const Material material = parse_material(variant, entry.path().stem().string());
      if (entry.path().filename() == file_name({material, metric})) materials.push_back(material);
    } catch (const InvalidInput&) {
      continue;  // someone else's file
    }
  }
  std::ranges::sort(materials, listed_before);
  return materials;
}

std::filesystem::path default_folder() {
  const std::filesystem::path chosen = path_in_environment("CROWNHEAD_DIR");
  return chosen.empty() ? user_data_folder() / "crownhead" : chosen;
}

}  // namespace crownhead
