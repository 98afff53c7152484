#pragma once

#include "crownhead/indexing/table_id.hpp"

namespace crownhead {

/// The expected size of a pair's one or two files, in the standard form.
[[nodiscard]] double disk_bytes(const Variant& variant, TableId pair);

}  // namespace crownhead
