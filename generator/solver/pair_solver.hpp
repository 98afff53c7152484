#pragma once

#include "generator/solver/patches.hpp"

namespace crownhead {

/// Solves a table and its swapped one, patch by patch, and returns what writes both files unless the job is just a
/// part. Until that is destroyed, other pairs in the same scale can read these from the journal. The tables that they
/// depend on must be so held, or in the folder in the standard form.
[[nodiscard]] std::function<void()> solve_pair(BuildContext& build, const Job& job, std::shared_ptr<Journal> journal,
                                               PatchListener listener);

}  // namespace crownhead
