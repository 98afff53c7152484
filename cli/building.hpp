#pragma once

#include <functional>

#include "cli/command.hpp"
#include "crownhead/analysis/on_demand.hpp"

namespace crownhead::cli {

/// Shows a build's progress on standard error: in place on a terminal, else a line now and then.
[[nodiscard]] std::function<void(const Progress&)> progress_printer();

/// "41 tables, 6,408,836 positions"
[[nodiscard]] std::string size_text(const Plan& plan);

/// What --pieces and the MATERIAL arguments ask for together.
[[nodiscard]] std::vector<Material> chosen_materials(const Variant& variant, std::optional<std::int64_t> pieces,
                                                     std::optional<std::int64_t> per_side,
                                                     const std::vector<std::string>& names);

/// Builds small tables unasked, and says so; or never, if `allowed` is false.
[[nodiscard]] OnDemandOptions on_demand_options(const Common& common, bool allowed = true);

}  // namespace crownhead::cli
