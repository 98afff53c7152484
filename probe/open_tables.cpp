#include "probe/open_tables.hpp"

#include <fmt/format.h>

#include "platform/text.hpp"
#include "probe/open_table.hpp"
#include "probe/ruled_table.hpp"

namespace crownhead {

template <class Table>
const Table* OpenTables<Table>::open(TableId id) {
  if (const Table* table = if_open(id)) return table;
  const std::uint32_t revision = store_.revision();
  if (missing_in_[slot_of(id)].load(std::memory_order_relaxed) == revision) return nullptr;

  const std::scoped_lock lock(mutex_);
  if (const Table* table = if_open(id)) return table;
  const std::optional<File> file = File::open_to_read(table_path(store_.folder, store_.variant, id, rules_));
  std::unique_ptr<Table> table = file ? Table::open(store_, *file, id, rules_) : nullptr;
  if (!table) {
    missing_in_[slot_of(id)].store(revision, std::memory_order_relaxed);
    return nullptr;
  }
  slots_[slot_of(id)].store(tables_.emplace_back(std::move(table)).get(), std::memory_order_release);
  return tables_.back().get();
}

template <class Table>
const Table& OpenTables<Table>::get(TableId id) {
  require_indexable(store_.variant, id.material);
  const Table* const table = open(id);
  if (table == nullptr) throw MissingTable(store_.folder, store_.variant, id, rules_);
  return *table;
}

template <class Table>
TableSummary OpenTables<Table>::summary(TableId id) {
  require_indexable(store_.variant, id.material);
  close_if_replaced(id);
  return get(id).summary();
}

template <class Table>
void OpenTables<Table>::check(TableId id) {
  require_indexable(store_.variant, id.material);
  close_if_replaced(id);
  const Table& table = get(id);
  const std::optional<File> file = File::open_to_read(table.path());
  if (!file) throw MissingTable(store_.folder, store_.variant, id, rules_);
  table.check(*file);
}

template <class Table>
void OpenTables<Table>::close(const Table& table) {
  const Table* expected = &table;
  slots_[slot_of(table.id())].compare_exchange_strong(expected, nullptr);
}

template <class Table>
const Table& OpenTables<Table>::reopen(const Table& table) {
  close(table);
  const Table* const current = open(table.id());
  if (current == nullptr) throw StorageError(table.path().string() + " was removed while in use; generate it again");
  return *current;
}

template <class Table>
bool OpenTables<Table>::close_if_replaced(TableId id) {
  const Table* const table = if_open(id);
  if (table == nullptr) return false;
  const std::optional<File> file = File::open_to_read(table->path());
  if (!file || file->version() == table->version()) return false;
  close(*table);
  return true;
}

template <class Table>
std::uint64_t OpenTables<Table>::pages_to_preload(std::span<const TableId> ids) {
  const std::scoped_lock lock(preload_mutex_);
  std::uint64_t pages = 0;
  for (const TableId id : ids) {
    const Table* const table = open(id);
    if (table != nullptr && !with_room_.contains(table)) pages += table->pages_to_preload();
  }
  return pages;
}

template <class Table>
void OpenTables<Table>::preload(std::span<const TableId> ids, Visit& visit, std::uint64_t pages_next) {
  const std::scoped_lock lock(preload_mutex_);
  while (true) {
    std::vector<const Table*> tables;
    const Table* current = nullptr;
    try {
      std::uint64_t pages = 0;
      for (const TableId id : ids) {
        current = open(id);
        if (current == nullptr || preloaded_.contains(current)) continue;
        tables.push_back(current);
        if (!with_room_.contains(current)) pages += current->pages_to_preload();
      }
      if (!store_.memory->pages.make_room_for_good(pages)) {
        const std::uint64_t needed = store_.memory->pages.bytes_with_room_for(pages + pages_next);
        throw LimitExceeded(
            fmt::format("preloading these tables takes a cache of {} ({} bytes); open them with that much",
                        bytes_text(needed), needed));
      }
      with_room_.insert(tables.begin(), tables.end());
      for (const Table* table : tables) {
        (current = table)->preload(visit);
        preloaded_.insert(table);
      }
      return;
    } catch (const FileReplaced&) {
      close(*current);
    }
  }
}

template class OpenTables<OpenTable>;
template class OpenTables<RuledTable>;

}  // namespace crownhead
