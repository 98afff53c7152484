#pragma once

#include <optional>

#include "compression/table_file.hpp"
#include "crownhead/platform/instruction_set.hpp"
#include "crownhead/probe/summary.hpp"
#include "indexing/block_grid.hpp"
#include "probe/block_cache.hpp"

namespace crownhead {

/// One table, read through the cache. Asks about a cell make sense only if the file stores that cell.
class OpenTable {
 public:
  /// Throws CorruptTable if the file does not fit the index.
  OpenTable(const Variant& variant, TableId id, TableIndex index, TableFile file, BlockCache& cache);

  [[nodiscard]] const TableIndex& index() const { return index_; }
  [[nodiscard]] const TableFile& file() const { return file_; }

  /// The value if it is in memory. Takes no lock.
  template <bool Distances>
  [[nodiscard]] std::optional<Code> cached(TableCell cell) const {
    constexpr std::size_t per_page = Distances ? distances_per_page : outcomes_per_page;
    const std::uint64_t block = grid_.block_of(cell);
    const std::size_t offset = grid_.offset_of(cell);
    std::uint64_t& home = tickets_[block * pages_per_block_ + offset / per_page];
    const std::uint64_t ticket = BlockCache::load(home);
    if (ticket == 0) return file_.uniform_value(block);
    const Code code = pick<Distances>(offset % per_page, [&](std::size_t word) { return cache_.word(ticket, word); });
    if (BlockCache::load(home) != ticket) return std::nullopt;
    cache_.mark_used(ticket);
    return code;
  }

  /// Reads the cell's block from the file, puts it into the cache, and gives the value.
  [[nodiscard]] Code load(const File& file, TableCell cell) const;

  [[nodiscard]] TableSummary summary() const;

 private:
  /// A page holds pairs of words, the wins and the losses of 64 cells, or four distances to a word.
  static constexpr std::size_t outcomes_per_page = BlockCache::page_words * 32;
  static constexpr std::size_t distances_per_page = BlockCache::page_words * 4;

  template <bool Distances, class WordAt>
  static Code pick(std::size_t cell, WordAt word_at) {
    if constexpr (Distances) return {static_cast<std::uint16_t>(word_at(cell / 4) >> 16 * (cell % 4))};
    const std::uint64_t win = word_at(cell / 64 * 2) >> cell % 64 & 1;
    const std::uint64_t loss = word_at(cell / 64 * 2 + 1) >> cell % 64 & 1;
    return {static_cast<std::uint16_t>(2 * win + loss)};
  }

  [[nodiscard]] std::vector<std::uint64_t> decode(const EncodedBlock& encoded, std::uint64_t block) const;

  const Variant& variant_;
  TableId id_;
  TableIndex index_;
  TableFile file_;
  BlockGrid grid_;
  BlockCache& cache_;
  InstructionSet instructions_;
  std::size_t pages_per_block_;
  MappedWords tickets_;
};

}  // namespace crownhead
