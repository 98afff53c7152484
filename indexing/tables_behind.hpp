#pragma once

#include <vector>

#include "crownhead/indexing/table_id.hpp"

namespace crownhead {

/// The table and every table that its values rest on, the largest first.
[[nodiscard]] std::vector<TableId> tables_behind(const Variant& variant, TableId table);

/// The outcome table and those behind it that have fewer pieces, where its captures lead. The others were needed to
/// build it, but add nothing to its answers.
[[nodiscard]] std::vector<TableId> tables_answering(const Variant& variant, Material material);

}  // namespace crownhead
