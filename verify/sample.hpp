#pragma once

#include "verify/findings.hpp"

namespace crownhead {

/// Calls `check` for random positions, from many threads; for all of them if the table has no more than `count`.
/// The same seed picks the same positions.
void for_each_sample(Pass& pass, std::uint64_t count, std::uint64_t seed,
                     const std::function<void(const Position&, Findings&)>& check);

/// Compares such a sample of a plain table with its successors.
void sample_tables(Pass& pass, std::uint64_t count, std::uint64_t seed);

}  // namespace crownhead
