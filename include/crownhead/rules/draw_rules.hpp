#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crownhead/rules/variant.hpp"

// The counts that end a real game, as data. docs/draw-rules.md gives each one's source.

namespace crownhead {

/// Stands for the plies of a count that does not run.
inline constexpr int no_count = 255;
inline constexpr int max_count = 250;
inline constexpr int max_king_limit = 5;

struct NumberRange {
  int least = 0;
  int most = max_squares;

  [[nodiscard]] constexpr bool contains(int number) const { return number >= least && number <= most; }
};

/// How many kings and men a side has, on a board of any size.
struct Headcount {
  int kings = 0;
  int men = 0;

  [[nodiscard]] static constexpr Headcount of(const Army& army) { return {army.kings.size(), army.men.size()}; }
  friend constexpr bool operator==(Headcount, Headcount) = default;
};

struct SidePattern {
  NumberRange kings;
  NumberRange men;
  NumberRange pieces;

  [[nodiscard]] constexpr bool matches(Headcount side) const {
    return kings.contains(side.kings) && men.contains(side.men) && pieces.contains(side.kings + side.men);
  }
};

/// When a position shortens its ending's count. The values are part of the tables' fingerprint: only append.
enum class Cap : std::uint8_t {
  never,
  weak_holds_diagonal,  ///< the weak side stands on the long diagonal, and the strong side does not
  strong_on_diagonal,
  weak_to_move,
};

/// Materials that have counts of their own, whichever colour is the strong side.
struct Ending {
  SidePattern strong;
  SidePattern weak;
  NumberRange pieces;  ///< of both sides
  int plies = no_count;
  /// The count runs on into another material of the same group. With 0 it starts afresh at every change of material.
  int group = 0;
  Cap cap = Cap::never;
  int capped_at = 0;
  std::optional<int> quiet;  ///< in place of the usual quiet count
  /// If set, a capped position has this limit in place of `plies`, on the same count of plies used, and a crowning that
  /// leads to one does not start the count afresh. The cap then only uses up plies: it leaves capped_at of this limit.
  int capped_limit = no_count;
};

/// The counts of one material, with one side to move.
struct Limits {
  int quiet = no_count;  ///< no_count also where the ending count always runs out first
  int ending = no_count;
  int group = 0;
  Cap cap = Cap::never;
  int capped_at = 0;
  bool weak_moves = false;
  int capped_limit = no_count;

  [[nodiscard]] bool is_ending() const { return ending != no_count; }
  [[nodiscard]] bool runs_on_into(const Limits& other_material) const {
    return group != 0 && group == other_material.group;
  }
  /// Whether a crowning that leads to a capped position of the other material leaves the count running.
  [[nodiscard]] bool crowns_on_into(const Limits& other_material) const {
    return capped_limit != no_count && other_material.capped_limit != no_count;
  }
  /// By how much a capped position's limit is the shorter.
  [[nodiscard]] int shortfall() const { return capped_limit == no_count ? 0 : ending - capped_limit; }
  [[nodiscard]] bool is_capped(bool mover_on_diagonal, bool waiter_on_diagonal) const;
  /// The most plies of the ending count that a position can have left, given who stands on the long diagonal.
  [[nodiscard]] int most_left(bool mover_on_diagonal, bool waiter_on_diagonal) const {
    return is_capped(mover_on_diagonal, waiter_on_diagonal) ? capped_at : ending;
  }
};

/// By default there is no rule, and a game may last for ever.
struct DrawRules {
  std::string name = "none";  ///< what to give --draw-rules
  int quiet = no_count;       ///< plies with no capture and no move of a man
  int king_limit = 0;         ///< quiet moves running that one king may make while its side has a man; 0 for any number
  std::vector<Ending> endings;  ///< the first that matches counts

  /// Every probe asks, and a view is compared without a call to the library.
  [[nodiscard]] bool any() const { return std::string_view(name) != "none"; }
  /// Whether the king limit can bar a move here or later. If not, these rules only ever turn a result into a draw.
  [[nodiscard]] bool limit_kings_in(const Position& position) const {
    return king_limit > 0 && !(position.white.men | position.black.men).empty();
  }
  /// No count that starts later in a game is shorter.
  [[nodiscard]] int shortest_count() const;

  [[nodiscard]] Limits limits(Headcount mover, Headcount waiter) const;
  [[nodiscard]] Limits limits(const Position& position) const {
    return limits(Headcount::of(position.mover()), Headcount::of(position.waiter()));
  }
};

/// The set "official" or "lidraughts" of a built-in variant; nothing if no counts are known for it.
[[nodiscard]] std::optional<DrawRules> built_in_draw_rules(const Variant& variant, std::string_view set);

/// The counts that the variant's rule file states, or else its built-in official ones; nothing if none are known.
[[nodiscard]] std::optional<DrawRules> official_draw_rules(const Variant& variant);

/// Throws InvalidVariant for counts beyond the limits, and for rules that do not go together.
void require_playable(const Variant& variant, const DrawRules& rules);

/// Empty unless the board is checkered.
[[nodiscard]] SquareSet long_diagonal(const Board& board);

}  // namespace crownhead
