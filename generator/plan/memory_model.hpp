#pragma once

#include "crownhead/generator/plan.hpp"

namespace crownhead {

/// What solving a pair takes of the workspace, in bytes.
struct WorkspaceNeed {
  double least;  ///< all that is held at once while one patch is solved
  double roomy;  ///< if nothing that is in use is to leave the memory
  double paged;  ///< what can be on the scratch disk instead, as it lies there: sheets, and a streamed crossing
};

[[nodiscard]] WorkspaceNeed workspace_need(const Variant& variant, TableId pair);
/// The same under draw rules.
[[nodiscard]] WorkspaceNeed workspace_need(const Variant& variant, Material pair, const DrawRules& rules,
                                           bool with_needs);

/// Both tables of a pair as plain sheets.
[[nodiscard]] double sheet_bytes(const Variant& variant, Material pair);

/// What waits in memory for later jobs at the peak, if there is room for all of it.
[[nodiscard]] double kept_for_later_jobs(const Plan& plan);

}  // namespace crownhead
