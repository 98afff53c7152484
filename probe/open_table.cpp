#include "probe/open_table.hpp"

#include <algorithm>

#include "compression/packed/packed_file.hpp"
#include "compression/paged/paged_file.hpp"
#include "probe/packed_table.hpp"
#include "probe/paged_table.hpp"

namespace crownhead {

std::unique_ptr<OpenTable> OpenTable::open(TableStore& store, const File& file, TableId id,
                                           const DrawRules& /*rules*/) {
  require_indexable(store.variant, id.material);
  TableFile contents(file, store.variant, id);
  if (contents.is_outdated()) return nullptr;
  if (contents.header().is_paged()) return std::make_unique<PagedTable>(store, file, std::move(contents));
  return std::make_unique<PackedTable>(store, file, std::move(contents));
}

OpenTable::OpenTable(TableStore& store, const File& file, TableFile contents)
    : TableHandle(store, file, contents.header().id()),
      pages_per_block_(std::max<std::size_t>(
          1, grid_.cells_per_block() / (id().metric == Metric::wdl ? outcomes_per_page : distances_per_page))),
      first_decoded_page_(memory_.pages.new_keys(grid_.block_count() * pages_per_block_)),
      file_(std::move(contents)) {
  file_.require_grid(grid_);
}

void OpenTable::check(const File& file) const {
  const TableFile contents(file, variant_, id());
  if (contents.header().is_paged()) {
    constexpr std::uint64_t at_once = 256;
    Bytes pages(at_once * page_bytes);
    for (std::uint64_t first = 0; first < PagedFile::page_count(contents); first += at_once) {
      PagedFile(file, contents).read_pages(first, pages);
    }
    return;
  }
  const PackedDirectory directory(file, contents);
  for (std::uint64_t block = 0; block < contents.block_count(); ++block) {
    std::ignore = read_packed_block(file, contents, block, directory.entries()[block], directory.entries()[block + 1]);
  }
}

void OpenTable::prefetch(TableCell cell, bool deeper) const {
  const Place place = place_of<false>(cell);
  if (!deeper) memory_.pages.prefetch(place.page, place.word);
}

OpenTable::Page OpenTable::distance_page(const BlockValues& values, BlockCell corner) {
  std::array<Code, distances_per_page> codes{};
  for (std::size_t row = 0; row < distance_page_rows; ++row) {
    const std::size_t first = (corner.row + row) * values.shape.columns() + corner.column;
    for (std::uint64_t rest = values.outcomes[first / 64].decided(); rest != 0; rest &= rest - 1) {
      codes[64 * row + std::countr_zero(rest)] = values.at(first + std::countr_zero(rest));
    }
  }
  return std::bit_cast<Page>(codes);
}

TableSummary OpenTable::summary() const {
  const Tally& tally = file_.tally();
  const TableId id = this->id();
  TableSummary summary{id,           tally.count(Outcome::win),  tally.count(Outcome::draw), tally.count(Outcome::loss),
                       file_.size(), file_.header().is_compact()};
  summary.cached_bytes = file_.header().is_paged() ? file_.size() : summary.positions() / 4;
  if (id.metric == Metric::wdl) return summary;

  const auto longest = [&](Outcome outcome) -> std::optional<LongestPlay> {
    if (!tally.longest(outcome)) return std::nullopt;
    const std::optional<Position> position = index_.unrank(tally.longest(outcome)->cell);
    if (!position) file_.refuse("names a longest play that is no position");
    return LongestPlay{tally.longest(outcome)->code.plies(variant_, id.metric), *position};
  };
  summary.longest_win = longest(Outcome::win);
  summary.longest_loss = longest(Outcome::loss);
  for (std::size_t number = 1; number < tally.counts().size(); ++number) {
    const Code code{static_cast<std::uint16_t>(number)};
    if (tally.counts()[number] == 0) continue;
    summary.histogram.push_back({code.plies(variant_, id.metric), code.outcome(), tally.counts()[number]});
  }
  std::ranges::stable_sort(summary.histogram, {}, &HistogramBar::plies);
  return summary;
}

}  // namespace crownhead
