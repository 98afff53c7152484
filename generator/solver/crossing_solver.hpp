#pragma once

#include <mutex>

#include "generator/solver/solved_tables.hpp"

namespace crownhead {

/// Smaller crossings are not worth sharing out: their patch has others for the idle threads.
inline constexpr std::uint64_t min_parallel_cells = 1 << 21;

/// One side's half of a patch: its panel of armies to move, against the opponent's panel.
struct PatchHalf {
  SolvedTables& solved;
  const SolvedTables::Captures& captures;
  const Axis& axis;
  const Panel& panel;
  const KingMoves& king_moves;
  ManMoves man_moves;
  ExitSheets exits;
  const SheetKeeper& keeper;  ///< of the table that its steps lead to
  BlockGrid blocks;
  Form form;
  BlockNotes* notes;  ///< may be null
  Journal& journal;
  PatchOutput& output;
  std::optional<CaptureScores> capture_scores;  ///< none if its crossings are streamed
  mutable std::mutex output_mutex;

  /// Counts and compresses the results of a part, and adds them to the journal and the output.
  void write_blocks(const CrossingHalf& half, StripPart part, int turns) const;
};

/// A tile of one half against a tile of the other. In a table of equal forces both may be the same tile and half.
struct Crossing {
  const PatchHalf& first;
  const Axis::Tile& first_tile;
  const PatchHalf& second;
  const Axis::Tile& second_tile;

  [[nodiscard]] bool mirrors_itself() const { return &first == &second && &first_tile == &second_tile; }
};

/// Solves a crossing for both sides to move, keeps its sheets, and writes its blocks.
/// The crossings that men's advances lead to must be solved.
void solve_crossing(BuildContext& build, const Crossing& crossing);

/// The same for a crossing that does not fit the memory. It holds fewer bits a cell, and what still does not fit goes
/// through the scratch disk in every sweep. `listener` is told a guess at the share that is done.
void stream_crossing(BuildContext& build, const Crossing& crossing, const std::function<void(double)>& listener);

/// Takes turns until nothing changes. `other` is null where the crossing mirrors itself. Returns the number of turns
/// that two sides take for that. No win or loss in the crossing needs more plies to leave it.
template <class Side>
int settle(Side& one, Side* other) {
  Side* moved = &one;
  Side* to_move = other != nullptr ? other : &one;
  int turns = other != nullptr ? 0 : 1;
  for (; moved->hand_over(*to_move); std::swap(moved, to_move), ++turns) to_move->sweep(*moved);
  return turns;
}

}  // namespace crownhead
