#pragma once

#include "crownhead/analysis/count_by.hpp"
#include "crownhead/notation/svg_diagram.hpp"

namespace crownhead {

/// Gives a diagram of an empty board the results of an ending by the square of such pieces, and a caption. It takes the
/// positions with White to move and no capture at hand. Throws InvalidInput if the ending has no such piece, and as
/// count_by() does.
void add_heat_map(DiagramOptions& diagram, const Tablebase& tablebase, Material material, const Placement& pieces,
                  const FindOptions& options = {});

}  // namespace crownhead
