#include "analysis/find/scan_series.hpp"

#include <limits>
#include <set>

namespace crownhead {

ScanSeries::ScanSeries(const Tablebase& tablebase, std::span<const Material> materials, const Filter& filter,
                       const FindOptions& options, bool needs_lengths)
    : options_(options) {
  // A refusal should not come after tables have been built for the materials before it.
  for (const Material material : materials) require_applicable(tablebase.variant(), material, filter);
  std::set<Material> named;
  for (const Material material : materials) {
    if (!named.insert(material).second) continue;
    scans_.emplace_back(tablebase, material, filter, options, needs_lengths);
    positions_before_.push_back(positions_before_.back() + position_count(tablebase.variant(), material));
  }
}

Scan::Listener ScanSeries::listener(std::size_t nth, Clock::time_point start) const {
  return [this, nth, start](double share) {
    if (!options_.on_progress) return;
    const std::uint64_t own = positions_before_[nth + 1] - positions_before_[nth];
    const std::uint64_t done = positions_before_[nth] + static_cast<std::uint64_t>(share * static_cast<double>(own));
    const std::uint64_t total = positions_before_.back();
    const double seconds = std::max(1e-6, std::chrono::duration<double>(Clock::now() - start).count());
    const double rate = static_cast<double>(std::max<std::uint64_t>(done, 1)) / seconds;
    options_.on_progress(
        {{scans_[nth].index().material()}, done, total, seconds, rate, static_cast<double>(total - done) / rate});
  };
}

OutcomeCounts ScanSeries::count() const {
  const Clock::time_point start = Clock::now();
  OutcomeCounts counts;
  for (std::size_t nth = 0; nth < scans_.size(); ++nth) counts += scans_[nth].count(listener(nth, start));
  return counts;
}

std::vector<Position> ScanSeries::least(std::size_t most, const KeyOf& key_of) const {
  using Keyed = std::pair<std::uint64_t, Position>;
  std::vector<Keyed> held;
  std::uint64_t too_great = std::numeric_limits<std::uint64_t>::max();
  const auto trim = [&] {
    std::ranges::stable_sort(held, {}, &Keyed::first);
    if (held.size() < most) return;
    held.resize(most);
    too_great = held.back().first;
  };
  run<std::vector<Keyed>>(
      [&](std::vector<Keyed>& part, const Position& position) {
        const std::optional<std::uint64_t> key = key_of(position);
        if (key && *key < too_great) part.emplace_back(*key, position);
      },
      [&](const std::vector<Keyed>& part) {
        held.insert(held.end(), part.begin(), part.end());
        if (held.size() > most + most / 2) trim();
        return true;
      });
  trim();
  std::vector<Position> positions(held.size());
  std::ranges::transform(held, positions.begin(), &Keyed::second);
  return positions;
}

}  // namespace crownhead
