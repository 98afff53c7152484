#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace crownhead {

/// The result under best play, ordered from worst to best. Endless play is a draw.
enum class Outcome : std::int8_t { loss = -1, draw = 0, win = 1 };

/// The same result as the other player sees it.
[[nodiscard]] constexpr Outcome reversed(Outcome outcome) { return static_cast<Outcome>(-static_cast<int>(outcome)); }

[[nodiscard]] constexpr std::string_view name_of(Outcome outcome) {
  return outcome == Outcome::win ? "win" : outcome == Outcome::draw ? "draw" : "loss";
}

/// Half-moves. A type of its own, so that it cannot be passed where whole moves or an index are meant.
struct Plies {
  std::uint16_t count;

  [[nodiscard]] constexpr Plies next() const { return {static_cast<std::uint16_t>(count + 1)}; }
  friend constexpr auto operator<=>(Plies, Plies) = default;
};

/// What a table holds. The winner shortens a distance and the loser lengthens it.
enum class Metric : std::uint8_t {
  wdl,  ///< win, draw or loss
  dtw,  ///< plies until the side to move has no move
  dtc,  ///< plies up to and including the next capture or advance of a man, or to the end of the game
};

[[nodiscard]] constexpr std::string_view name_of(Metric metric) {
  return metric == Metric::wdl ? "wdl" : metric == Metric::dtw ? "dtw" : "dtc";
}

/// All that is known of a position or a move. A distance is empty for a draw, and without its table.
struct Value {
  Outcome wdl = Outcome::draw;
  /// Under draw rules it is known only where the quickest win ends before any count can.
  std::optional<Plies> dtw;
  /// Empty under an ending count. Under a quiet count, a man's sideways step ends it too.
  std::optional<Plies> dtc;

  // These are set only under draw rules.
  std::optional<Outcome> wdl_without_rules;
  std::optional<Plies> dtw_without_rules;
  /// How many more plies of every running count could be gone, with the result the same.
  /// Empty for a draw, where no count runs, and without the dtc table.
  std::optional<Plies> plies_to_spare;

  friend constexpr bool operator==(const Value&, const Value&) = default;
};

}  // namespace crownhead
