#pragma once

#include "verify/army_steps.hpp"
#include "verify/rows/row_captures.hpp"
#include "verify/rows/table_rows.hpp"

namespace crownhead::checking {

/// What White's moves make of its positions against one strip of Black's armies. For one thread.
class RowPlay {
 public:
  struct Due {
    RowOutcomes outcomes;
    Cells wins_by_waiting;  ///< the wins whose winning steps could all be taken back
  };

  /// `depth` is for TableRows. If only losses are wanted of the tables that steps lead to, only its wins are right.
  RowPlay(TableRows& tables, const BlackStrip& columns, int depth = 0, Wanted after_steps = Wanted::all)
      : tables_(tables), columns_(columns), depth_(depth), after_steps_(after_steps) {}

  /// For positions in which White must capture.
  [[nodiscard]] RowOutcomes forced(const Army& white, const Cells& positions);
  /// For the others.
  [[nodiscard]] Due unforced(const Army& white, std::span<const ArmyStep> steps, const Cells& positions);

 private:
  /// Where the moves so far give White a move at all, a move that does not lose, and a move that wins.
  struct Best {
    Cells moves;
    Cells holds;
    Cells wins;

    void win(const Cells& cells) {
      holds |= cells;
      wins |= cells;
    }
  };

  struct Recent {
    std::uint64_t key = 0;
    std::shared_ptr<const Replies> replies;
  };

  [[nodiscard]] RowOutcomes outcomes_of(const Best& best, const Cells& positions) const;
  void play_captures(const Army& white, const Cells& positions, Best& best);
  void play_capture(const RowCapture& capture, Best& best);
  void play_step(const Army& white, const ArmyStep& step, const Cells& positions, Best& best);

  /// The table in which Black is to move.
  [[nodiscard]] const BlockReader& table_of(Force black, Force white);
  /// Good until the next call.
  [[nodiscard]] const Replies& replies_at(const BlockReader& table, TableCell cell, Wanted wanted);

  TableRows& tables_;
  const BlackStrip& columns_;
  int depth_;
  Wanted after_steps_;
  std::vector<RowCapture> captures_;
  std::vector<std::pair<Material, const BlockReader*>> open_;
  std::array<Recent, 512> recent_;
  std::vector<ArmyIndex> places_without_;  ///< by square and column: one more than the army's place without that piece
};

}  // namespace crownhead::checking
