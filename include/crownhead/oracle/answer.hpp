#pragma once

#include <exception>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crownhead/oracle/reason.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/search/prover.hpp"

namespace crownhead {

/// What is wanted of a position besides its value.
struct Question {
  bool moves = false;
  bool line = false;
  bool dtw = false;  ///< a win or a loss must have this distance's table
  bool dtc = false;  ///< likewise
};

/// Where a value comes from. Both are certain.
enum class ValueSource : std::uint8_t { table, search };

[[nodiscard]] constexpr std::string_view name_of(ValueSource source) {
  return source == ValueSource::table ? "table" : "search";
}

/// What is known of a position for the side to move, or of a move for the player who makes it.
struct Rating {
  Proof proof;
  std::optional<Value> value;          ///< if the proof decides it
  std::optional<Value> without_rules;  ///< only under draw rules, and often where there is no value under them

  [[nodiscard]] static Rating of(const Value& value);
  [[nodiscard]] static Rating of(Proof proof);
};

struct AnsweredMove : Rating {
  Move move;
  GameState after;
  bool only_move = false;                      ///< there is a choice, and every other move is certainly worse
  std::optional<std::vector<Reason>> reasons;  ///< once a Reasoner has looked for them
};

/// Why a part of a question has no answer, and what would give one.
struct Obstacle {
  std::string text;
  std::optional<TableId> table;  ///< the first that was found missing, if any could have served
  std::string command;           ///< builds what is missing, if that has been planned and can be done here
  std::exception_ptr fault;      ///< a MissingTable or a LimitExceeded

  /// Call it in the handler that has caught the fault.
  [[nodiscard]] static Obstacle caught(const Error& fault);
};

struct Answer : Rating {
  GameState state;
  std::optional<ValueSource> source;  ///< of the value
  std::optional<DrawRule> rule;       ///< what makes the value differ from that without draw rules
  std::optional<Move> proved_by;      ///< the move that a search's win or draw rests on
  /// If they were asked for: best first, whatever is known of them.
  std::optional<std::vector<AnsweredMove>> moves;
  std::optional<Line> line;
  /// Nothing if all that was asked is here. The moves of a position that a search has decided need not all be.
  std::optional<Obstacle> obstacle;
};

/// The answer from the tables alone. Throws MissingTable for anything asked that the folder cannot tell, and otherwise
/// as Tablebase::probe does.
[[nodiscard]] Answer look_up(const Tablebase& tablebase, const GameState& state, Question question = {});

/// Whether there is a choice, and the first of these moves, which are best first, is certainly better than the rest.
[[nodiscard]] bool first_is_only_move(std::span<const ProvedMove> moves);

/// A search's moves, which are best first, as an answer has them.
[[nodiscard]] std::vector<AnsweredMove> answered_moves(const Referee& referee, const GameState& state,
                                                       std::span<const ProvedMove> moves);

/// What has changed a value, as far as that can be told without tables.
[[nodiscard]] DrawRule evident_rule(const DrawRules& rules);

/// "without draw rules" or "under the official draw rules"
[[nodiscard]] std::string rules_text(const DrawRules& rules);

/// For people who get a bare position's value without having chosen any rules: that the tablebase's, which are the
/// official ones, change it or may. Nothing if they do not.
[[nodiscard]] std::optional<std::string> draw_rule_note(const Tablebase& official, const Position& position,
                                                        Outcome wdl);

}  // namespace crownhead
