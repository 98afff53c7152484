#pragma once

#include "crownhead/generator/ruled.hpp"
#include "generator/ruled/kept_tables.hpp"
#include "generator/storage/conversion.hpp"

namespace crownhead {

/// Solves a table and its swapped one under the plan's rules, adds them to `kept`, and writes those of their files
/// that the plan misses. All that their moves lead to must be kept, and their plain tables must be in the folder.
void solve_ruled_pair(BuildContext& build, const RuledPlan& plan, Material pair, KeptTables& kept,
                      const ShareListener& listener);

}  // namespace crownhead
