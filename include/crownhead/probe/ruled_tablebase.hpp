#pragma once

#include "crownhead/indexing/ruled_table.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/referee.hpp"

namespace crownhead {

/// A value under draw rules is unknown: its table is not in the folder, and the plain tables do not prove it.
/// The message has the command that builds the table.
struct MissingRuledTable : StorageError {
  MissingRuledTable(const std::filesystem::path& folder, const Variant& variant, const DrawRules& rules,
                    TableId missing);
  MissingRuledTable(const std::string& message, TableId missing) : StorageError(message), table(missing) {}

  TableId table;
};

/// What is known of a position or a move under draw rules.
struct RuledValue {
  Outcome wdl = Outcome::draw;
  Outcome wdl_without_rules = Outcome::draw;
  /// How many more plies of every running count could be gone, with the result the same.
  /// Empty for a draw, where no count runs, and without the table of needs.
  std::optional<Plies> plies_to_spare;
  /// Plies up to and including the next capture or move of a man. Empty for a draw, under an ending count, and without
  /// the table of needs. Where no quiet count runs, a man's sideways step does not end it.
  std::optional<Plies> dtc;

  friend constexpr bool operator==(const RuledValue&, const RuledValue&) = default;
};

/// Values under draw rules, from a folder's plain tables and the tables of what differs from them.
///
/// Every member may be called from many threads at once. States come from the referee. Members throw
/// MissingRuledTable, and otherwise as Tablebase::probe does. No value is ever a guess.
class RuledTablebase {
 public:
  /// `plain` must outlive it. Throws as require_playable() does.
  RuledTablebase(const Tablebase& plain, DrawRules rules, std::size_t cache_bytes = std::size_t{128} << 20);
  RuledTablebase(RuledTablebase&&) noexcept;
  ~RuledTablebase();

  [[nodiscard]] const Tablebase& plain() const { return plain_; }
  [[nodiscard]] const Referee& referee() const { return referee_; }

  [[nodiscard]] Outcome wdl(const GameState& state) const;
  [[nodiscard]] RuledValue probe(const GameState& state) const;
  /// For the player who makes the move, that move included.
  [[nodiscard]] RuledValue probe(const GameState& state, const Move& move) const;

  /// All the least counts at which the position is won or lost, whatever its own are, shortest ending count first.
  /// Empty for a draw. The position has both sides' pieces, and no forced capture.
  [[nodiscard]] std::vector<Need> needs(const GameState& state) const;

  /// Whether the table's file is there. The needs are the metric dtc.
  [[nodiscard]] bool has(TableId table) const;
  /// The materials that have such a file, in the order of listings.
  [[nodiscard]] std::vector<Material> materials(Metric metric = Metric::wdl) const;
  /// The counts of positions at fresh counts, and the file's size.
  [[nodiscard]] TableSummary summary(TableId table) const;
  /// Reads the whole file and checks every checksum.
  void check(TableId table) const;

 private:
  class Files;

  [[nodiscard]] bool is_stored(const Position& position) const;
  [[nodiscard]] bool kings_are_limited(const Position& position) const;
  [[nodiscard]] Outcome stored_wdl(const GameState& state, Outcome without_rules) const;
  [[nodiscard]] Outcome proved_by_distances(const GameState& state, TableId missing) const;
  [[nodiscard]] std::optional<Plies> dtc(const GameState& state) const;

  const Tablebase& plain_;
  Referee referee_;
  std::unique_ptr<Files> files_;
};

}  // namespace crownhead
