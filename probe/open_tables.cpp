#include "probe/open_tables.hpp"

#include <fmt/format.h>

#include "platform/text.hpp"
#include "probe/packed_table.hpp"
#include "probe/paged_table.hpp"

namespace crownhead {

OpenTables::OpenTables(std::filesystem::path folder, Variant variant, const TablebaseOptions& options)
    : folder_(std::move(folder)),
      variant_(std::move(variant)),
      memory_{PageCache(options.cache_bytes), FilePool(options.max_open_files)} {}

const OpenTable* OpenTables::open(TableId id) {
  if (const OpenTable* table = if_open(id)) return table;
  if (missing_[slot_of(id)].load(std::memory_order_relaxed)) return nullptr;

  const std::scoped_lock lock(mutex_);
  if (const OpenTable* table = if_open(id)) return table;
  if (const std::optional<File> file = File::open_to_read(table_path(folder_, variant_, id))) {
    require_indexable(variant_, id.material);
    const FileVersion version = file->version();
    OpenTable::Parts parts{variant_, TableIndex(variant_, axis(id.material.mover), axis(id.material.waiter)),
                           TableFile(*file, variant_, id), version, memory_};
    if (!parts.file.is_outdated()) {
      if (parts.file.header().is_paged()) {
        tables_.push_back(std::make_unique<PagedTable>(std::move(parts)));
      } else {
        tables_.push_back(std::make_unique<PackedTable>(std::move(parts)));
      }
      slots_[slot_of(id)].store(tables_.back().get(), std::memory_order_release);
      return tables_.back().get();
    }
  }
  missing_[slot_of(id)].store(true, std::memory_order_relaxed);
  return nullptr;
}

std::shared_ptr<const Axis> OpenTables::axis(Force force) {
  std::shared_ptr<const Axis>& axis = axes_[force];
  if (!axis) axis = std::make_shared<Axis>(variant_, force);
  return axis;
}

void OpenTables::close(const OpenTable& table) {
  const OpenTable* expected = &table;
  slots_[slot_of(table.file().header().id())].compare_exchange_strong(expected, nullptr);
}

const OpenTable& OpenTables::reopen(const OpenTable& table) {
  close(table);
  const OpenTable* const current = open(table.file().header().id());
  if (current == nullptr)
    throw StorageError(table.file().path().string() + " was removed while in use; generate it again");
  return *current;
}

bool OpenTables::close_if_replaced(TableId id) {
  const OpenTable* const table = if_open(id);
  if (table == nullptr) return false;
  const std::optional<File> file = File::open_to_read(table->file().path());
  if (!file || file->version() == table->version()) return false;
  close(*table);
  return true;
}

void OpenTables::preload(std::span<const Material> materials, Visit& visit) {
  const std::scoped_lock lock(preload_mutex_);
  while (true) {
    std::vector<const OpenTable*> tables;
    const OpenTable* current = nullptr;
    try {
      std::uint64_t pages = 0;
      for (const Material material : materials) {
        current = open({material});
        if (current == nullptr || preloaded_.contains(current)) continue;
        tables.push_back(current);
        if (!with_room_.contains(current)) pages += current->pages_to_preload();
      }
      if (!memory_.pages.make_room_for_good(pages)) {
        const std::uint64_t needed = memory_.pages.bytes_with_room_for(pages);
        throw LimitExceeded(
            fmt::format("preloading these tables takes a cache of {} ({} bytes); open them with that much",
                        bytes_text(needed), needed));
      }
      with_room_.insert(tables.begin(), tables.end());
      for (const OpenTable* table : tables) {
        (current = table)->preload(visit);
        preloaded_.insert(table);
      }
      return;
    } catch (const FileReplaced&) {
      close(*current);
    }
  }
}

void OpenTables::refresh() {
  const std::scoped_lock lock(mutex_);
  for (std::atomic<bool>& missing : missing_) missing.store(false, std::memory_order_relaxed);
  memory_.files.close_all();
}

}  // namespace crownhead
