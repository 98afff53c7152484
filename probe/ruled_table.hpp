#pragma once

#include "compression/ruled_file.hpp"
#include "indexing/run_states.hpp"
#include "probe/table_store.hpp"

namespace crownhead {

/// A table under draw rules. A look-up decompresses whole planes, and the cache keeps their pages. The file has a plane
/// of king runs as its differences from a parent plane; the cache has them added up, so that a look-up reads one page.
/// Look-ups give nothing if they take a read that the visit may not make, and throw as OpenTable's do.
class RuledTable final : public TableHandle {
 public:
  /// Null for a file that is outdated.
  [[nodiscard]] static std::unique_ptr<RuledTable> open(TableStore& store, const File& file, TableId id,
                                                        const DrawRules& rules) {
    auto table = std::make_unique<RuledTable>(store, file, id, rules);
    return table->file_.is_outdated() ? nullptr : std::move(table);
  }
  RuledTable(TableStore& store, const File& file, TableId id, const DrawRules& rules);

  /// No need in the table is larger.
  [[nodiscard]] Need largest_need() const { return {file_.header().most_ending, file_.header().most_quiet}; }

  /// At fresh counts, from a table of outcomes.
  [[nodiscard]] std::optional<Outcome> outcome(const GameState& state, TableCell cell, Outcome without_rules,
                                               Visit& visit) const;
  /// From a table of needs, for a position that is no draw: its `nth` need, by rising ending count.
  /// Past the last one, that is a need of no plies.
  [[nodiscard]] std::optional<Need> need(const GameState& state, TableCell cell, int nth, Visit& visit) const;
  /// Whether another may follow this one.
  [[nodiscard]] bool has_need_after(Need need, int nth) const {
    return is_ending_ && need.quiet > 1 && nth < max_count;
  }

  [[nodiscard]] std::uint64_t pages_to_preload() const { return file_.stored_planes() * pages_per_plane_; }
  void preload(Visit& visit) const;
  [[nodiscard]] TableSummary summary() const;
  void check(const File& file) const { file_.check(file); }

 private:
  static constexpr std::size_t absent = ~std::size_t{0};

  /// The number, among the stored planes, of one that has this plane's values; `absent` if they are all 0.
  [[nodiscard]] std::size_t find(std::uint64_t block, int plane) const;
  /// The needs of an ending have a plane for each need instead.
  [[nodiscard]] bool has_planes_of_runs() const { return !is_ending_ || id().metric == Metric::wdl; }
  /// Copies words of a stored plane, from its `first` on.
  [[nodiscard]] bool read(std::size_t stored, std::size_t first, std::span<std::uint64_t> words, Visit& visit) const;
  std::vector<std::uint64_t> load(std::size_t stored, Visit& visit, PageCache::Keep keep) const;
  void add_parent(std::size_t parent, std::span<std::uint64_t> words, Visit& visit) const;
  [[nodiscard]] std::optional<int> byte_at(TableCell cell, int plane, Visit& visit) const;
  [[nodiscard]] int plane_of_runs(const GameState& state) const;

  RuledFile file_;
  RunPlanes planes_;
  bool is_ending_;
  std::size_t plane_bytes_;
  std::size_t pages_per_plane_;
  PageKey first_page_;
  std::vector<std::uint32_t> first_of_block_;  ///< the number of each block's first stored plane, and of the end
  std::vector<std::uint16_t> plane_numbers_;   ///< of the stored planes
  /// Whether a plane holds values and not differences from the plain table. Set before its pages can be found.
  mutable std::vector<std::atomic<bool>> stands_alone_;
};

}  // namespace crownhead
