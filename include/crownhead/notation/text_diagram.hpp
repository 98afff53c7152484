#pragma once

#include <string>

#include "crownhead/rules/variant.hpp"

namespace crownhead {

/// The board as lines of text with White at the bottom, beside a key to the squares' names.
/// Men are w and b, kings W and B. With `colour`, pieces carry terminal escape codes.
[[nodiscard]] std::string text_diagram(const Variant& variant, const Position& position, bool colour = false);

}  // namespace crownhead
