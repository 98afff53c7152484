#pragma once

#include "crownhead/platform/errors.hpp"

namespace crownhead {

/// A position that is written wrongly or cannot stand on the board.
struct IllegalPosition : InvalidInput {
  using InvalidInput::InvalidInput;
};

/// A move that is written wrongly, is not legal, or could mean more than one move.
struct IllegalMove : InvalidInput {
  using InvalidInput::InvalidInput;
};

/// An unknown variant, or rules that do not go together.
struct InvalidVariant : InvalidInput {
  using InvalidInput::InvalidInput;
};

}  // namespace crownhead
