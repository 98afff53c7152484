#include "probe/open_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compression/bit_moves.hpp"
#include "compression/codecs/modelled_codec.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace crownhead {
namespace {

#if defined(__x86_64__)
[[gnu::target("bmi2,popcnt")]] void spread_with_bmi2(const PackedOutcomes& packed, const CellMask& stored,
                                                     std::uint64_t* pairs) {
  std::size_t used = 0;
  for (const std::uint64_t mask : stored) {
    *pairs++ = _pdep_u64(bits_from(packed.wins.data(), used), mask);
    *pairs++ = _pdep_u64(bits_from(packed.losses.data(), used), mask);
    used += std::popcount(mask);
  }
}
#endif

void spread(const PackedOutcomes& packed, const CellMask& stored, std::uint64_t* pairs,
            [[maybe_unused]] InstructionSet instructions) {
#if defined(__x86_64__)
  if (instructions >= InstructionSet::avx2) return spread_with_bmi2(packed, stored, pairs);
#endif
  std::size_t used = 0;
  for (const std::uint64_t mask : stored) {
    *pairs++ = deposit_bits(bits_from(packed.wins.data(), used), mask);
    *pairs++ = deposit_bits(bits_from(packed.losses.data(), used), mask);
    used += std::popcount(mask);
  }
}

}  // namespace

OpenTable::OpenTable(const Variant& variant, TableId id, TableIndex index, TableFile file, BlockCache& cache)
    : variant_(variant),
      id_(id),
      index_(std::move(index)),
      file_(std::move(file)),
      grid_(index_),
      cache_(cache),
      instructions_(best_instruction_set()),
      pages_per_block_(std::max<std::size_t>(
          1, grid_.cells_per_block() / (id.metric == Metric::wdl ? outcomes_per_page : distances_per_page))),
      tickets_(map_words(grid_.block_count() * pages_per_block_)) {
  if (file_.block_count() != grid_.block_count()) file_.refuse("has the wrong number of blocks");
}

std::vector<std::uint64_t> OpenTable::decode(const EncodedBlock& encoded, std::uint64_t block) const {
  const CellMask stored = stored_cells(variant_, index_, grid_.rows_of(block), grid_.columns_of(block));
  if (id_.metric == Metric::wdl) {
    std::vector<std::uint64_t> pairs(2 * stored.size());
    const BlockPlace place{variant_, index_, grid_.rows_of(block), grid_.columns_of(block), stored};
    spread(is_modelled(encoded) ? decode_modelled(encoded, place) : decode_outcomes(encoded, count_cells(stored)),
           stored, pairs.data(), instructions_);
    return pairs;
  }
  const std::vector<std::uint16_t> codes = decode_distances(encoded, count_cells(stored));
  std::vector<std::uint64_t> words(16 * stored.size());
  auto next = codes.begin();
  for (std::size_t word = 0; word < stored.size(); ++word) {
    for (std::uint64_t rest = stored[word]; rest != 0; rest &= rest - 1) {
      const int cell = std::countr_zero(rest);
      words[16 * word + cell / 4] |= std::uint64_t{*next++} << 16 * (cell % 4);
    }
  }
  return words;
}

Code OpenTable::load(const File& file, TableCell cell) const {
  const std::uint64_t block = grid_.block_of(cell);
  const EncodedBlock encoded = file_.read_block(file, block);
  if (encoded.bytes.empty()) return encoded.uniform;
  std::vector<std::uint64_t> words;
  try {
    words = decode(encoded, block);
  } catch (const MalformedBytes&) {
    file_.refuse(fmt::format("has a malformed block {}", block));
  }
  const std::size_t per_page = words.size() / pages_per_block_;
  for (std::size_t page = 0; page < pages_per_block_; ++page) {
    cache_.store(tickets_[block * pages_per_block_ + page], std::span(words).subspan(page * per_page, per_page));
  }
  const auto word_at = [&](std::size_t word) { return words[word]; };
  return id_.metric == Metric::wdl ? pick<false>(grid_.offset_of(cell), word_at)
                                   : pick<true>(grid_.offset_of(cell), word_at);
}

TableSummary OpenTable::summary() const {
  const Tally& tally = file_.tally();
  TableSummary summary{
      id_,          tally.count(Outcome::win),     tally.count(Outcome::draw), tally.count(Outcome::loss),
      file_.size(), file_.form() != Form::standard};
  if (id_.metric == Metric::wdl) return summary;

  const auto longest = [&](Outcome outcome) -> std::optional<LongestPlay> {
    if (!tally.longest(outcome)) return std::nullopt;
    const std::optional<Position> position = index_.unrank(tally.longest(outcome)->cell);
    if (!position) file_.refuse("names a longest play that is no position");
    return LongestPlay{tally.longest(outcome)->code.plies(variant_, id_.metric), *position};
  };
  summary.longest_win = longest(Outcome::win);
  summary.longest_loss = longest(Outcome::loss);
  for (std::size_t number = 1; number < tally.counts().size(); ++number) {
    const Code code{static_cast<std::uint16_t>(number)};
    if (tally.counts()[number] == 0) continue;
    summary.histogram.push_back({code.plies(variant_, id_.metric), code.outcome(), tally.counts()[number]});
  }
  std::ranges::stable_sort(summary.histogram, {}, &HistogramBar::plies);
  return summary;
}

}  // namespace crownhead
