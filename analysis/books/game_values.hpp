#pragma once

#include <map>
#include <set>
#include <vector>

#include "crownhead/oracle/oracle.hpp"

namespace crownhead {

/// What the tables and the searches so far tell of one game's positions, under an oracle's draw rules.
class GameValues {
 public:
  /// Under draw rules, `plain` has the same game's values without them. A draw there is a draw here, and a win at
  /// least that, unless a king limit can bar a move.
  GameValues(Oracle& oracle, GameValues* plain) : oracle_(oracle), plain_(plain) {}

  /// Searches, unless that is needless or hopeless. Says whether the state has a value now.
  bool search(const GameState& state);

  /// These build small tables, and search nothing.
  [[nodiscard]] Proof proof_of(const GameState& state);
  [[nodiscard]] ValueSource source_of(const GameState& state) const;
  [[nodiscard]] Answer answer_for(const GameState& state);
  /// Nothing without draw rules.
  [[nodiscard]] std::optional<Outcome> wdl_without_rules(const GameState& state);
  /// What makes the state's value differ from that without draw rules, if both are known and differ.
  [[nodiscard]] std::optional<DrawRule> deciding_rule(const GameState& state);

  /// What is known of each move, best first; empty if nothing is. `with_rivals` first searches each of them briefly.
  [[nodiscard]] std::vector<ProvedMove> moves_of(const GameState& state, bool with_rivals);

  /// As far as what is known of `moves`, and of the positions beyond them, tells. `written` names the squares.
  [[nodiscard]] std::vector<Reason> reasons_for(const GameState& state, const Move& move,
                                                std::span<const ProvedMove> moves, const Variant& written) const;

  /// The tables that know most of where winning moves lead from here.
  [[nodiscard]] const Tablebase& widest_tables(const GameState& state) const {
    return is_bounded_by_plain(state) ? oracle_.tablebase().plain() : oracle_.tablebase();
  }

  /// What would give the state a value, in words.
  [[nodiscard]] std::string way_to_decide(const GameState& state) const;

 private:
  [[nodiscard]] bool is_bounded_by_plain(const GameState& state) const {
    return plain_ != nullptr && !oracle_.referee().rules().limit_kings_in(state.position);
  }
  [[nodiscard]] Proof recalled(const GameState& state) const;
  [[nodiscard]] Proof searched_proof(const GameState& state) const;
  [[nodiscard]] std::vector<ProvedMove> stored_moves(const GameState& state) const;

  Oracle& oracle_;
  GameValues* plain_;
  std::map<GameState, ProofResult> searched_;
  std::set<GameState> rivals_searched_;
};

}  // namespace crownhead
