#pragma once

#include <optional>

#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// The summaries of those tables of a material that the folder has.
struct MaterialStats {
  TableSummary wdl;
  std::optional<TableSummary> dtw;
  std::optional<TableSummary> dtc;

  /// Throws as Tablebase::summary does for the wdl table.
  MaterialStats(const Tablebase& tablebase, Material material) : wdl(tablebase.summary({material, Metric::wdl})) {
    if (tablebase.has({material, Metric::dtw})) dtw = tablebase.summary({material, Metric::dtw});
    if (tablebase.has({material, Metric::dtc})) dtc = tablebase.summary({material, Metric::dtc});
  }

  /// The counts at fresh counts, and the bytes that the rules add.
  MaterialStats(const RuledTablebase& tablebase, Material material) : wdl(tablebase.summary({material})) {
    if (tablebase.has({material, Metric::dtc})) wdl.bytes += tablebase.summary({material, Metric::dtc}).bytes;
  }

  [[nodiscard]] std::uint64_t bytes() const { return wdl.bytes + (dtw ? dtw->bytes : 0) + (dtc ? dtc->bytes : 0); }
};

}  // namespace crownhead
