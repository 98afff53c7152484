#pragma once

#include "generator/kernels/kernels.hpp"
#include "generator/ruled/run_moves.hpp"
#include "indexing/run_states.hpp"

namespace crownhead {

/// One side's rows of a crossing, in one state of the counts. Scores are the plain solver's two bits.
struct Layer {
  Layer(Workspace& workspace, IndexRange rows, IndexRange columns, int strip)
      : result(workspace, rows, columns, chunk_bytes(Scale::outcomes)),
        changed(workspace, rows, columns, sizeof(std::uint64_t)),
        changes(rows.size() / 64 * (columns.size() / strip)),
        sheet(workspace, rows, columns, chunk_bytes(Scale::outcomes)) {}

  Grid result;   ///< this side's positions, as the opponent values them
  Grid changed;  ///< a bit a cell, for the rows named in `changes`
  std::vector<Changes> changes;
  Sheet sheet;  ///< the positions that this side's steps lead to
};

/// Which steps of men within the tile a sweep plays. The others are in its base.
enum class InnerSteps : std::uint8_t { none, sideways, all };

/// One ply of one side, in every run that its kings can have.
struct Sweep {
  const Axis& axis;
  const Axis::Tile& tile;
  const KingMoves& king_moves;
  const RunMoves* run_moves;  ///< null without runs
  const ManMoves& man_moves;
  const ColumnMasks& masks;
  int square_count;
  bool flying;
  RunStates runs;
  InnerSteps inner;
  const Grid& base;
  const Grid& open;
  const Grid& watched;           ///< the cells that may change
  std::span<const Layer> after;  ///< whose sheets are read, by the mover's run
  std::span<Layer> layers;       ///< whose results are written, likewise
};

/// Sweeps the nth strip of columns. Draws become wins and losses; nothing else changes.
void sweep_strip(const Sweep& sweep, std::size_t nth, int strip, InstructionSet instructions);

}  // namespace crownhead
