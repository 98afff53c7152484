#pragma once

#include "crownhead/generator/plan.hpp"

namespace crownhead {

/// All that is held at once while one patch of the pair is solved, in bytes.
[[nodiscard]] double least_workspace(const Variant& variant, TableId pair);

/// What must stay in memory besides, if no sheet is to be read twice: about two levels of the outer side's men.
[[nodiscard]] double band_of_sheets(const Variant& variant, TableId pair);

/// What waits in memory for later jobs at the peak, if there is room for all of it.
[[nodiscard]] double kept_for_later_jobs(const Plan& plan);

}  // namespace crownhead
