#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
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
  /// The most memory for decoded blocks. It is taken only as it is used. At least 1 MiB is allowed whatever this says.
  std::size_t cache_bytes = std::size_t{256} << 20;
  /// The most files to keep open; each thread may hold one more while it reads.
  int max_open_files = 16;
};

/// One variant's tables in a folder. Files are opened when first needed, and never written.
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

  /// The outcome if memory alone tells it. Never touches the disk or waits for a lock; nothing for an illegal position.
  [[nodiscard]] std::optional<Outcome> cached_wdl(const Position& position) const;

  /// The dtw or the dtc; nothing for a draw, or when its table is missing.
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

  /// A table found missing is not looked for again until this is called. Call it after generating.
  void refresh() const;

 private:
  class Prober;
  std::unique_ptr<Prober> prober_;
};

}  // namespace crownhead
