#pragma once

#include "generator/solver/sheet_keeper.hpp"
#include "generator/storage/journal.hpp"

namespace crownhead {

/// Makes the missing blocks of one sheet. Safe to use from many threads.
class SheetSource {
 public:
  virtual ~SheetSource() = default;

  /// The movers and waiters that are worth making along with a cell of the table.
  [[nodiscard]] virtual std::pair<IndexRange, IndexRange> part_with(TableCell cell) const = 0;
  virtual void make(IndexRange movers, IndexRange waiters, PagedSheet& sheet, const SheetKeeper& keeper) const = 0;
};

/// Paged sheets of one scale, by name. Safe to use from many threads.
class SheetShelf {
 public:
  /// The journal is null unless the table is still being solved or written.
  using Opener = std::function<std::unique_ptr<SheetSource>(const SheetName&, std::shared_ptr<const Journal>)>;

  SheetShelf(BuildContext& build, Scale scale, Opener open) : build_(build), scale_(scale), open_(std::move(open)) {}

  /// The rows of a sheet are its table's waiter's, and the columns its mover's.
  [[nodiscard]] std::shared_ptr<PagedSheet> find(const SheetName& name, int layers = 1);
  /// The same, and it is in use while it is held.
  [[nodiscard]] std::shared_ptr<PagedSheet> use(const SheetName& name, int layers = 1);

  /// Has a pair's finished patches read from a journal, or with null from its files again.
  void read_from(Material pair, std::shared_ptr<const Journal> journal);
  /// Forgets all of a pair's sheets.
  void forget(Material pair);
  /// Forgets the sheets that are not in use, and that no job will read.
  void drop_unread();

 private:
  class Supplier;
  using Lock = std::scoped_lock<std::mutex>;

  struct Entry {
    std::shared_ptr<PagedSheet> sheet;
    std::shared_ptr<Supplier> supplier;
  };

  [[nodiscard]] std::shared_ptr<PagedSheet> find(const SheetName& name, int layers, const Lock& held);
  [[nodiscard]] std::shared_ptr<const Journal> journal_of(Material material);

  BuildContext& build_;
  Scale scale_;
  Opener open_;
  std::mutex mutex_;
  std::map<SheetName, Entry> sheets_;
  std::map<Material, std::shared_ptr<const Journal>> journals_;
};

}  // namespace crownhead
