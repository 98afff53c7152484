#pragma once

#include <mutex>

#include "generator/solver/build_context.hpp"
#include "generator/storage/journal.hpp"
#include "indexing/block_grid.hpp"

namespace crownhead {

/// Smaller crossings are not worth sharing out: the wavefront has others for the idle threads.
inline constexpr std::uint64_t min_parallel_cells = 1 << 21;

/// One side's half of a patch: its panel of armies to move, against the opponent's panel.
struct PatchHalf {
  const Axis& axis;
  const Axis* crowned;
  const Panel& panel;
  const KingMoves& king_moves;
  const ManMoves& man_moves;
  const CaptureScores& capture_scores;
  const Sheet& after;
  BlockGrid blocks;
  Form form;
  Journal& journal;
  PatchOutput& output;  ///< its blocks are in reading order
  std::mutex& tally_mutex;
};

/// Solves one tile against one tile, for both sides to move, and compresses the result.
/// The crossings that men's advances lead to must be solved. In a table of equal forces both may be the same tile and
/// half.
void solve_crossing(BuildContext& build, const Kernels& kernels, Scale scale, const PatchHalf& first,
                    const Axis::Tile& first_tile, const PatchHalf& second, const Axis::Tile& second_tile);

}  // namespace crownhead
