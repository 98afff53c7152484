#pragma once

#include <toml++/toml.h>

#include "crownhead/rules/draw_rules.hpp"

namespace crownhead {

/// The [draw_rules] of a rule file, if it has any. Throws InvalidVariant.
[[nodiscard]] std::optional<DrawRules> read_draw_rules(const toml::table& file, const Variant& variant);

}  // namespace crownhead
