#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "crownhead/indexing/table_id.hpp"
#include "crownhead/probe/summary.hpp"
#include "crownhead/rules/errors.hpp"
#include "crownhead/rules/variant.hpp"

namespace crownhead {

/// A table that a question needs is not in the folder. The message has the command that builds it.
struct MissingTable : StorageError {
  MissingTable(const std::filesystem::path& folder, const Variant& variant, TableId missing);

  TableId table;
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

/// One variant's tables in a folder. Files are opened when first needed, opened again if they are replaced, and never
/// written.
///
/// Every member may be called from many threads at once. Values are for the side to move, and any legal position
/// may be asked about: captures are played out first, and a side with no piece needs no table.
///
/// Unless it says otherwise, a member throws IllegalPosition, MissingTable, CorruptTable, StorageError for a failed
/// read, and LimitExceeded for more pieces than any table can have.
class Tablebase {
 public:
  Tablebase(std::filesystem::path folder, Variant variant, const TablebaseOptions& options = {});
  Tablebase(Tablebase&&) noexcept;
  Tablebase& operator=(Tablebase&&) noexcept;
  ~Tablebase();

  [[nodiscard]] const Variant& variant() const;
  [[nodiscard]] const std::filesystem::path& folder() const;

  [[nodiscard]] Outcome wdl(const Position& position) const;

  /// As wdl(), but nothing when a table is missing or there are too many pieces.
  [[nodiscard]] std::optional<Outcome> find_wdl(const Position& position) const;

  /// find_wdl() for each position. Quicker than one by one, since their waits for memory overlap.
  [[nodiscard]] std::vector<std::optional<Outcome>> find_each_wdl(std::span<const Position> positions) const;

  /// The outcome if memory alone tells it. Never touches the disk or waits for a lock; nothing for an illegal position.
  [[nodiscard]] std::optional<Outcome> cached_wdl(const Position& position) const;

  /// The dtw or the dtc; nothing for a draw, or when a table that it rests on is missing.
  [[nodiscard]] std::optional<Plies> distance(const Position& position, Metric metric) const;

  /// The outcome, with those distances that the folder has.
  [[nodiscard]] Value probe(const Position& position) const;

  /// Whether the table's file is there.
  [[nodiscard]] bool has(TableId table) const;
  /// The materials that have a file of this metric now, in the order of listings.
  [[nodiscard]] std::vector<Material> materials(Metric metric = Metric::wdl) const;
  [[nodiscard]] TableSummary summary(TableId table) const;
  /// Reads the whole file and checks every checksum.
  void check(TableId table) const;

  /// Reads the folder's wdl tables of up to so many pieces into the cache for good, so that cached_wdl() answers every
  /// position that they cover. Throws LimitExceeded, with the size that it takes, if the cache is too small.
  void preload(int pieces) const;

  [[nodiscard]] ProbeCounters counters() const;

  /// A table found missing is not looked for again until this is called. Call it after generating.
  void refresh() const;

 private:
  class Prober;
  std::unique_ptr<Prober> prober_;
};

}  // namespace crownhead
