#include "analysis/find/scan.hpp"

#include "analysis/find/bands.hpp"
#include "analysis/find/required_tables.hpp"

namespace crownhead {

Material scannable(const Tablebase& tablebase, Material material, const Filter& filter, bool needs_lengths) {
  require_applicable(tablebase.variant(), material, filter);
  const Metric metric = needs_lengths || filter.bounds_length() ? filter.metric : Metric::wdl;
  require_tables(tablebase, {material, metric});
  if (filter.only_move || filter.unique_solution || filter.sacrifice) {
    require_play(tablebase, material, filter.unique_solution.value_or(1));
  }
  return material;
}

Scan::Scan(const Tablebase& tablebase, Material material, const Filter& filter, const FindOptions& options,
           bool needs_lengths)
    : tablebase_(tablebase),
      filter_(filter),
      options_(options),
      index_(tablebase.variant(), scannable(tablebase, material, filter, needs_lengths)) {
  if (options.distinct) symmetries_ = symmetries_of(tablebase.variant(), material);
}

// Only the conditions on squares can tell images apart, and one that fails them does not stand for its set.
bool Scan::is_first_image(const Position& position) const {
  return std::ranges::none_of(symmetries_, [&](const BoardSymmetry& symmetry) {
    const Position image = symmetry.of(position);
    return image < position && is_placed(tablebase_.variant(), filter_, image);
  });
}

bool Scan::for_each_batch(bool wants_outcomes, const Listener& listener,
                          const std::function<bool(std::span<const Portion>)>& work) const {
  const std::size_t most = 4 * static_cast<std::size_t>(threads_meant(options_.threads));
  const auto height = static_cast<double>(index_.rows().size());
  std::vector<Portion> batch;
  std::size_t batch_size = 1;  // it grows, since a few matches are often all that is wanted
  const auto flush = [&](IndexRange rows, IndexRange columns) {
    if (options_.stop.stop_requested()) throw Cancelled("the search was stopped");
    if (!batch.empty() && !work(batch)) return false;
    batch.clear();
    batch_size = std::min(2 * batch_size, most);
    const double across = static_cast<double>(columns.begin) + static_cast<double>(columns.size() * rows.end) / height;
    if (listener) listener(across / static_cast<double>(index_.columns().size()));
    return true;
  };
  const auto go_through = [&](const std::vector<FilteredBlock>& band) {
    for (const FilteredBlock& block : band) {
      const std::size_t words = block.columns.size() / 64 * Axis::narrow_strip;
      for (std::size_t first = 0; first < block.cells.size(); first += words) {
        if (std::ranges::all_of(std::span(block.cells).subspan(first, words), std::logical_not{})) continue;
        const ArmyIndex row = block.rows.begin + first / words * Axis::narrow_strip;
        batch.push_back({&block, {row, row + Axis::narrow_strip}, {first, first + words}});
        if (batch.size() >= batch_size && !flush(batch.back().rows, block.columns)) return false;
      }
    }
    return flush(band.back().rows, band.back().columns);
  };
  bool whole = true;
  with_threads(options_.threads, [&] {
    Bands bands(tablebase_, index_, filter_, wants_outcomes, options_.stop);
    while (whole) {
      const std::vector<FilteredBlock> band = bands.next();
      if (band.empty()) break;
      whole = go_through(band);
    }
  });
  return whole;
}

void Scan::for_each_match(const Portion& portion,
                          const std::function<void(const Position&, std::size_t)>& visit) const {
  const Board& board = tablebase_.variant().board();
  const FilteredBlock& block = *portion.block;
  const Colour mover = filter_.to_move;
  std::vector<Army> waiters(block.columns.size());
  index_.columns().for_each(block.columns, [&](ArmyIndex column, const Army& army) {
    waiters[column - block.columns.begin] = mover == Colour::black ? army : turned(board, army);
  });
  const std::size_t width = waiters.size() / 64;
  index_.rows().for_each(portion.rows, [&](ArmyIndex row, const Army& army) {
    Position position{.to_move = mover};
    position.army(mover) = mover == Colour::white ? army : turned(board, army);
    const std::size_t first = (row - block.rows.begin) * width;
    for (std::size_t word = 0; word < width; ++word) {
      for (std::uint64_t rest = block.cells[first + word]; rest != 0; rest &= rest - 1) {
        const std::size_t column = 64 * word + std::countr_zero(rest);
        position.army(opponent(mover)) = waiters[column];
        if (block.settled ? is_first_image(position) : accepts(position)) visit(position, 64 * first + column);
      }
    }
  });
}

Outcome Scan::outcome_of(const Portion& portion, const Position& position, std::size_t cell) const {
  const auto& outcomes = portion.block->outcomes;
  return outcomes.empty() ? tablebase_.wdl(position) : outcomes[cell / 64].at(cell % 64).outcome();
}

OutcomeCounts Scan::count_portion(const Portion& portion) const {
  const FilteredBlock& block = *portion.block;
  OutcomeCounts counts;
  if (!block.settled || block.outcomes.empty() || !symmetries_.empty()) {
    for_each_match(
        portion, [&](const Position& position, std::size_t cell) { ++counts.of(outcome_of(portion, position, cell)); });
    return counts;
  }
  for (std::size_t word = portion.words.begin; word < portion.words.end; ++word) {
    counts.wins += count_bits(block.cells[word] & block.outcomes[word].wins);
    counts.draws += count_bits(block.cells[word] & ~block.outcomes[word].decided());
    counts.losses += count_bits(block.cells[word] & block.outcomes[word].losses);
  }
  return counts;
}

OutcomeCounts Scan::count(const Listener& listener) const {
  OutcomeCounts counts;
  for_each_batch(true, listener, [&](std::span<const Portion> portions) {
    std::vector<OutcomeCounts> parts(portions.size());
    parallel_for(parts.size(), [&](std::size_t nth) { parts[nth] = count_portion(portions[nth]); });
    for (const OutcomeCounts& part : parts) counts += part;
    return true;
  });
  return counts;
}

}  // namespace crownhead
