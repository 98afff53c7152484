#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "crownhead/probe/tablebase.hpp"
#include "probe/file_pool.hpp"
#include "probe/open_table.hpp"

namespace crownhead {

/// A variant's tables in a folder, each opened on first use. Safe to use from many threads.
class OpenTables {
 public:
  OpenTables(std::filesystem::path folder, Variant variant, const TablebaseOptions& options);

  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// The table if it is open already. Takes no lock. The material has at most max_pieces pieces.
  [[nodiscard]] const OpenTable* if_open(TableId id) const {
    return slots_[slot_of(id)].load(std::memory_order_acquire);
  }

  /// Null if there is no such file. Throws CorruptTable.
  [[nodiscard]] const OpenTable* open(TableId id);

  /// The file of an open table. Throws StorageError if it has gone.
  [[nodiscard]] std::shared_ptr<const File> file_of(const OpenTable& table);

  void forget_missing();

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

  std::filesystem::path folder_;
  Variant variant_;
  BlockCache cache_;
  FilePool files_;
  std::array<std::atomic<const OpenTable*>, slot_count> slots_{};
  std::array<std::atomic<bool>, slot_count> missing_{};

  std::mutex mutex_;
  std::deque<OpenTable> tables_;
  std::map<Force, std::shared_ptr<const Axis>> axes_;
};

}  // namespace crownhead
