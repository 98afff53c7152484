#pragma once

#include "analysis/find/scan_series.hpp"

namespace crownhead {

/// Gives up to `count` of the survey's matches, in a random order and none twice, until `visit` returns false.
///
/// They are the first in one shuffle of all the cells. Trying cells in that order and scanning for the earliest come
/// to the same, so it tries cells while matches are common, and scans once they prove rare.
void sample_matches(const ScanSeries& survey, Colour to_move, std::uint64_t count, const FindOptions& options,
                    const std::function<bool(const Position&)>& visit);

}  // namespace crownhead
