#pragma once

#include <string>
#include <vector>

#include "crownhead/analysis/claim.hpp"
#include "crownhead/oracle/answer.hpp"

namespace crownhead {

enum class ClaimVerdict : std::uint8_t { confirmed, refuted, unknown };

[[nodiscard]] constexpr std::string_view name_of(ClaimVerdict verdict) {
  return verdict == ClaimVerdict::confirmed ? "confirmed" : verdict == ClaimVerdict::refuted ? "refuted" : "unknown";
}

struct Counterexample {
  Position position;
  Outcome wdl;  ///< the truth, for the side to move
  /// It ends with the refuting move: a move of the side to move, or its try and the reply. Empty if the game is over.
  std::vector<std::string> refutation;
  std::string fen;  ///< with its counts
};

struct Judgement {
  static constexpr std::size_t max_counterexamples = 3;

  ClaimVerdict verdict = ClaimVerdict::confirmed;
  std::string reason;  ///< what was found, in words; may be empty if that is just what was claimed
  std::vector<Counterexample> counterexamples;
  std::uint64_t positions = 0;        ///< in a set
  std::uint64_t against = 0;          ///< those of them that the claim does not fit, leaving out its stated exceptions
  std::vector<TableId> needs;         ///< if unknown: the tables that would settle it, apart from those behind them
  std::string command;                ///< builds those; empty if this machine cannot
  std::optional<ValueSource> source;  ///< `search` if the verdict rests on any proof; nothing if it is unknown
  Proof proof;           ///< of the position or the move that a claim gives a `wdl` to, as far as it was judged
  DrawRules draw_rules;  ///< in force
  /// Where it is unknown under draw rules: the verdict without them, if there is one.
  std::optional<ClaimVerdict> without_rules;
  /// If a claim about play is refuted by values: the states that show it, each with what is proved of it.
  std::vector<std::pair<GameState, Proof>> refuted_by;
  std::vector<std::filesystem::path> certificates;  ///< of those, if they were written
};

/// Shows why a position is not what was claimed. Throws as Tablebase::probe does.
[[nodiscard]] Counterexample counterexample_to(const Tablebase& tablebase, const GameState& state, Outcome claimed);

/// These judge under the tablebase's draw rules. They throw MissingTable, and otherwise as Tablebase::probe does. The
/// verdict is unknown only for a distance that those rules leave open.
[[nodiscard]] Judgement judge_play(const Tablebase& tablebase, const PlayClaim& claim);
[[nodiscard]] Judgement judge_set(const Tablebase& tablebase, const SetClaim& claim, int threads = 0);

}  // namespace crownhead
