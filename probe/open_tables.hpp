#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <set>

#include "probe/table_store.hpp"

namespace crownhead {

/// A variant's tables under one set of draw rules, each opened on first use. Safe to use from many threads.
/// The materials that it is given have at most max_pieces pieces.
template <class Table>
class OpenTables {
 public:
  /// Both must outlive it.
  OpenTables(TableStore& store, const DrawRules& rules) : store_(store), rules_(rules) {}

  /// The table if it is open already. Takes no lock.
  [[nodiscard]] const Table* if_open(TableId id) const { return slots_[slot_of(id)].load(std::memory_order_acquire); }

  /// Null if there is no such file, or only an outdated one. Throws CorruptTable.
  [[nodiscard]] const Table* open(TableId id);

  /// Lets go of a table whose file is no longer the one that it was opened from, and says whether it did.
  bool close_if_replaced(TableId id);

  /// Returns `use(table)`, and starts again with the new file if the table's has been replaced.
  template <class Use>
  auto with_current(const Table& table, Use use) {
    for (const Table* current = &table;; current = &reopen(*current)) {
      try {
        return use(*current);
      } catch (const FileReplaced&) {  // NOLINT(bugprone-empty-catch): the loop goes on with the new one
      }
    }
  }

  /// The pages that preload() would still set aside for these tables.
  [[nodiscard]] std::uint64_t pages_to_preload(std::span<const TableId> ids);
  /// Keeps these tables in memory for good. If the cache is too small, it throws LimitExceeded with the size that would
  /// also do for the pages that the caller preloads next.
  void preload(std::span<const TableId> ids, Visit& visit, std::uint64_t pages_next = 0);

  /// As in Tablebase, but these throw MissingTable.
  [[nodiscard]] const Table& get(TableId id);
  [[nodiscard]] TableSummary summary(TableId id);
  void check(TableId id);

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

  void close(const Table& table);
  const Table& reopen(const Table& table);

  TableStore& store_;
  const DrawRules& rules_;
  std::array<std::atomic<const Table*>, slot_count> slots_{};
  std::array<std::atomic<std::uint32_t>, slot_count> missing_in_{};  ///< the store's revision when it was last missed

  std::mutex mutex_;
  std::vector<std::unique_ptr<Table>> tables_;  ///< closed ones too, which other threads may still be reading

  std::mutex preload_mutex_;
  std::set<const Table*> with_room_;
  std::set<const Table*> preloaded_;
};

}  // namespace crownhead
