#pragma once

#include "compression/block_reader.hpp"
#include "compression/ruled_file.hpp"
#include "crownhead/probe/summary.hpp"
#include "generator/ruled/army_moves.hpp"
#include "generator/ruled/kept_tables.hpp"

namespace crownhead {

/// One table of a pair while it is solved under draw rules.
struct TableInProgress {
  TableInProgress(BuildContext& build, const DrawRules& rules, KeptTables& kept, Material of);

  Material material;
  Limits limits;
  RunPlanes planes;
  TableIndex index;
  std::shared_ptr<const Axis> crowned;
  ArmyMoves moves;
  const KeptTable& after_steps;     ///< the swapped table
  const KeptTable* after_crowning;  ///< null where no man can be crowned

  // A table whose files are there is solved only for the sake of others.
  std::optional<BlockReader> plain;
  std::optional<RuledFileWriter> outcomes;
  std::optional<RuledFileWriter> needs;

  std::mutex mutex;
  OutcomeCounts counts;
  Need most;
};

/// A table's part in a patch: its captures, at their worst and, where the entry matters, at their best.
struct RuledHalf {
  TableInProgress& table;
  const CaptureScores& captures;
  const CaptureScores* best_captures;
};

}  // namespace crownhead
