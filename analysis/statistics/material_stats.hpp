#pragma once

#include <optional>

#include "oracle/answer_json.hpp"

namespace crownhead {

/// The summaries of those tables of a material that the folder has.
struct MaterialStats {
  DrawRules draw_rules;
  TableSummary wdl;                               ///< of positions that have used none of their counts
  std::optional<TableSummary> dtw;                ///< always that of the game without draw rules
  std::optional<TableSummary> dtc;                ///< under draw rules, of the plies that the counts must have left
  std::optional<TableSummary> wdl_without_rules;  ///< only under draw rules
  std::uint64_t bytes = 0;                        ///< under draw rules, those that the rules add
};

struct StatsOptions {
  /// For the choice "auto": where the tables under the rules are missing, give the plain ones' figures.
  bool may_drop_rules = false;
  /// Under draw rules no file holds the histogram of dtc, and it takes a pass through the table.
  bool with_histogram = false;
  int threads = 0;
};

/// Throws as Tablebase::summary does for the wdl table.
[[nodiscard]] MaterialStats stats_of(const Tablebase& tablebase, Material material, const StatsOptions& options = {});
/// The materials that have such figures now.
[[nodiscard]] std::vector<Material> materials_with_stats(const Tablebase& tablebase, const StatsOptions& options = {});

/// As `crownhead stats --json` prints it.
[[nodiscard]] Json stats_json(const Variant& variant, const MaterialStats& stats);

}  // namespace crownhead
