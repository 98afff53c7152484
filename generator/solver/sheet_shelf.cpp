#include "generator/solver/sheet_shelf.hpp"

namespace crownhead {

/// Opens a sheet's source when a block is first missed, and keeps two threads from making the same part.
class SheetShelf::Supplier {
 public:
  Supplier(SheetShelf& shelf, const SheetName& name) : shelf_(shelf), name_(name) {}

  void make(PagedSheet& sheet, TableCell cell) {
    BuildContext& build = shelf_.build_;
    const std::shared_ptr<const SheetSource> source = open_source();
    const auto [movers, waiters] = source->part_with({cell.column, cell.row});
    const std::scoped_lock lock(making_[(movers.begin / 64 * 31 + waiters.begin / 64) % making_.size()]);
    if (sheet.has(cell)) return;
    const std::shared_ptr<PagedSheet> held = sheet.shared_from_this();
    source->make(movers, waiters, sheet,
                 {build.variant(), build.axis(name_.table.material.waiter), name_.arrivals ? nullptr : held,
                  name_.arrivals ? held : nullptr});
  }

  void close_source() {
    const std::scoped_lock lock(mutex_);
    source_.reset();
  }

 private:
  std::shared_ptr<const SheetSource> open_source() {
    const std::scoped_lock lock(mutex_);
    if (!source_) source_ = shelf_.open_(name_, shelf_.journal_of(name_.table.material));
    return source_;
  }

  SheetShelf& shelf_;
  SheetName name_;
  std::mutex mutex_;
  std::shared_ptr<const SheetSource> source_;
  std::array<std::mutex, 61> making_;
};

std::shared_ptr<PagedSheet> SheetShelf::find(const SheetName& name, int layers, const Lock& /*held*/) {
  if (const auto entry = sheets_.find(name); entry != sheets_.end()) return entry->second.sheet;
  const TableIndex index = build_.index(name.table.material.swapped());
  const BlockGrid grid(index);
  const std::size_t rows =
      name.arrivals ? ArrivalRows(build_.variant(), index.rows()).most_in_block() : grid.shape().rows();
  const auto supplier = std::make_shared<Supplier>(*this, name);
  // Whole cache lines, so that every block begins on one.
  const std::size_t bytes = (rows * grid.shape().words_across() * chunk_bytes(scale_) + 63) / 64 * 64;
  auto sheet = std::make_shared<PagedSheet>(build_.pager(), grid, bytes, layers,
                                            [supplier](PagedSheet& own, TableCell cell) { supplier->make(own, cell); });
  sheets_[name] = {sheet, supplier};
  return sheet;
}

std::shared_ptr<PagedSheet> SheetShelf::find(const SheetName& name, int layers) {
  return find(name, layers, Lock(mutex_));
}

std::shared_ptr<PagedSheet> SheetShelf::use(const SheetName& name, int layers) {
  // Under one lock, or drop_unread() could take the sheet away before it is in use.
  const Lock lock(mutex_);
  const std::shared_ptr<PagedSheet> sheet = find(name, layers, lock);
  return {std::make_shared<PagedSheet::Use>(sheet), sheet.get()};
}

void SheetShelf::read_from(Material pair, std::shared_ptr<const Journal> journal) {
  std::vector<std::shared_ptr<Supplier>> suppliers;
  {
    const std::scoped_lock lock(mutex_);
    journals_[pair] = journals_[pair.swapped()] = std::move(journal);
    for (const auto& [name, entry] : sheets_) {
      if (pair_of(name.table.material) == pair) suppliers.push_back(entry.supplier);
    }
  }
  for (const std::shared_ptr<Supplier>& supplier : suppliers) supplier->close_source();
}

std::shared_ptr<const Journal> SheetShelf::journal_of(Material material) {
  const std::scoped_lock lock(mutex_);
  return journals_[material];
}

void SheetShelf::forget(Material pair) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(sheets_, [&](const auto& entry) { return pair_of(entry.first.table.material) == pair; });
}

void SheetShelf::drop_unread() {
  std::unique_lock lock(mutex_);
  const std::map<SheetName, Entry> all = sheets_;
  lock.unlock();
  // A source uses the smaller tables for as long as it is open.
  for (const auto& [name, entry] : all) entry.supplier->close_source();
  lock.lock();
  std::erase_if(sheets_,
                [&](const auto& entry) { return !entry.second.sheet->in_use() && !build_.has_reader(entry.first); });
}

}  // namespace crownhead
