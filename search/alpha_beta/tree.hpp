#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "search/alpha_beta/knowledge.hpp"
#include "search/alpha_beta/score.hpp"

namespace crownhead::searching {

/// A node's value for the side to move. The score depends on the window, the depth and the path; the proof on none.
struct Verdict {
  int score;
  Proof proof;
};

/// Fail-soft principal-variation search below one root.
///
/// Proofs start only from ended games and from tables. A repetition scores as a draw but proves nothing, since it
/// belongs to the path and not to the position; that is why a proof may be stored and used on any other path.
/// Under draw rules it is stored with the counts that were left. Where the tables leave the result open under the
/// rules, the score follows the plain table and the proof does not.
class Tree {
 public:
  Tree(Knowledge& knowledge, SearchBudget& budget, const GameState& root, std::span<const Position> history);

  /// Whether the tables cover the root, so that the search is for progress and not for the result.
  [[nodiscard]] bool inside_tables() const { return inside_tables_; }

  /// The value of a move at the root, for the side that makes it. Throws OutOfBudget.
  [[nodiscard]] Verdict search_move(const Move& move, int depth, int alpha, int beta);

  /// The play expected after the move last searched, if its score fell inside the window.
  [[nodiscard]] const std::vector<Move>& line() const { return lines_[1]; }

 private:
  struct Node {
    GameState state;
    int ply;
    int quiet_plies;  ///< since the last move that cannot be undone
    int depth;
    int alpha;
    int beta;
  };
  struct Candidate {
    int promise;
    std::size_t index;
  };

  [[nodiscard]] Verdict search(const Node& node);
  [[nodiscard]] Verdict search_child(const Node& node, const Move& move, int depth, int alpha, int beta);
  [[nodiscard]] Verdict search_late_move(const Node& node, const Move& move, int depth, int alpha, int reduction);
  [[nodiscard]] Verdict search_moves(const Node& node, const MoveList& moves, std::optional<Verdict> standing,
                                     Transposition known);

  [[nodiscard]] bool repeats(const Node& node, Key key, bool in_game) const;
  [[nodiscard]] std::optional<int> table_score(const Node& node, Outcome outcome, bool is_proved) const;
  [[nodiscard]] int guess(const Node& node, Proof likely) const;
  [[nodiscard]] std::span<Candidate> ordered(const Node& node, const MoveList& moves, bool captures_only, int first);
  [[nodiscard]] int& merit(Colour colour, const Move& move);

  const Game& game_;
  Transpositions& transpositions_;
  SearchBudget& budget_;
  GameState root_;
  bool inside_tables_;
  int past_plies_;         ///< how many of the keys in `path_` come before the root's
  std::vector<Key> path_;  ///< the game's positions, then those from the root down
  std::vector<int> merits_;
  std::array<std::vector<Move>, max_ply + 1> lines_;
  std::array<std::vector<Candidate>, max_ply> candidates_;
};

}  // namespace crownhead::searching
