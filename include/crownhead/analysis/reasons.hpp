#pragma once

#include <functional>

#include "crownhead/analysis/solution.hpp"
#include "crownhead/oracle/oracle.hpp"

namespace crownhead {

/// Finds the reasons for moves. It builds and proves nothing: what is not known already gives no reason.
class Reasoner {
 public:
  /// What is certain of a state, for the side to move.
  using Knowledge = std::function<Proof(const GameState&)>;

  /// `written` names the squares. It and the tablebase must outlive the reasoner. Without `known`, the tables tell.
  Reasoner(const Tablebase& tablebase, const Variant& written, Knowledge known = {});
  /// With all that the oracle has proved.
  explicit Reasoner(const Oracle& oracle);

  /// For a legal move, the most telling first. There are none where every move loses.
  [[nodiscard]] std::vector<Reason> reasons_for(const GameState& state, const Move& move) const;

  /// For each of its moves, if it has them.
  void add_to(Answer& answer) const;
  /// For the solver's first move, the only moves and the tries.
  void add_to(SolutionLine& line) const;

 private:
  [[nodiscard]] std::vector<Reason> allowed_by(const GameState& after) const;
  [[nodiscard]] std::optional<Reason> count_reason(const GameState& state, const Move& move, bool is_mistake) const;

  const Tablebase& tablebase_;
  const Variant& written_;
  Knowledge known_;
};

}  // namespace crownhead
