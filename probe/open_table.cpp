#include "probe/open_table.hpp"

#include <algorithm>

namespace crownhead {

OpenTable::OpenTable(Parts parts)
    : variant_(parts.variant),
      memory_(parts.memory),
      index_(std::move(parts.index)),
      grid_(index_),
      pages_per_block_(std::max<std::size_t>(
          1, grid_.cells_per_block() /
                 (parts.file.header().metric == Metric::wdl ? outcomes_per_page : distances_per_page))),
      first_decoded_page_(memory_.pages.new_keys(grid_.block_count() * pages_per_block_)),
      file_(std::move(parts.file)),
      version_(parts.version) {
  file_.require_grid(grid_);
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
  const TableId id = file_.header().id();
  TableSummary summary{id,           tally.count(Outcome::win), tally.count(Outcome::draw), tally.count(Outcome::loss),
                       file_.size(), is_compact(file_.form())};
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
