#include "probe/open_tables.hpp"

namespace crownhead {

OpenTables::OpenTables(std::filesystem::path folder, Variant variant, const TablebaseOptions& options)
    : folder_(std::move(folder)),
      variant_(std::move(variant)),
      cache_(options.cache_bytes),
      files_(options.max_open_files) {}

const OpenTable* OpenTables::open(TableId id) {
  if (const OpenTable* table = if_open(id)) return table;
  if (missing_[slot_of(id)].load(std::memory_order_relaxed)) return nullptr;

  const std::scoped_lock lock(mutex_);
  if (const OpenTable* table = if_open(id)) return table;
  const std::optional<File> file = File::open_to_read(table_path(folder_, variant_, id));
  if (!file) {
    missing_[slot_of(id)].store(true, std::memory_order_relaxed);
    return nullptr;
  }
  require_indexable(variant_, id.material);
  TableFile contents(*file, variant_, id);
  TableIndex index(variant_, axis(id.material.mover), axis(id.material.waiter));
  const OpenTable* table = &tables_.emplace_back(variant_, id, std::move(index), std::move(contents), cache_);
  slots_[slot_of(id)].store(table, std::memory_order_release);
  return table;
}

std::shared_ptr<const Axis> OpenTables::axis(Force force) {
  std::shared_ptr<const Axis>& axis = axes_[force];
  if (!axis) axis = std::make_shared<Axis>(variant_, force);
  return axis;
}

std::shared_ptr<const File> OpenTables::file_of(const OpenTable& table) {
  std::shared_ptr<const File> file = files_.open(table.file().path());
  if (!file) throw StorageError(table.file().path().string() + " was removed while in use; generate it again");
  if (file->size() != table.file().size()) {
    throw StorageError(table.file().path().string() + " was replaced or cut while in use; open the tables again");
  }
  return file;
}

void OpenTables::forget_missing() {
  const std::scoped_lock lock(mutex_);
  for (std::atomic<bool>& missing : missing_) missing.store(false, std::memory_order_relaxed);
  files_.close_all();
}

}  // namespace crownhead
