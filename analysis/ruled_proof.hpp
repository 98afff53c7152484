#pragma once

#include "analysis/ruled_answer.hpp"
#include "analysis/valuer.hpp"

namespace crownhead {

/// All for the side to move.
struct RuledProof {
  Proof proof;
  Proof without_rules;
  std::optional<Move> move;  ///< that is sure of `proof.at_least`, unless that is a loss
};

/// What a search proves under draw rules, of a position that the plain tables lack.
///
/// A count only ever turns a result into a draw. So a draw or a bound of the plain game holds, and a win holds if its
/// proof can be played within the counts. A king limit changes the moves, and under one nothing is proved.
[[nodiscard]] RuledProof prove_under_rules(Valuer& valuer, const RuledTablebase& tablebase, RuledOnDemand& builder,
                                           const GameState& state);

/// As Valuer::answer, under draw rules. A search gives the value alone, so it answers nothing that asks for more.
[[nodiscard]] Answer answer_under_rules(Valuer& valuer, const RuledTablebase& tablebase, RuledOnDemand& builder,
                                        const GameState& state, Asked asked, Proof& bounds);

}  // namespace crownhead
