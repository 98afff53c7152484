#pragma once

#include <atomic>
#include <chrono>
#include <ctime>
#include <map>
#include <mutex>

#include "indexing/block_grid.hpp"
#include "indexing/table_index.hpp"
#include "probe/file_pool.hpp"
#include "probe/visit.hpp"

namespace crownhead {

/// What open tables share, whatever their variant and draw rules.
struct TableMemory {
  explicit TableMemory(const TablebaseOptions& options) : pages(options.cache_bytes), files(options.max_open_files) {}

  PageCache pages;
  FilePool files;
};

/// Where one variant's tables are, and what they share. Safe to use from many threads.
class TableStore {
 public:
  TableStore(std::filesystem::path place, Variant game, std::shared_ptr<TableMemory> shared)
      : folder(std::move(place)), variant(std::move(game)), memory(std::move(shared)) {}

  /// Throws as require_indexable() does.
  [[nodiscard]] TableIndex index(Material material) {
    require_indexable(variant, material);
    const std::scoped_lock lock(mutex_);
    for (const Force force : {material.mover, material.waiter}) {
      if (!axes_.contains(force)) axes_.emplace(force, std::make_shared<Axis>(variant, force));
    }
    return {variant, axes_.at(material.mover), axes_.at(material.waiter)};
  }

  /// Never 0.
  [[nodiscard]] std::uint32_t revision() const { return revision_.load(std::memory_order_acquire); }

  /// Forgets which tables were missing, and which files were open.
  void refresh(std::chrono::seconds unless_within) {
    // Every probe of a stream comes by here, so it takes the coarse clock and no lock. That clock can be set back.
    const std::time_t now = std::time(nullptr);
    if (std::chrono::abs(std::chrono::seconds(now - refreshed_at_)) < unless_within) return;
    refreshed_at_ = now;
    revision_ += 2;
    memory->files.close_all();
  }

  const std::filesystem::path folder;
  const Variant variant;
  const std::shared_ptr<TableMemory> memory;

 private:
  std::atomic<std::uint32_t> revision_ = 1;
  std::atomic<std::time_t> refreshed_at_ = std::time(nullptr);
  std::mutex mutex_;
  std::map<Force, std::shared_ptr<const Axis>> axes_;
};

/// What every kind of open table has: its place, and a way to read its file.
class TableHandle {
 public:
  TableHandle(TableStore& store, const File& file, TableId id)
      : variant_(store.variant),
        memory_(*store.memory),
        index_(store.index(id.material)),
        grid_(index_),
        id_(id),
        path_(file.path()),
        version_(file.version()) {}
  TableHandle(const TableHandle&) = delete;
  TableHandle& operator=(const TableHandle&) = delete;

  [[nodiscard]] const TableIndex& index() const { return index_; }
  [[nodiscard]] TableId id() const { return id_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const FileVersion& version() const { return version_; }

 protected:
  using Page = std::array<std::uint64_t, PageCache::page_words>;

  ~TableHandle() = default;

  /// Returns `read(file)`. What seems damage is a replacement if the file has changed since it was opened.
  template <class Read>
  auto read_file(Visit& visit, Read read) const {
    const std::shared_ptr<const File> file = memory_.files.open(path_, version_);
    ++visit.reads;
    try {
      return read(*file);
    } catch (const CorruptTable&) {
      if (file->version() != version_) throw FileReplaced();
      throw;
    }
  }

  const Variant& variant_;
  TableMemory& memory_;
  TableIndex index_;
  BlockGrid grid_;

 private:
  TableId id_;
  std::filesystem::path path_;
  FileVersion version_;
};

}  // namespace crownhead
