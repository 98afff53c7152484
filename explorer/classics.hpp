#pragma once

#include <string>
#include <vector>

#include "crownhead/rules/variant.hpp"

namespace crownhead::explorer {

/// A named ending from the literature.
struct Classic {
  std::string name;
  std::string source;
  Position position;
  Outcome claimed;  ///< for the side to move, as its source has it
};

/// The bundled claims about one position each.
[[nodiscard]] std::vector<Classic> classics_of(const Variant& variant);

}  // namespace crownhead::explorer
