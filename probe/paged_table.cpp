#include "probe/paged_table.hpp"

#include <fmt/format.h>

#include "compression/best_instructions.hpp"
#include "compression/block_reader.hpp"
#include "compression/learned/learned_codec.hpp"
#include "compression/paged/distance_codec.hpp"
#include "compression/paged/paged_file.hpp"
#include "indexing/stored_cells.hpp"

namespace crownhead {
namespace {

constexpr std::size_t stream_words_per_page = page_contents / sizeof(std::uint64_t);
static_assert(page_bytes == PageCache::page_words * sizeof(std::uint64_t));

// A page is decoded once the look-ups in it have cost about as much as that does.
constexpr unsigned visits_to_decode_outcomes = 24;
constexpr unsigned visits_to_decode_distances = 12;

std::span<std::uint8_t> bytes_in(std::span<std::uint64_t> words) {
  return {reinterpret_cast<std::uint8_t*>(words.data()), words.size_bytes()};
}

}  // namespace

/// The file's stream from some offset on, as a BlockSource.
struct PagedTable::Stream {
  const PagedTable& table;
  Visit& visit;
  std::uint64_t start;

  [[nodiscard, gnu::always_inline]] std::uint8_t* fetch(std::uint64_t offset, std::size_t size,
                                                        std::uint64_t* buffer) const {
    offset += start;
    if (offset + size > table.stream_size_) throw MalformedBytes();
    const std::uint64_t first = offset / 8;
    const std::span words(buffer, (offset % 8 + size + 7) / 8);
    const std::size_t within = first % stream_words_per_page;
    const bool held = within + words.size() <= stream_words_per_page &&
                      table.memory_.pages.read(table.first_page_ + first / stream_words_per_page, within, words);
    if (!held && !table.load_words(first, words, visit)) return nullptr;
    return reinterpret_cast<std::uint8_t*>(buffer) + offset % 8;
  }

  void prefetch(std::uint64_t offset) const {
    const std::uint64_t word = (start + offset) / 8;
    table.memory_.pages.prefetch(table.first_page_ + word / stream_words_per_page, word % stream_words_per_page);
  }

  [[nodiscard, gnu::always_inline]] static std::optional<BlockEntry> entry(const PagedTable& table, Visit& visit,
                                                                           std::uint64_t block) {
    BlockEntry entry;
    const std::uint64_t word = table.file_.header().directory_offset / 8 + block;
    if (Stream{table, visit, 0}.fetch(8 * word, sizeof(entry), &entry.word) == nullptr) return std::nullopt;
    return entry;
  }
};

PagedTable::PagedTable(TableStore& store, const File& file, TableFile contents)
    : OpenTable(store, file, std::move(contents)),
      first_page_(memory_.pages.new_keys(PagedFile::page_count(file_))),
      stream_size_(PagedFile::stream_size(file_)) {}

[[gnu::noinline]] bool PagedTable::load_words(std::uint64_t first, std::span<std::uint64_t> words, Visit& visit) const {
  while (!words.empty()) {
    const std::uint64_t number = first / stream_words_per_page;
    const std::size_t within = first % stream_words_per_page;
    const std::span part = words.first(std::min(words.size(), stream_words_per_page - within));
    if (!memory_.pages.read(first_page_ + number, within, part)) {
      if (!visit.may_read()) return false;
      Page page;
      read_file(visit, [&](const File& file) { PagedFile(file, file_).read_pages(number, bytes_in(page)); });
      memory_.pages.store(first_page_ + number, page, PageCache::Keep::while_used);
      std::copy_n(&page[within], part.size(), part.begin());
    }
    first += part.size();
    words = words.subspan(part.size());
  }
  return true;
}

[[gnu::flatten]] std::optional<Code> PagedTable::look_up_place(const Position& position, const Place& place,
                                                               Visit& visit) const {
  try {
    const std::optional<BlockEntry> entry = Stream::entry(*this, visit, place.block);
    if (!entry) return std::nullopt;
    if (!entry->is_coded()) {
      if (entry->code() == left_out) throw MalformedBytes();
      return entry->code();
    }
    const Stream block{*this, visit, entry->offset()};
    if (LearnedLayout{entry->note()}.is_learned()) return learned_value(block, *entry, position, place.cell);
    if (has_distances()) return distance_in(block, place);
    if (const std::optional<Code> code = decoded<false>(place)) return code;
    if (visit.thread.visits_often(place.page, visits_to_decode_outcomes)) {
      if (const std::optional<Code> code = decode_outcome_page(block, *entry, place)) return code;
    }
    return outcome_at(block, {entry->note()}, grid_.shape(), place.cell);
  } catch (const MalformedBytes&) {
    file_.refuse(fmt::format("has a malformed block {}", place.block));
  }
}

[[gnu::noinline]] const Model* PagedTable::load_model(Visit& visit) const {
  const std::scoped_lock lock(loading_model_);
  if (!model_) model_ = read_file(visit, [&](const File& file) { return read_model(file, file_, variant_); });
  has_model_.store(model_.has_value(), std::memory_order_release);
  return model_ ? &*model_ : nullptr;
}

[[gnu::noinline]] std::optional<Code> PagedTable::learned_value(const Stream& block, BlockEntry entry,
                                                                const Position& position, BlockCell cell) const {
  if (!has_model_.load(std::memory_order_acquire)) {
    if (!block.visit.may_read()) return std::nullopt;
    if (load_model(block.visit) == nullptr) throw MalformedBytes();
  }
  const Forecast forecast = model_->forecast(position);
  return with_best_instructions([&](InstructionSet) {
    return learned_value_at(block, model_->subject(), forecast, {entry.note()},
                            cell.row << grid_.column_shift | cell.column);
  });
}

[[gnu::noinline]] std::optional<Code> PagedTable::decode_outcome_page(const Stream& block, BlockEntry entry,
                                                                      const Place& place) const {
  const BlockShape shape = grid_.shape();
  std::array<OutcomeBits, outcomes_per_page / 64> outcomes;
  const auto rows = static_cast<unsigned>(std::min(shape.rows(), outcomes_per_page / shape.columns()));
  if (!decode_outcome_rows(block, {entry.note()}, shape, place.cell.row / rows * rows,
                           std::span(outcomes).first(rows * shape.words_across()))) {
    return std::nullopt;
  }
  const auto page = std::bit_cast<Page>(outcomes);
  memory_.pages.store(place.page, page, PageCache::Keep::if_free);
  return pick<false>(&page[place.word], place.cell);
}

[[gnu::noinline]] std::optional<Code> PagedTable::distance_in(const Stream& block, const Place& place) const {
  static_assert(distance_page_rows == plot_side);
  if (const std::optional<Code> code = decoded<true>(place)) return code;
  const bool whole_page = block.visit.thread.visits_often(place.page, visits_to_decode_distances);
  const BlockCell corner{place.cell.row / plot_side * plot_side, place.cell.column / 64 * 64};
  const unsigned row = place.cell.row - corner.row;
  const unsigned column = place.cell.column - corner.column;

  DistanceReader reader(block, grid_.shape());
  BlockValues values(BlockShape::of(plot_side, 64), file_.header().metric);
  if (!reader.open() || !reader.outcomes_around(corner, std::span<OutcomeBits, plot_side>(values.outcomes))) {
    return std::nullopt;
  }
  if (!whole_page && values.outcomes[row].at(column) == Code{}) return Code{};

  const unsigned first = whole_page ? 0 : row / ribbon_rows * ribbon_rows;
  const unsigned end = whole_page ? plot_side : row + 1;
  const ArmyIndex top = grid_.rows_of(place.block).begin + corner.row;
  const ArmyIndex left = grid_.columns_of(place.block).begin + corner.column;
  CellMask decided = stored_cells(variant_, index_, {top + first, top + end}, {left, left + 64});
  for (unsigned nth = first; nth < end; ++nth) {
    OutcomeBits& outcomes = values.outcomes[nth];
    outcomes = {outcomes.wins & decided[nth - first], outcomes.losses & decided[nth - first]};
    decided[nth - first] = outcomes.decided();
  }
  if (!whole_page) decided.back() &= ~std::uint64_t{0} >> (63 - column);
  for (unsigned nth = first; nth < end; nth += ribbon_rows) {
    const std::span<const std::uint64_t> rows(&decided[nth - first], std::min(ribbon_rows, end - nth));
    if (!reader.ribbon({corner.row + nth, corner.column}, rows, &values.steps[64 * nth], 64)) return std::nullopt;
  }
  if (whole_page) memory_.pages.store(place.page, distance_page(values, {0, 0}), PageCache::Keep::if_free);
  return values.at(64 * row + column);
}

void PagedTable::prefetch(TableCell cell, bool deeper) const {
  const Place place = place_of<false>(cell);
  Visit visit{FileAccess::memory_only};
  try {
    const std::optional<BlockEntry> entry = Stream::entry(*this, visit, place.block);
    if (!entry || !entry->is_coded()) return;
    const Stream block{*this, visit, entry->offset()};
    const OutcomeLayout layout{entry->note()};
    const LearnedLayout learned{entry->note()};
    if (learned.is_learned() ? learned.sure_level() == 0 : memory_.pages.prefetch(place.page, place.word)) return;
    const Segments spans = learned.is_learned() ? learned.segments() : layout.spans(grid_.shape());
    const unsigned span = learned.is_learned() ? learned.segment_of(static_cast<std::uint32_t>(grid_.offset_of(cell)))
                                               : plot_of(grid_.shape(), place.cell) >> layout.span_shift();
    if (!deeper) return block.prefetch(spans.mark_of(span));
    std::array<std::uint64_t, words_to_fetch(Segments::mark_bytes)> buffer;
    const std::uint8_t* const mark = block.fetch(spans.mark_of(span), Segments::mark_bytes, buffer.data());
    if (mark == nullptr) return;
    const auto [offset, size] = spans.extent_of(span, mark);
    block.prefetch(offset);
    block.prefetch(offset + size);
  } catch (const MalformedBytes&) {  // NOLINT(bugprone-empty-catch): the look-up will say so
  }
}

std::uint64_t PagedTable::pages_to_preload() const { return PagedFile::page_count(file_); }

void PagedTable::preload(Visit& visit) const {
  if (file_.header().is_compact()) load_model(visit);
  constexpr std::size_t at_once = 64;
  std::vector<std::uint64_t> words(at_once * PageCache::page_words);
  for (std::uint64_t first = 0, end = pages_to_preload(); first < end; first += at_once) {
    read_file(visit, [&](const File& file) { PagedFile(file, file_).read_pages(first, bytes_in(words)); });
    for (std::size_t nth = 0; nth < at_once && first + nth < end; ++nth) {
      memory_.pages.store(first_page_ + (first + nth),
                          std::span(words).subspan(nth * PageCache::page_words, PageCache::page_words),
                          PageCache::Keep::for_good);
    }
  }
}

}  // namespace crownhead
