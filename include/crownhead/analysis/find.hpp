#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "crownhead/analysis/filter.hpp"
#include "crownhead/indexing/progress.hpp"
#include "crownhead/platform/stop.hpp"

namespace crownhead {

enum class FindOrder : std::uint8_t {
  table,           ///< the quickest; the same on every run
  longest_first,   ///< by the filter's metric, with draws last
  shortest_first,  ///< likewise
};

struct FindOptions {
  FindOrder order = FindOrder::table;
  std::optional<std::uint64_t> limit;  ///< the most positions to give
  int threads = 0;                     ///< 0 for every core
  StopToken stop;                      ///< a request to stop throws Cancelled
  /// The most positions held for sorting. More matches than this cost further passes, not memory.
  std::size_t sort_buffer = std::size_t{1} << 20;
  /// Only so many of the matches, each as likely as any other and none twice. They come in a random order unless they
  /// are sorted, and a smaller sample with the same seed is the beginning of a larger one.
  std::optional<std::uint64_t> sample;
  std::uint64_t seed = 0;
  bool distinct = false;  ///< one match for each set of mirror images
  /// Called on the caller's thread while a pass through the tables is under way, and at its end.
  std::function<void(const Progress&)> on_progress;
};

/// Calls `visit(position, value)` for each position of the material that passes the filter, one call at a time and on
/// the caller's thread, until it returns false. The memory used does not grow with the number of matches.
///
/// Under draw rules a position has used none of its counts, and its length is what Tablebase::distance gives.
/// InvalidInput and MissingTable are thrown before the first call, so the question may be put to OnDemand::answer.
void find_positions(const Tablebase& tablebase, Material material, const Filter& filter,
                    const std::function<bool(const Position&, const Value&)>& visit, const FindOptions& options = {});

/// The same for several materials, which are sorted and sampled as one. Each has its first side to move.
void find_among(const Tablebase& tablebase, std::span<const Material> materials, const Filter& filter,
                const std::function<bool(const Position&, const Value&)>& visit, const FindOptions& options = {});

/// Counts all the positions that pass, whatever the order, the limit and the sample. Throws as find_positions does.
[[nodiscard]] OutcomeCounts count_positions(const Tablebase& tablebase, Material material, const Filter& filter,
                                            const FindOptions& options = {});

}  // namespace crownhead
