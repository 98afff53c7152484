#pragma once

#include "probe/prober.hpp"
#include "probe/ruled_table.hpp"

namespace crownhead {

/// Values under draw rules: the plain value, and what the tables of these rules say against it.
class Tablebase::RuleProber {
 public:
  RuleProber(Tablebase plain, DrawRules rules)
      : plain_(std::move(plain)),
        prober_(*plain_.prober_),
        referee_(plain_.variant(), std::move(rules)),
        tables_(prober_.store(), referee_.rules()) {}

  [[nodiscard]] const Tablebase& plain() const { return plain_; }
  [[nodiscard]] const Referee& referee() const { return referee_; }
  [[nodiscard]] OpenTables<RuledTable>& tables() { return tables_; }

  // These are Tablebase's, for legal positions.
  [[nodiscard]] Proof bounds(const GameState& state, FileAccess access);
  [[nodiscard]] Outcome wdl(const GameState& state);
  [[nodiscard]] Value value(const GameState& state);
  [[nodiscard]] Value value(const GameState& state, const Move& move);
  [[nodiscard]] std::optional<Plies> distance(const GameState& state, Metric metric);
  [[nodiscard]] std::vector<Need> needs(const GameState& state);

 private:
  [[nodiscard]] const RuledTable* table(TableId id, FileAccess access);
  [[nodiscard]] bool has_needs(const Position& position);

  [[nodiscard]] Proof bounds(const GameState& state, Visit& visit);
  [[nodiscard]] Proof after_captures(const GameState& state, Visit& visit);
  /// For a position that is won or lost at fresh counts.
  [[nodiscard]] Proof with_counts_used(const GameState& state, TableCell cell, Outcome fresh, Visit& visit);
  /// What the plain distances add to what is `known`, where a table is missing.
  [[nodiscard]] Proof without_table(const GameState& state, TableId missing, Proof known, Visit& visit);
  /// Whether the plain game, which ends in so many plies, can be played out under the rules.
  [[nodiscard]] bool ends_in_time(const GameState& state, std::optional<Plies> dtw) const;
  [[nodiscard]] std::optional<Plies> dtc(const GameState& state);

  Tablebase plain_;
  Prober& prober_;
  Referee referee_;
  OpenTables<RuledTable> tables_;
};

}  // namespace crownhead
