#pragma once

#include "analysis/find/scan_series.hpp"

// Random positions, for find, for exercises and for training. A seed gives the same ones on every machine.

namespace crownhead {

/// Gives up to `count` of the scans' matches, in a random order and none twice, until `visit` returns false.
///
/// They are the first in one shuffle of all the cells. Trying cells in that order and scanning for the earliest come
/// to the same, so it tries cells while matches are common, and scans once they prove rare.
void sample_matches(const ScanSeries& series, Colour to_move, std::uint64_t count, const FindOptions& options,
                    const std::function<bool(const Position&)>& visit);

// Of the options, these use the seed, the threads and the stop. They throw as find_positions() does.

/// A position that passes the filter and then `suits`, which is asked about some thousands of matches at most.
[[nodiscard]] std::optional<Position> random_position(const Tablebase& tablebase, Material material,
                                                      const Filter& filter, const FindOptions& options,
                                                      const std::function<bool(const Position&)>& suits = {});

/// Exactly `count` positions that pass the filter, each as likely as any other. None comes twice until all have come.
/// Throws LimitExceeded if there is none.
[[nodiscard]] std::vector<Position> random_positions(const Tablebase& tablebase, std::span<const Material> materials,
                                                     const Filter& filter, std::uint64_t count,
                                                     const FindOptions& options);

/// The same with as many wins as draws and losses, as nearly as the count allows. Throws LimitExceeded if one of the
/// three does not occur.
[[nodiscard]] std::vector<Position> balanced_positions(const Tablebase& tablebase, std::span<const Material> materials,
                                                       Filter filter, std::uint64_t count, const FindOptions& options);

}  // namespace crownhead
