#pragma once

#include <string>

#include "cli/command.hpp"
#include "cli/json.hpp"
#include "crownhead/analysis/on_demand.hpp"

namespace crownhead::cli {

/// "White wins in 87 plies (dtc 12)"
[[nodiscard]] std::string verdict_text(const Position& position, const Value& value);

/// "win", or else "at least a draw", "at most a draw" or "undecided"
[[nodiscard]] std::string_view proof_word(Proof proof);

/// "19-15 win 87, 23-18 draw"
[[nodiscard]] std::string moves_in_a_row(const Variant& variant, const Position& position,
                                         std::span<const AnsweredMove> moves);

/// A table of the moves, or a sentence if there are none.
void print_moves(const Referee& referee, const GameState& state, std::span<const AnsweredMove> moves, bool by_search);

/// The sentence that names the rules in force, and says what they change.
void print_rules(const DrawRules& rules, std::optional<Outcome> without_rules, std::optional<DrawRule> rule,
                 std::optional<Plies> plies_to_spare);

/// For people: the board, the verdict, the moves and the line. The answer has a value.
void print_answer(const Referee& referee, const SolvedAnswer& solved);

/// Tells people who have chosen no rules when the official ones may change a bare position's value.
class RuleNotes {
 public:
  /// It gives one note at most if `once`, and then gives up early, so that a long run is not slowed down.
  RuleNotes(const Common& common, const Tablebase& tablebase, bool once);

  /// `rules` are those that the value is under.
  [[nodiscard]] std::optional<std::string> note_on(const DrawRules& rules, const Position& position, Outcome wdl);

 private:
  std::optional<Tablebase> official_;
  bool once_;
  int tries_left_ = 1000;
};

}  // namespace crownhead::cli
