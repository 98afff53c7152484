#pragma once

#include <optional>

#include "compression/table_file.hpp"
#include "crownhead/probe/summary.hpp"
#include "probe/table_store.hpp"

namespace crownhead {

/// One plain table, read through the cache. Asks about a cell make sense only if the file stores that cell.
///
/// The cache may also hold *decoded pages* of it: 16,384 outcomes in reading order, as OutcomeBits, or the codes of
/// 32 rows by 64 columns of distances.
class OpenTable : public TableHandle {
 public:
  static constexpr std::size_t outcomes_per_page = PageCache::page_words * 32;
  static constexpr std::size_t distances_per_page = PageCache::page_words * 4;
  static constexpr unsigned distance_page_rows = distances_per_page / 64;

  /// Null if the file is outdated. Throws CorruptTable.
  [[nodiscard]] static std::unique_ptr<OpenTable> open(TableStore& store, const File& file, TableId id,
                                                       const DrawRules& rules);

  /// Throws CorruptTable if the contents do not fit the index.
  OpenTable(TableStore& store, const File& file, TableFile contents);
  virtual ~OpenTable() = default;

  [[nodiscard]] const TableFile& file() const { return file_; }

  /// Nothing if that takes a read which the visit may not make. Throws CorruptTable, StorageError and FileReplaced.
  template <bool Distances>
  [[nodiscard]] std::optional<Code> look_up(const Position& position, TableCell cell, Visit& visit) const {
    return look_up_place(position, place_of<Distances>(cell), visit);
  }

  /// Starts to fetch the memory that a look-up of an outcome will read. A second call, a little later and with
  /// `deeper`, goes on to what that memory points to.
  virtual void prefetch(TableCell cell, bool deeper) const;

  /// The pages that preload() keeps.
  [[nodiscard]] virtual std::uint64_t pages_to_preload() const = 0;
  /// Puts all that a look-up may need into the cache for good. Throws as look_up() does.
  virtual void preload(Visit& visit) const = 0;

  [[nodiscard]] TableSummary summary() const;
  /// Tests every checksum of the file that is there now.
  void check(const File& file) const;

 protected:
  /// Where a cell is: in its block, and in its decoded page.
  struct Place {
    std::uint64_t block;
    BlockCell cell;
    PageKey page;
    std::size_t word;
  };

  template <bool Distances>
  [[nodiscard]] Place place_of(TableCell table_cell) const {
    const std::uint64_t block = grid_.block_of(table_cell);
    const BlockCell cell = grid_.within_block(table_cell);
    if constexpr (Distances) {
      return {block, cell,
              decoded_page(block, cell.row / distance_page_rows * grid_.shape().words_across() + cell.column / 64),
              (cell.row % distance_page_rows * 64 + cell.column % 64) / 4};
    }
    const std::size_t offset = grid_.offset_of(table_cell);
    return {block, cell, decoded_page(block, offset / outcomes_per_page), offset % outcomes_per_page / 64 * 2};
  }

  /// From the words at the cell's place in its decoded page.
  template <bool Distances>
  [[nodiscard]] static Code pick(const std::uint64_t* words, BlockCell cell) {
    if constexpr (Distances) return {static_cast<std::uint16_t>(words[0] >> 16 * (cell.column % 4))};
    return OutcomeBits{words[0], words[1]}.at(cell.column % 64);
  }

  /// The value, if the cell's decoded page is in the cache.
  template <bool Distances>
  [[nodiscard]] std::optional<Code> decoded(const Place& place) const {
    std::array<std::uint64_t, Distances ? 1 : 2> words;
    if (!memory_.pages.read(place.page, place.word, words)) return std::nullopt;
    return pick<Distances>(words.data(), place.cell);
  }

  [[nodiscard]] virtual std::optional<Code> look_up_place(const Position& position, const Place& place,
                                                          Visit& visit) const = 0;

  [[nodiscard]] PageKey decoded_page(std::uint64_t block, std::size_t nth) const {
    return first_decoded_page_ + (block * pages_per_block_ + nth);
  }
  [[nodiscard]] bool has_distances() const { return file_.header().metric != Metric::wdl; }

  /// Lays out the distances of 32 rows by 64 columns, from that corner of a block, as a decoded page.
  [[nodiscard]] static Page distance_page(const BlockValues& values, BlockCell corner);

  std::size_t pages_per_block_;
  PageKey first_decoded_page_;
  TableFile file_;
};

}  // namespace crownhead
