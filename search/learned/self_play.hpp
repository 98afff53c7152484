#pragma once

#include <optional>
#include <vector>

#include "crownhead/probe/tablebase.hpp"
#include "search/learned/learned_evaluation.hpp"

namespace crownhead::searching {

/// A position, and a better guess at it than the evaluation's own.
struct Example {
  Position position;
  Prospects prospects;
};

/// Plays short games towards the tables, as a proof would: one side seeks the win that is cheapest to prove, and the
/// other the cheapest draw. Each position then gets what its moves and the rest of the game add up to. So what the
/// tables know spreads outwards, to ever more pieces.
class SelfPlay {
 public:
  /// The tables are plain ones, of up to so many pieces. Half of the games begin at the `focus`, if there is one.
  SelfPlay(const LearnedEvaluation& evaluation, const Tablebase& tables, int table_pieces,
           const std::optional<Position>& focus, std::uint64_t seed);

  /// Adds those of one game, which may be none. Throws CorruptTable or StorageError.
  void play_game(std::vector<Example>& examples);

 private:
  /// A position as it is seen without a search.
  struct Glance {
    Prospects prospects;
    bool is_final = false;
  };
  struct Turn {
    Position position;
    std::size_t first_reply;  ///< where those of its moves begin
    std::size_t moves;
    std::size_t played;
    bool is_forced;  ///< to capture
  };

  [[nodiscard]] float chance() { return noise(dice_++); }
  [[nodiscard]] int below(int limit) { return static_cast<int>(chance() * static_cast<float>(limit)); }
  [[nodiscard]] Position scattered();
  [[nodiscard]] Position opening(Position position);
  [[nodiscard]] Glance glance(const Position& position, int captures_left);
  /// Returns the position after the move, unless the game has come to an end or to a table.
  std::optional<Position> take_turn(const Position& position, bool attacks);

  const LearnedEvaluation& evaluation_;
  const Variant& variant_;
  const Tablebase& tables_;
  int table_pieces_;
  const CaptureTest& can_capture_;
  std::optional<Position> focus_;
  std::uint64_t dice_;
  bool is_focused_ = false;  ///< the game in hand
  std::vector<Turn> turns_;
  std::vector<Prospects> replies_;
};

}  // namespace crownhead::searching
