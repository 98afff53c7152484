#pragma once

#include <filesystem>

#include "crownhead/indexing/table_id.hpp"

namespace crownhead {

/// Removes the journals of pairs whose tables are all there, and any half-converted copy of those tables. A build that
/// is killed can leave these, and no plan has a job for such a pair. What another build holds stays, and
/// so does the work of making a pair compact, until that is done. It looks at the plain tables, and those under the
/// rules.
void remove_leftovers(const std::filesystem::path& folder, const Variant& variant, const DrawRules& rules);

}  // namespace crownhead
