#pragma once

#include <vector>

#include "crownhead/indexing/table_id.hpp"

namespace crownhead {

/// The table and every table that its values rest on, the largest first.
[[nodiscard]] std::vector<TableId> tables_behind(const Variant& variant, TableId table);

}  // namespace crownhead
