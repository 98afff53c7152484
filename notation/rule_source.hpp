#pragma once

#include <filesystem>
#include <optional>

#include "crownhead/rules/draw_rules.hpp"

// The choice between built-in rules and a rule file needs no TOML reader. These two do, so the prober's own build
// has others in their place.

namespace crownhead {

[[nodiscard]] Variant variant_in_rule_file(const std::filesystem::path& path);

/// Those that the variant's own rule file states, if any.
[[nodiscard]] std::optional<DrawRules> draw_rules_in_rule_file(const Variant& variant);

}  // namespace crownhead
