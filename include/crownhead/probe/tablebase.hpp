#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "crownhead/indexing/need.hpp"
#include "crownhead/indexing/table_id.hpp"
#include "crownhead/probe/summary.hpp"
#include "crownhead/rules/errors.hpp"
#include "crownhead/rules/proof.hpp"
#include "crownhead/rules/referee.hpp"

namespace crownhead {

/// A table that a question needs is not in the folder. The message has the command that builds it.
struct MissingTable : StorageError {
  MissingTable(const std::filesystem::path& folder, const Variant& variant, TableId missing,
               const DrawRules& rules = {});

  TableId table;
  DrawRules draw_rules;  ///< those of the table: a question under draw rules needs plain tables too
};

struct TablebaseOptions {
  /// The most memory for the tables' pages, their directories included. It is taken only as it is used. A little more
  /// than the files' size holds them whole. At least 1 MiB is allowed whatever this says.
  std::size_t cache_bytes = std::size_t{256} << 20;
  /// The most files to keep open; each thread may hold one more while it reads.
  int max_open_files = 16;
};

/// What a tablebase has done since it was opened.
struct ProbeCounters {
  std::uint64_t probes = 0;      ///< positions asked about
  std::uint64_t hits = 0;        ///< those of them that were answered without reading a file
  std::uint64_t reads = 0;       ///< reads of values from the files, preloading included
  std::uint64_t bytes_held = 0;  ///< in the cache now
};

/// One variant's tables in a folder, under one set of draw rules: none, unless it comes from under(). Files are opened
/// when first needed, opened again if they are replaced, and never written. A copy shares them, and the cache.
///
/// Every member may be called from many threads at once. Values are for the side to move, and any legal position
/// may be asked about: captures are played out first, and a side with no piece needs no table. A Position has used
/// none of its counts, and a GameState comes from the referee(). No value is ever a guess.
///
/// Unless it says otherwise, a member throws IllegalPosition, MissingTable, CorruptTable, StorageError for a failed
/// read, and LimitExceeded for more pieces than any table can have.
class Tablebase {
 public:
  Tablebase(std::filesystem::path folder, Variant variant, const TablebaseOptions& options = {});

  /// The same tables and cache under these draw rules. Throws as require_playable() does.
  [[nodiscard]] Tablebase under(DrawRules rules) const;
  /// Another variant's plain tables in the same folder, with the same cache.
  [[nodiscard]] Tablebase of_variant(Variant variant) const;
  /// The same tables without draw rules.
  [[nodiscard]] const Tablebase& plain() const;

  [[nodiscard]] const Variant& variant() const;
  [[nodiscard]] const Referee& referee() const;
  [[nodiscard]] const DrawRules& rules() const { return referee().rules(); }
  [[nodiscard]] const std::filesystem::path& folder() const;

  [[nodiscard]] Outcome wdl(const Position& position) const;
  [[nodiscard]] Outcome wdl(const GameState& state) const;

  /// As wdl(), but nothing when a table is missing or there are too many pieces.
  [[nodiscard]] std::optional<Outcome> find_wdl(const Position& position) const;
  [[nodiscard]] std::optional<Outcome> find_wdl(const GameState& state) const { return bounds(state).outcome(); }
  /// What is certain even then: where only the table under draw rules is missing, a plain win is at least a draw.
  [[nodiscard]] Proof bounds(const GameState& state) const;

  /// find_wdl() for each position. Without draw rules it is quicker, since their waits for memory overlap.
  [[nodiscard]] std::vector<std::optional<Outcome>> find_each_wdl(std::span<const Position> positions) const;

  /// The outcome if memory alone tells it. Never touches the disk or waits for a lock; nothing for an illegal position.
  [[nodiscard]] std::optional<Outcome> cached_wdl(const Position& position) const;
  [[nodiscard]] std::optional<Outcome> cached_wdl(const GameState& state) const;

  /// The length of a win or a loss; nothing for a draw, or when a table that it rests on is missing. Under draw rules
  /// the dtw is the plain one, where the result is the same, and the dtc is the plies that the counts must have left.
  [[nodiscard]] std::optional<Plies> distance(const Position& position, Metric metric) const;
  [[nodiscard]] std::optional<Plies> distance(const GameState& state, Metric metric) const;

  /// The outcome, with those distances that the folder has.
  [[nodiscard]] Value probe(const Position& position) const;
  [[nodiscard]] Value probe(const GameState& state) const;
  /// For the player who makes the move, that move included.
  [[nodiscard]] Value probe(const GameState& state, const Move& move) const;

  /// Under draw rules: all the least counts at which the position is won or lost, whatever its own are, shortest ending
  /// count first. Empty for a draw. Throws InvalidInput without draw rules, and for a forced capture.
  [[nodiscard]] std::vector<Need> needs(const GameState& state) const;

  // In these, a dtw table is always the plain one.

  /// Whether the table's file is there.
  [[nodiscard]] bool has(TableId table) const;
  /// What to throw if it is not.
  [[nodiscard]] MissingTable missing(TableId table) const;
  /// The materials that have a file of this metric now, in the order of listings.
  [[nodiscard]] std::vector<Material> materials(Metric metric = Metric::wdl) const;
  /// Under draw rules it has only the counts of positions at fresh counts, and the file's size.
  [[nodiscard]] TableSummary summary(TableId table) const;
  /// Reads the whole file and checks every checksum.
  void check(TableId table) const;

  /// Reads the folder's tables of up to so many pieces into the cache for good, so that cached_wdl() answers every
  /// position that they cover. Throws LimitExceeded, with the size that it takes, if the cache is too small.
  void preload(int pieces) const;

  /// Of this variant under all draw rules together; `bytes_held` is of all that share the cache.
  [[nodiscard]] ProbeCounters counters() const;

  /// A table found missing is not looked for again until this is called. Call it after generating.
  /// It does nothing if the last refresh was less than `unless_within` ago, counted in the clock's whole seconds.
  void refresh(std::chrono::seconds unless_within = {}) const;
  /// Changes with every refresh, so that whoever has listed the tables knows when to do so again.
  [[nodiscard]] std::uint32_t revision() const;

 private:
  class Prober;
  class RuleProber;

  explicit Tablebase(std::shared_ptr<Prober> prober) : prober_(std::move(prober)) {}

  [[nodiscard]] bool is_ruled(Metric metric) const { return ruled_ && metric != Metric::dtw; }

  std::shared_ptr<Prober> prober_;
  std::shared_ptr<RuleProber> ruled_;  ///< null without draw rules
};

}  // namespace crownhead
