#pragma once

#include <optional>
#include <utility>

#include "rules/capture_test.hpp"
#include "search/evaluation.hpp"
#include "search/key.hpp"
#include "search/tables.hpp"

namespace crownhead::searching {

/// A variant under a set of draw rules, with all that tells a state's worth without a search.
struct Game {
  /// The tablebase, if there is one, has the referee's rules.
  Game(Referee given, std::optional<Tablebase> tablebase)
      : referee(std::move(given)),
        has_rules(referee.rules().any()),
        can_capture(variant()),
        evaluation(variant()),
        tables(std::move(tablebase)) {}
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game() = default;

  [[nodiscard]] const Variant& variant() const { return referee.variant(); }

  /// `of_position` is the key of the state's position.
  [[nodiscard]] Key key_of(const GameState& state, Key of_position) const {
    return has_rules ? of_position.with_counts_of(state) : of_position;
  }
  [[nodiscard]] Key key_of(const GameState& state) const { return key_of(state, Key::of(state.position)); }

  /// Those that the referee allows. Throws OutOfBudget.
  [[nodiscard]] MoveList moves(const GameState& state, const SearchBudget& budget) const {
    MoveList allowed =
        can_capture(state.position) ? budget.moves_of(variant(), state.position) : steps_in(variant(), state.position);
    if (has_rules) referee.keep_allowed(state, allowed);
    return allowed;
  }

  /// A quiet position's worth for the side to move, where no table tells its outcome. It is within max_guess_score.
  [[nodiscard]] int guess(const Position& position) const;

  /// Whether there are draw rules, and all that they can do from here on is to turn a result into a draw.
  [[nodiscard]] bool only_counts_in(const Position& position) const {
    return has_rules && !referee.rules().limit_kings_in(position);
  }

  Referee referee;
  bool has_rules;
  CaptureTest can_capture;
  Evaluation evaluation;
  Tables tables;
};

}  // namespace crownhead::searching
