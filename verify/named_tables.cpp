#include "crownhead/verify/certificate.hpp"
#include "indexing/tables_behind.hpp"

namespace crownhead {

std::vector<NamedTable> named_tables(const Tablebase& tablebase, const std::set<Material>& materials,
                                     VerifyOptions options) {
  std::set<Material> all;
  for (const Material material : materials) {
    if (all.contains(material)) continue;
    // With counts running, an answer may take a look at any later position.
    const Variant& variant = tablebase.variant();
    for (const TableId table :
         tablebase.rules().any() ? tables_behind(variant, {material}) : tables_answering(variant, material))
      all.insert(table.material);
  }
  const DigestList no_list;
  options.level = VerifyLevel::digests;
  options.digests = &no_list;
  options.outcomes_only = !tablebase.rules().any();

  std::vector<NamedTable> named;
  const auto add = [&](const Tablebase& tables) {
    std::vector<Material> there(all.begin(), all.end());
    if (tables.rules().any()) std::erase_if(there, [&](Material material) { return !tables.has({material}); });
    for (const MaterialReport& report : verify_tables(tables, there, options)) {
      if (!report.ok()) throw StorageError(report.faults.front().message);
      for (const Metric metric : report.metrics) {
        named.push_back(
            {{report.material, metric}, tables.rules().any(), report.digests[static_cast<std::size_t>(metric)]});
      }
    }
  };
  add(tablebase.plain());
  if (tablebase.rules().any()) add(tablebase);
  return named;
}

}  // namespace crownhead
