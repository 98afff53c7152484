#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crownhead/rules/variant.hpp"

namespace crownhead {

/// The built-in variants, English first.
[[nodiscard]] std::vector<std::string> variant_names();

/// Those, then each one's losing game, named by adding "-losing", and then its "-breakthrough", which the first king
/// wins.
[[nodiscard]] std::vector<std::string> all_game_names();

/// A built-in variant by its name or a common alias, in any case. Throws InvalidVariant, listing the names.
[[nodiscard]] Variant variant_named(std::string_view name);

/// The variant that a PDN GameType number stands for.
[[nodiscard]] std::optional<Variant> variant_of_game_type(int game_type);

}  // namespace crownhead
