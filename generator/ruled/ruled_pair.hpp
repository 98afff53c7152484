#pragma once

#include "crownhead/generator/generate.hpp"
#include "generator/ruled/kept_tables.hpp"
#include "generator/storage/conversion.hpp"

namespace crownhead {

/// Solves the job's pair under the rules, adds its tables to `kept`, and writes the job's files.
/// All that their moves lead to must be kept, and their plain tables must be in the folder.
void solve_ruled_pair(BuildContext& build, const DrawRules& rules, const Job& job, KeptTables& kept,
                      const ShareListener& listener);

}  // namespace crownhead
