#pragma once

#include "generator/ruled/entries.hpp"
#include "generator/solver/solved_tables.hpp"

namespace crownhead {

/// A sheet under draw rules, with what its layers mean.
struct EntrySheet {
  TableEntries entries;
  std::shared_ptr<PagedSheet> sheet;

  /// The row at a place in the block with that cell. `later` is as for TableEntries::read().
  template <std::size_t Width>
  [[nodiscard]] std::array<std::uint64_t, 2 * Width> read(Pager::Lease& lease, TableCell cell, std::size_t place,
                                                          int entry, std::uint64_t& later) const {
    const auto* const block = reinterpret_cast<const std::uint64_t*>(lease.block(*sheet, sheet->grid().block_of(cell)));
    return entries.read<Width>(block + place * 2 * Width, sheet->layer_bytes() / sizeof(*block), entry, later);
  }
};

/// Tables under draw rules as the solver reads them: as paged sheets, whose missing blocks are made from the disk.
/// Safe to use from many threads.
class RuledTables {
 public:
  RuledTables(BuildContext& build, DrawRules rules);

  [[nodiscard]] BuildContext& build() const { return build_; }
  [[nodiscard]] const DrawRules& rules() const { return rules_; }
  [[nodiscard]] SheetShelf& shelf() { return shelf_; }

  /// The name of what other tables read of one.
  [[nodiscard]] SheetName name_for_others(Material material, bool arrivals) const {
    return {{material}, arrivals, Known::all, TableEntries(rules_, material).for_others()};
  }
  /// That sheet, in use while it is held. The table's files must be there.
  [[nodiscard]] EntrySheet finished(Material material, bool arrivals = false);
  /// The same for `Entries::worst` or `best`.
  [[nodiscard]] std::shared_ptr<PagedSheet> bound(Material material, Entries bound);
  /// All entries of a table that is being solved.
  [[nodiscard]] EntrySheet in_progress(Material material);
  /// For such a table: what its own men will read, and what later jobs will.
  [[nodiscard]] std::array<SheetKeeper, 2> keepers(Material material);

  /// Whether the rules change no value that others read of a finished table.
  [[nodiscard]] bool is_plain(Material material);

 private:
  [[nodiscard]] int layers_of(const SheetName& name) const {
    return name.entries == Entries::all ? TableEntries(rules_, name.table.material).layers() : 1;
  }

  BuildContext& build_;
  DrawRules rules_;
  SheetShelf shelf_;
  std::mutex mutex_;
  std::map<Material, bool> plain_;
};

}  // namespace crownhead
