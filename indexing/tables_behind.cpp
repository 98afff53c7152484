#include "indexing/tables_behind.hpp"

#include <set>

namespace crownhead {
namespace {

/// Every force that captures and crownings can leave of this one, itself first.
std::vector<Force> remains_of(const Variant& variant, Force force) {
  std::vector<Force> remains;
  for (int size = force.size(); size > 0; --size) {
    for (int men = std::min(force.men, size); men >= (variant.has_kings() ? 0 : size); --men) {
      remains.push_back({size - men, men});
    }
  }
  return remains;
}

}  // namespace

std::vector<TableId> tables_behind(const Variant& variant, TableId table) {
  std::vector<TableId> tables;
  std::set<TableId> listed;
  const auto add_pair = [&](Material material, Metric metric) {
    for (const TableId id : {TableId{material, metric}, TableId{material.swapped(), metric}}) {
      if (listed.insert(id).second) tables.push_back(id);
    }
  };
  add_pair(table.material, table.metric);
  for (const Force mover : remains_of(variant, table.material.mover)) {
    for (const Force waiter : remains_of(variant, table.material.waiter)) {
      add_pair({mover, waiter}, Metric::wdl);
      // A count of dtc ends with the move that changes the material.
      if (table.metric == Metric::dtw) add_pair({mover, waiter}, Metric::dtw);
    }
  }
  return tables;
}

std::vector<TableId> tables_answering(const Variant& variant, Material material) {
  std::vector<TableId> tables = tables_behind(variant, {material});
  std::erase_if(tables, [&](TableId table) {
    return table.material != material && table.material.piece_count() == material.piece_count();
  });
  return tables;
}

}  // namespace crownhead
