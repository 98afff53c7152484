#pragma once

#include <array>
#include <compare>
#include <optional>

#include "crownhead/rules/draw_rules.hpp"
#include "crownhead/rules/move.hpp"

namespace crownhead {

/// The quiet moves that one king has made in a row, and where it stands now.
struct KingRun {
  Square king = no_square;
  int moves = 0;

  friend constexpr auto operator<=>(KingRun, KingRun) = default;
};

/// What a FEN tells of the moves before its position.
struct UsedCounts {
  int quiet = 0;
  std::optional<int> ending;      ///< against the material's limit; if empty, as many as `quiet`
  std::array<KingRun, 2> runs{};  ///< by colour
};

/// A position with all that the draw rules remember. Make one with Referee::start().
struct GameState {
  Position position;
  int quiet_left = no_count;
  int ending_left = no_count;
  std::array<KingRun, 2> runs{};  ///< by colour

  [[nodiscard]] const KingRun& run(Colour colour) const { return runs[static_cast<int>(colour)]; }
  [[nodiscard]] KingRun& run(Colour colour) { return runs[static_cast<int>(colour)]; }
  /// Of the count that runs out first; no_count if none runs.
  [[nodiscard]] int plies_left() const { return std::min(quiet_left, ending_left); }
  friend constexpr std::strong_ordering operator<=>(const GameState&, const GameState&) = default;
};

enum class DrawRule : std::uint8_t {
  quiet_count,
  ending_count,
  king_limit,
  unnamed,  ///< one of them, but the tables at hand do not tell which
};

[[nodiscard]] constexpr std::string_view name_of(DrawRule rule) {
  constexpr std::array<std::string_view, 4> names{"quiet count", "ending count", "king limit", "draw rules"};
  return names[static_cast<int>(rule)];
}

/// Plays a game under a set of draw rules, which may be none. Immutable, so one may be shared between threads.
class Referee {
 public:
  /// Throws as require_playable() does.
  explicit Referee(Variant variant, DrawRules rules = {});

  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] const DrawRules& rules() const { return rules_; }

  /// Counts that the rules do not have are ignored. Throws IllegalPosition for those that no game can come to.
  [[nodiscard]] GameState start(const Position& position, const UsedCounts& used = {}) const;
  /// The reverse: the least that start() must be told.
  [[nodiscard]] UsedCounts used(const GameState& state) const;

  /// The legal moves, less those that the king limit bars. None once the game is over, by a count too.
  [[nodiscard]] MoveList moves(const GameState& state) const;
  /// The same, picked from all the position's legal moves.
  void keep_allowed(const GameState& state, MoveList& legal) const;
  [[nodiscard]] bool bars(const GameState& state, const Move& move) const;
  [[nodiscard]] GameState after(const GameState& state, const Move& move) const {
    return has_rules_ ? counted_after(state, move) : GameState{play(state.position, move)};
  }

  /// The result for the side to move in a state that has no moves().
  [[nodiscard]] Outcome final_outcome(const GameState& state) const {
    return drawn_by(state) ? Outcome::draw : variant_.outcome_without_moves();
  }

  /// A game that ends within so many plies does so before any count, whatever the moves.
  [[nodiscard]] int safe_plies(const GameState& state) const;
  /// The most plies that the ending count can last before a capture or a crowning, whatever the moves.
  [[nodiscard]] int longest_ending(const GameState& state) const;

  /// The count that has run out, if one has and the side to move still has a move.
  [[nodiscard]] std::optional<DrawRule> drawn_by(const GameState& state) const;

 private:
  [[nodiscard]] GameState counted_after(const GameState& state, const Move& move) const;
  [[nodiscard]] int most_left(const Position& position, const Limits& limits) const;
  [[nodiscard]] bool is_capped(const Position& position, const Limits& limits) const;
  [[nodiscard]] int ending_limit(const Position& position, const Limits& limits) const;
  [[nodiscard]] int ending_after(const GameState& state, const Move& move, const Position& next,
                                 const Limits& limits) const;
  [[nodiscard]] KingRun checked_run(const Army& army, KingRun run) const;

  Variant variant_;
  DrawRules rules_;
  bool has_rules_;
  int shortest_count_;
  SquareSet diagonal_;
};

/// The number of lines of play of so many plies that the referee allows.
[[nodiscard]] std::uint64_t perft(const Referee& referee, const GameState& state, int depth);

}  // namespace crownhead
