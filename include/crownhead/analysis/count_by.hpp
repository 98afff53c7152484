#pragma once

#include <string>
#include <variant>

#include "crownhead/analysis/find.hpp"

namespace crownhead {

/// What to count by: the square of such pieces, whose own `squares` play no part, or whether a condition holds.
using Grouping = std::variant<Placement, Filter>;

/// Reads pieces such as "BM", "W" or "K"; a placement such as "BK:long-diagonal", which means that one stands there; or
/// a condition as `find` has it without the dashes in front, such as "opposition" or "within=W:1-8".
/// Throws InvalidInput.
[[nodiscard]] Grouping parse_grouping(const Variant& variant, std::string_view text);

struct GroupCounts {
  std::string name;           ///< a square's, or "yes" or "no"
  Square square = no_square;  ///< if it is by squares
  OutcomeCounts counts;
};

/// count_positions(), group by group. A position counts once for each square that has such a piece, and a square that
/// never has one is left out. Throws as count_positions() does.
[[nodiscard]] std::vector<GroupCounts> count_by(const Tablebase& tablebase, Material material, const Filter& filter,
                                                const Grouping& by, const FindOptions& options = {});

}  // namespace crownhead
