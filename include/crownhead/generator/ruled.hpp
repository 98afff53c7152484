#pragma once

#include <set>

#include "crownhead/generator/generate.hpp"
#include "crownhead/indexing/ruled_table.hpp"

namespace crownhead {

/// The work that tables under draw rules still take.
struct RuledPlan {
  DrawRules rules;
  Plan plain;  ///< the plain tables that they differ from, which are built first
  /// The pairs to solve under the rules: those with a missing file, and all behind them, since they are solved in
  /// memory.
  Plan ruled;
  std::set<TableId> missing;

  [[nodiscard]] bool empty() const { return plain.empty() && missing.empty(); }
  /// Of both parts together.
  [[nodiscard]] Cost cost() const;
};

/// Either distance in the request asks for the needs, which tell the value at every count; dtw also for the plain dtw.
/// Small tables, and those that an ending count runs on into, always get them. Throws as make_plan() and
/// require_playable() do.
[[nodiscard]] RuledPlan make_ruled_plan(const std::filesystem::path& folder, const Variant& variant,
                                        const DrawRules& rules, const Request& request);

/// Throws LimitExceeded unless the plan fits the memory and the free disk.
void require_room(const RuledPlan& plan, const GenerateOptions& options);

/// As for a plain plan. After a stop the files that were written stay, but what lies behind the rest is solved again.
void generate(const RuledPlan& plan, const GenerateOptions& options = {});

}  // namespace crownhead
