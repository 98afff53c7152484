#pragma once

#include "generator/ruled/ruled_tables.hpp"
#include "generator/solver/patches.hpp"

namespace crownhead {

/// Solves a pair under draw rules, patch by patch, and returns what writes the job's files unless it is just a part.
/// Its plain tables must be in the folder, and so must all that it depends on, with and without the rules.
[[nodiscard]] std::function<void()> solve_ruled_pair(RuledTables& tables, const Job& job,
                                                     std::shared_ptr<Journal> journal, PatchListener listener);

}  // namespace crownhead
