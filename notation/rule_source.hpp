#pragma once

#include <filesystem>

#include "crownhead/rules/variant.hpp"

// The choice between built-in rules and a rule file needs no TOML reader. This does, so the prober's own build
// has another in its place.

namespace crownhead {

[[nodiscard]] Variant variant_in_rule_file(const std::filesystem::path& path);

}  // namespace crownhead
