#pragma once

#include "probe/open_table.hpp"

namespace crownhead {

/// A table of format 1, or a compact one of format 2. A look-up decodes a whole block, and the cache keeps its decoded
/// pages and those of the directory.
class PackedTable final : public OpenTable {
 public:
  PackedTable(TableStore& store, const File& file, TableFile contents);

  [[nodiscard]] std::uint64_t pages_to_preload() const override;
  void preload(Visit& visit) const override;

 private:
  /// A block's entry and the next.
  using Entries = std::array<BlockEntry, 2>;

  [[nodiscard]] std::optional<Code> look_up_place(const Position& position, const Place& place,
                                                  Visit& visit) const override;
  [[nodiscard]] std::vector<BlockEntry> read_directory(Visit& visit) const;
  [[nodiscard]] std::uint64_t directory_pages() const;
  void store_directory_page(std::span<const BlockEntry> entries, std::uint64_t page, PageCache::Keep keep) const;
  /// Reads and decodes a coded block, and puts it into the cache.
  BlockValues load_block(std::uint64_t block, Entries entries, Visit& visit, PageCache::Keep keep) const;

  PageKey first_directory_page_;
};

}  // namespace crownhead
