#include "analysis/find/sample.hpp"

#include <fmt/format.h>

#include "analysis/find/shuffle.hpp"

namespace crownhead {
namespace {

constexpr std::uint64_t tries_per_task = 256;
constexpr std::uint64_t most_tasks = 256;

/// Numbers the cells of several tables, one table after another.
class CellNumbers {
 public:
  explicit CellNumbers(std::span<const Scan> scans) : scans_(scans) {
    for (const Scan& scan : scans) {
      firsts_.push_back(firsts_.back() + scan.index().rows().size() * scan.index().columns().size());
    }
  }

  [[nodiscard]] std::uint64_t size() const { return firsts_.back(); }

  [[nodiscard]] std::optional<Position> match_at(std::uint64_t number, Colour to_move) const {
    const std::size_t nth = std::ranges::upper_bound(firsts_, number) - firsts_.begin() - 1;
    const TableIndex& index = scans_[nth].index();
    const std::uint64_t cell = number - firsts_[nth];
    const std::optional<Position> position =
        index.unrank({cell / index.columns().size(), cell % index.columns().size()}, to_move);
    return position && scans_[nth].accepts(*position) ? position : std::nullopt;
  }

  [[nodiscard]] std::uint64_t number_of(const Position& position) const {
    const auto scan =
        std::ranges::find(scans_, Material::of(position), [](const Scan& one) { return one.index().material(); });
    const TableCell cell = scan->index().rank(position);
    return firsts_[scan - scans_.begin()] + cell.row * scan->index().columns().size() + cell.column;
  }

 private:
  std::span<const Scan> scans_;
  std::vector<std::uint64_t> firsts_{0};
};

/// A scan takes about as long as trying a sixteenth of the cells, and a thousandth tells how rare matches are.
bool scanning_is_quicker(std::uint64_t cells, std::uint64_t tried, std::uint64_t found, std::uint64_t wanted) {
  const double tries_left = static_cast<double>(tried) / static_cast<double>(found + 1) * static_cast<double>(wanted);
  return tried > cells / 1024 && tries_left > static_cast<double>(cells) / 16;
}

}  // namespace

void sample_matches(const ScanSeries& series, Colour to_move, std::uint64_t count, const FindOptions& options,
                    const std::function<bool(const Position&)>& visit) {
  const CellNumbers cells(series.scans());
  const Shuffle shuffle(cells.size(), options.seed);
  std::uint64_t left = count;
  const auto give = [&](const std::vector<Position>& matches) {
    for (auto match = matches.begin(); match != matches.end() && left > 0; ++match) left = visit(*match) ? left - 1 : 0;
  };

  std::uint64_t tried = 0;
  with_threads(options.threads, [&] {
    while (left > 0 && tried < cells.size() &&
           (left > options.sort_buffer || !scanning_is_quicker(cells.size(), tried, count - left, left))) {
      if (options.stop.stop_requested()) throw Cancelled("the search was stopped");
      std::vector<std::vector<Position>> parts(std::min(1 + tried / tries_per_task / 4, most_tasks));
      parallel_for(parts.size(), [&](std::size_t nth) {
        const std::uint64_t first = tried + nth * tries_per_task;
        for (std::uint64_t place = first; place < std::min(first + tries_per_task, cells.size()); ++place) {
          if (const auto match = cells.match_at(shuffle.at(place), to_move)) parts[nth].push_back(*match);
        }
      });
      tried += parts.size() * tries_per_task;
      std::ranges::for_each(parts, give);
    }
  });
  if (left == 0 || tried >= cells.size()) return;
  give(series.least(left, [&](const Position& position) {
    const std::uint64_t place = shuffle.place_of(cells.number_of(position));
    return place >= tried ? std::optional(place) : std::nullopt;
  }));
}

std::optional<Position> random_position(const Tablebase& tablebase, Material material, const Filter& filter,
                                        const FindOptions& options, const std::function<bool(const Position&)>& suits) {
  constexpr std::uint64_t most_offered = 1 << 14;
  std::optional<Position> chosen;
  sample_matches(ScanSeries(tablebase, {&material, 1}, filter, options, false), filter.to_move,
                 suits ? most_offered : 1, options, [&](const Position& position) {
                   if (!suits || suits(position)) chosen = position;
                   return !chosen;
                 });
  return chosen;
}

std::vector<Position> random_positions(const Tablebase& tablebase, std::span<const Material> materials,
                                       const Filter& filter, std::uint64_t count, const FindOptions& options) {
  const ScanSeries series(tablebase, materials, filter, options, false);
  std::vector<Position> positions;
  positions.reserve(count);
  sample_matches(series, filter.to_move, count, options, [&](const Position& position) {
    positions.push_back(position);
    return true;
  });
  if (positions.empty() && count > 0) {
    throw LimitExceeded(filter.wdl ? fmt::format("no {} of these materials meets the conditions", name_of(*filter.wdl))
                                   : "no position of these materials meets the conditions");
  }
  // If there are too few, they are all here, and in a random order.
  for (std::size_t again = 0; positions.size() < count; ++again) positions.push_back(positions[again]);
  return positions;
}

std::vector<Position> balanced_positions(const Tablebase& tablebase, std::span<const Material> materials, Filter filter,
                                         std::uint64_t count, const FindOptions& options) {
  std::vector<Position> positions;
  positions.reserve(count);
  for (std::uint64_t shares_left = 3; const Outcome outcome : {Outcome::loss, Outcome::draw, Outcome::win}) {
    filter.wdl = outcome;
    const std::vector<Position> share =
        random_positions(tablebase, materials, filter, (count - positions.size()) / shares_left--, options);
    positions.insert(positions.end(), share.begin(), share.end());
  }
  return positions;
}

}  // namespace crownhead
