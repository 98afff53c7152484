#pragma once

#include <span>

#include "notation/pdn_scanner.hpp"

namespace crownhead {

/// Case is free.
[[nodiscard]] bool same_tag_name(std::string_view a, std::string_view b);

/// A problem may be tags alone, so that only a repeated tag shows that another has begun. Says which of the tags so far
/// is then the other's first: their number if that is `next`, and nothing if `next` belongs to the same game.
[[nodiscard]] std::optional<std::size_t> first_tag_of_next_game(std::span<const PdnToken> tags, const PdnToken& next);

}  // namespace crownhead
