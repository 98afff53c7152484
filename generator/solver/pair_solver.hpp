#pragma once

#include <functional>

#include "generator/solver/build_context.hpp"
#include "generator/storage/journal.hpp"

namespace crownhead {

/// Told, after each patch, which share of the pair is solved, and whether an earlier run did that work.
using PatchListener = std::function<void(double share, bool resumed)>;

/// Solves a table and its swapped one, patch by patch, and writes both files unless the job is just a part.
/// The tables that they depend on must be in the folder, in the standard form.
void solve_pair(BuildContext& build, const Job& job, Journal& journal, const PatchListener& listener);

}  // namespace crownhead
