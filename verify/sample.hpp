#pragma once

#include "crownhead/verify/findings.hpp"

namespace crownhead {

/// Compares random positions with their successors; all of them if the table has no more than `count`.
/// The same seed picks the same positions.
void sample_tables(Pass& pass, std::uint64_t count, std::uint64_t seed);

}  // namespace crownhead
