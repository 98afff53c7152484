#pragma once

#include <memory>
#include <optional>
#include <span>

#include "crownhead/probe/best_play.hpp"
#include "search/budget.hpp"

namespace crownhead::searching {

class LearnedEvaluation;

/// The search's view of a tablebase that may lack any table, or be absent altogether.
class Tables {
 public:
  explicit Tables(std::optional<Tablebase> tablebase);

  [[nodiscard]] const std::optional<Tablebase>& tablebase() const { return tablebase_; }
  /// Lists the tables again if the tablebase has been refreshed. Returns whether there are more than before.
  bool update();
  /// The most pieces in any wdl table; 0 without tables.
  [[nodiscard]] int pieces() const { return pieces_; }
  /// What has been learned of the positions beyond them; null if the folder has nothing.
  [[nodiscard]] const LearnedEvaluation* learned() const { return learned_.get(); }

  /// What is certain under the draw rules.
  [[nodiscard]] Proof bounds(const GameState& state, SearchBudget& budget) const {
    return state.position.piece_count() <= pieces_ ? probed_bounds(state, budget) : Proof{};
  }
  /// The outcome to play for, given the bounds(): where the draw rules leave it open, that of the plain table.
  [[nodiscard]] std::optional<Outcome> likely(const Position& position, Proof bounds) const;

  /// Without draw rules, for a position whose outcome the tables have given.
  [[nodiscard]] std::optional<Plies> plain_dtw(const Position& position) const;
  /// The same, if no draw rule can step in before that end.
  [[nodiscard]] std::optional<Plies> dtw(const GameState& state) const;

  struct Step {
    Move move;
    std::optional<Plies> dtw;  ///< under the draw rules, the move included
  };
  /// The best of these moves, if the game is won or lost and a distance ranks them. Where the distances under the draw
  /// rules are missing, the plain ones do.
  [[nodiscard]] std::optional<Step> by_distance(const GameState& state, std::span<const Move> moves) const;

 private:
  [[nodiscard]] Proof probed_bounds(const GameState& state, SearchBudget& budget) const;

  std::optional<Tablebase> tablebase_;
  std::shared_ptr<const LearnedEvaluation> learned_;
  bool has_rules_;
  std::optional<std::uint32_t> revision_;  ///< of the tablebase, when it was listed
  std::size_t files_ = 0;
  int pieces_ = 0;
  int dtw_pieces_ = 0;
  int distance_pieces_ = 0;
};

}  // namespace crownhead::searching
