#pragma once

#include "explorer/endpoints.hpp"

// The shape that the tablebase panel of lidraughts' analysis board asks for.

namespace crownhead::explorer {

/// Our name for a variant that lidraughts calls so.
[[nodiscard]] std::string variant_of_lidraughts(std::string_view key);

/// What has no table is null. Throws IllegalPosition.
[[nodiscard]] Json lidraughts_body(const Subject& subject);

}  // namespace crownhead::explorer
