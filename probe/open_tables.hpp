#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "probe/open_table.hpp"

namespace crownhead {

/// A variant's tables in a folder, each opened on first use. Safe to use from many threads.
/// The materials that it is given have at most max_pieces pieces.
class OpenTables {
 public:
  OpenTables(std::filesystem::path folder, Variant variant, const TablebaseOptions& options);

  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::uint64_t bytes_held() const { return memory_.pages.bytes_held(); }

  /// The table if it is open already. Takes no lock.
  [[nodiscard]] const OpenTable* if_open(TableId id) const {
    return slots_[slot_of(id)].load(std::memory_order_acquire);
  }

  /// Null if there is no such file, or only an outdated one. Throws CorruptTable.
  [[nodiscard]] const OpenTable* open(TableId id);

  /// Lets go of a table whose file is no longer the one that it was opened from, and says whether it did.
  bool close_if_replaced(TableId id);

  /// Returns `use(table)`, and starts again with the new file if the table's has been replaced.
  template <class Use>
  auto with_current(const OpenTable& table, Use use) {
    for (const OpenTable* current = &table;; current = &reopen(*current)) {
      try {
        return use(*current);
      } catch (const FileReplaced&) {  // NOLINT(bugprone-empty-catch): the loop goes on with the new one
      }
    }
  }

  /// Keeps the wdl tables of these materials in memory for good. Throws LimitExceeded if the cache is too small.
  void preload(std::span<const Material> materials, Visit& visit);

  /// Forgets which tables were missing, and which files were open.
  void refresh();

 private:
  static constexpr std::size_t counts = max_pieces;
  static constexpr std::size_t slot_count = 3 * counts * counts * counts * counts;

  static std::size_t slot_of(TableId id) {
    const auto [mover, waiter] = id.material;
    return (((static_cast<std::size_t>(id.metric) * counts + mover.kings) * counts + mover.men) * counts +
            waiter.kings) *
               counts +
           waiter.men;
  }

  std::shared_ptr<const Axis> axis(Force force);
  void close(const OpenTable& table);
  const OpenTable& reopen(const OpenTable& table);

  std::filesystem::path folder_;
  Variant variant_;
  TableMemory memory_;
  std::array<std::atomic<const OpenTable*>, slot_count> slots_{};
  std::array<std::atomic<bool>, slot_count> missing_{};

  std::mutex mutex_;
  std::vector<std::unique_ptr<OpenTable>> tables_;  ///< closed ones too, which other threads may still be reading
  std::map<Force, std::shared_ptr<const Axis>> axes_;

  std::mutex preload_mutex_;
  std::set<const OpenTable*> with_room_;
  std::set<const OpenTable*> preloaded_;
};

}  // namespace crownhead
