#pragma once

#include <exception>
#include <map>

#include "analysis/answer.hpp"
#include "crownhead/analysis/on_demand.hpp"
#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// As look_up() without rules. There is no dtw: either distance asks for the table of needs.
[[nodiscard]] Answer look_up(const RuledTablebase& tablebase, const GameState& state, Asked asked);

/// Asks under draw rules, and builds small tables as they turn out to be needed. For one thread.
class RuledOnDemand {
 public:
  RuledOnDemand(const RuledTablebase& tablebase, OnDemand& on_demand, BuildTerms terms = {})
      : tablebase_(tablebase), on_demand_(on_demand), terms_(std::move(terms)) {}

  /// Returns `question()`. Throws MissingTable or MissingRuledTable for what is too large to build.
  template <class Question>
  auto answer(Question question) {
    for (std::optional<TableId> supplied;;) {
      try {
        return question();
      } catch (const MissingTable& missing) {
        supply_plain(missing.table);
        if (!tablebase_.plain().has(missing.table)) throw;
      } catch (const MissingRuledTable& missing) {
        if (std::exchange(supplied, missing.table) == missing.table) throw;
        supply(missing.table);
      }
    }
  }

  /// If that is cheap, it also builds what tells the plies to spare and names the rule.
  [[nodiscard]] Answer look_up(const GameState& state, Asked asked);

 private:
  void supply_plain(TableId table);
  void supply(TableId table);
  void require(TableId table, bool under_rules);
  /// False if the table is too large.
  bool try_for(TableId table, bool under_rules);

  const RuledTablebase& tablebase_;
  OnDemand& on_demand_;
  BuildTerms terms_;
  std::map<std::pair<TableId, bool>, std::exception_ptr> refusals_;
};

/// For people who gave no draw rules: that the official ones change this value, or may. Nothing if they do not.
/// Builds no table.
[[nodiscard]] std::optional<std::string> draw_rule_note(const Tablebase& tablebase, std::string_view fen, Outcome wdl);

}  // namespace crownhead
