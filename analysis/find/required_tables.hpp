#pragma once

#include "crownhead/probe/tablebase.hpp"
#include "indexing/tables_behind.hpp"

// A pass through a table asks first for all that it will read, so that nothing is found missing halfway.

namespace crownhead {

/// Throws MissingTable unless the table and all behind it are there, under the tablebase's rules and without them.
inline void require_tables(const Tablebase& tablebase, TableId table) {
  for (const TableId wanted : {table, TableId{table.material}}) {
    for (const TableId behind : tables_behind(tablebase.variant(), wanted)) {
      if (!tablebase.has(behind)) throw tablebase.missing(behind);
    }
  }
  if (tablebase.rules().any()) require_tables(tablebase.plain(), {table.material});
}

/// The same for what it takes to follow play for so many plies, which under draw rules uses up counts.
inline void require_play(const Tablebase& tablebase, Material material, int plies) {
  if (!tablebase.rules().any()) return;
  require_tables(tablebase, {material, Metric::dtc});
  // A capture or a crowning starts the counts afresh, so another material's are used only by the ply after it.
  if (plies < 2) return;
  for (const TableId behind : tables_behind(tablebase.variant(), {material})) {
    if (!tablebase.has({behind.material, Metric::dtc})) throw tablebase.missing({behind.material, Metric::dtc});
  }
}

}  // namespace crownhead
