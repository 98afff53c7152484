#pragma once

#include "generator/solver/build_context.hpp"

namespace crownhead {

/// Rewrites a solved pair of wdl tables in the compact form: one side to move is left to a search of one ply, and the
/// other is coded more tightly. Each file is replaced whole, and a probe is right at every stage.
/// The caller holds the pair's journal. `listener` is told the share that is done.
void compact_pair(BuildContext& build, Material pair, const std::function<void(double)>& listener);

}  // namespace crownhead
