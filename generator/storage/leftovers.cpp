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
  if (!journal) return;
  for (const Material material : materials) remove_draft_of(table_path(folder, variant, {material, pair.metric}));
  journal->remove();
}

}  // namespace

void remove_leftovers(const Plan& plan) {
  for (const Metric metric : {Metric::wdl, Metric::dtw, Metric::dtc}) {
    for (const Material material : materials_in(plan.folder, plan.variant, metric)) {
      const TableId pair{material, metric};
      if (!Journal::exists(plan.folder, plan.variant, pair)) continue;
      const auto packs_it = [&](const Job& job) { return job.kind == JobKind::compact && job.pair == pair; };
      if (std::ranges::any_of(plan.jobs, packs_it)) continue;
      try {
        remove_if_spent(plan.folder, plan.variant, pair);
      } catch (const StorageError&) {
        continue;  // a damaged table or a read-only folder must not stop a build that has no need of it
      }
    }
  }
}

}  // namespace crownhead
