#pragma once

#include "crownhead/generator/plan.hpp"

namespace crownhead {

/// The sizes of smaller tables say little about larger ones: they are mostly headers.
inline constexpr int least_telling_pieces = 4;

/// The expected size of a pair's one or two files in the standard form, going by the smaller pairs that are known.
[[nodiscard]] double disk_bytes(const Variant& variant, const PairSizes& known, TableId pair);

}  // namespace crownhead
