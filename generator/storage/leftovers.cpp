#include "generator/storage/leftovers.hpp"

#include <algorithm>

#include "generator/storage/journal.hpp"

namespace crownhead {
namespace {

void remove_if_spent(const std::filesystem::path& folder, const Variant& variant, TableId pair) {
  const std::vector<Material> materials = materials_of(pair.material);
  const bool solved = std::ranges::all_of(materials, [&](Material material) {
    const std::optional<TableFile> file = find_table_file(folder, variant, {material, pair.metric});
    return file && !file->is_outdated();
  });
  if (!solved) return;
  const std::optional<Journal> journal = Journal::try_lock(folder, variant, pair);
  const auto is_packed = [&](Material material) {
    const std::optional<TableFile> file = find_table_file(folder, variant, {material, pair.metric});
    return file && file->header().version == compact_format;
  };
  if (!journal || (journal->is_packing() && !std::ranges::all_of(materials, is_packed))) return;
  for (const Material material : materials) remove_draft_of(table_path(folder, variant, {material, pair.metric}));
  journal->remove();
}

/// The journal that is named after the dtc table has the outcomes too.
void remove_if_spent(const std::filesystem::path& folder, const Variant& variant, TableId pair,
                     const DrawRules& rules) {
  for (const Material material : materials_of(pair.material)) {
    for (const Metric metric : {Metric::wdl, pair.metric}) {
      if (!is_finished(folder, variant, {material, metric}, rules)) return;
    }
  }
  if (const std::optional<Journal> journal = Journal::try_lock(folder, variant, pair, {}, rules)) journal->remove();
}

void remove_from(const std::filesystem::path& folder, const Variant& variant, const DrawRules& rules) {
  for (const Metric metric : {Metric::wdl, Metric::dtw, Metric::dtc}) {
    for (const Material material : materials_in(folder, variant, metric, rules)) {
      if (!Journal::exists(folder, variant, {material, metric}, rules)) continue;
      try {
        rules.any() ? remove_if_spent(folder, variant, {material, metric}, rules)
                    : remove_if_spent(folder, variant, {material, metric});
      } catch (const StorageError&) {
        continue;  // a damaged table or a read-only folder must not stop a build that has no need of it
      }
    }
  }
}

}  // namespace

void remove_leftovers(const std::filesystem::path& folder, const Variant& variant, const DrawRules& rules) {
  remove_from(folder, variant, {});
  if (rules.any()) remove_from(folder, variant, rules);
}

}  // namespace crownhead
