#include "probe/packed_table.hpp"

#include <fmt/format.h>

#include <cstring>

#include "compression/packed/packed_file.hpp"
#include "indexing/stored_cells.hpp"

namespace crownhead {
namespace {

/// A page also has the entry after its last block's.
constexpr std::size_t blocks_per_directory_page = PageCache::page_words - 1;

template <class T>
auto page_from(std::span<const T> contents) {
  std::array<std::uint64_t, PageCache::page_words> page{};
  std::memcpy(page.data(), contents.data(), std::min(sizeof(page), contents.size_bytes()));
  return page;
}

}  // namespace

PackedTable::PackedTable(TableStore& store, const File& file, TableFile contents)
    : OpenTable(store, file, std::move(contents)), first_directory_page_(memory_.pages.new_keys(directory_pages())) {}

std::uint64_t PackedTable::directory_pages() const {
  return (grid_.block_count() + blocks_per_directory_page - 1) / blocks_per_directory_page;
}

std::vector<BlockEntry> PackedTable::read_directory(Visit& visit) const {
  return read_file(visit, [&](const File& file) { return PackedDirectory(file, file_).take_entries(); });
}

void PackedTable::store_directory_page(std::span<const BlockEntry> entries, std::uint64_t page,
                                       PageCache::Keep keep) const {
  memory_.pages.store(first_directory_page_ + page, page_from(entries.subspan(page * blocks_per_directory_page)), keep);
}

std::optional<Code> PackedTable::look_up_place(const Position& /*position*/, const Place& place, Visit& visit) const {
  const std::uint64_t page = place.block / blocks_per_directory_page;
  std::array<std::uint64_t, 2> words;
  if (!memory_.pages.read(first_directory_page_ + page, place.block % blocks_per_directory_page, words)) {
    if (!visit.may_read()) return std::nullopt;
    // It can only be read whole, so keep as much of it as leaves room for other things.
    const std::vector<BlockEntry> entries = read_directory(visit);
    const std::uint64_t most = memory_.pages.page_capacity() / 8;
    for (std::uint64_t nth = page / most * most; nth < std::min(directory_pages(), (page / most + 1) * most); ++nth) {
      store_directory_page(entries, nth, PageCache::Keep::while_used);
    }
    words = {entries[place.block].word, entries[place.block + 1].word};
  }
  const auto entries = std::bit_cast<Entries>(words);
  if (!entries[0].is_coded()) return entries[0].code();
  const std::optional<Code> code = has_distances() ? decoded<true>(place) : decoded<false>(place);
  if (code || !visit.may_read()) return code;
  return load_block(place.block, entries, visit, PageCache::Keep::while_used)
      .at(place.cell.row * grid_.shape().columns() + place.cell.column);
}

BlockValues PackedTable::load_block(std::uint64_t block, Entries entries, Visit& visit, PageCache::Keep keep) const {
  const EncodedBlock encoded =
      read_file(visit, [&](const File& file) { return read_packed_block(file, file_, block, entries[0], entries[1]); });
  const CellMask stored = stored_cells(variant_, index_, grid_.rows_of(block), grid_.columns_of(block));
  try {
    BlockValues values = decode_packed_block(encoded, file_.header().metric,
                                             {variant_, index_, grid_.rows_of(block), grid_.columns_of(block), stored});
    const auto across = static_cast<unsigned>(grid_.shape().words_across());
    for (unsigned nth = 0; nth < pages_per_block_; ++nth) {
      memory_.pages.store(
          decoded_page(block, nth),
          has_distances()
              ? distance_page(values, {nth / across * distance_page_rows, nth % across * 64})
              : page_from(std::span<const OutcomeBits>(values.outcomes).subspan(nth * outcomes_per_page / 64)),
          keep);
    }
    return values;
  } catch (const MalformedBytes&) {
    file_.refuse(fmt::format("has a malformed block {}", block));
  }
}

std::uint64_t PackedTable::pages_to_preload() const {
  Visit visit{FileAccess::read_files};
  return directory_pages() + std::ranges::count_if(read_directory(visit), &BlockEntry::is_coded) * pages_per_block_;
}

void PackedTable::preload(Visit& visit) const {
  const std::vector<BlockEntry> entries = read_directory(visit);
  for (std::uint64_t page = 0; page < directory_pages(); ++page) {
    store_directory_page(entries, page, PageCache::Keep::for_good);
  }
  for (std::uint64_t block = 0; block < grid_.block_count(); ++block) {
    if (entries[block].is_coded())
      load_block(block, {entries[block], entries[block + 1]}, visit, PageCache::Keep::for_good);
  }
}

}  // namespace crownhead
