// The passes that probe a position at a time. Those in rows/ take a row of outcomes at once.
#pragma once

#include "crownhead/verify/verifier.hpp"
#include "verify/findings.hpp"

namespace crownhead {

/// Calls `check` for random positions, from many threads; for all of them if the table has no more than `count`.
/// The same seed picks the same positions.
void for_each_sample(Pass& pass, std::uint64_t count, std::uint64_t seed,
                     const std::function<void(const Position&, Findings&)>& check);

/// Compares such a sample of a plain table with its successors.
void sample_tables(Pass& pass, std::uint64_t count, std::uint64_t seed);

/// Works out the plain digests and nothing else.
void digest_tables(Pass& pass);

/// Shows that every value of the material, with its distances, is the best of its moves' values. The same for the
/// swapped material and for all the tables behind the two makes a proof. Works out the digests too.
void prove_distances(Pass& pass);

/// About the most bytes that prove_distances() holds at a time, apart from the probe's cache.
[[nodiscard]] std::uint64_t distance_proof_memory(const Variant& variant, Material material);

/// Where a man's sideways step starts the quiet count afresh, values that agree with their moves may still only rest on
/// each other. This shows that each win and loss of the material comes to a capture or an advance in time.
void prove_progress(Pass& pass);

/// The pass over a material's tables under draw rules, at any level that looks at values.
void check_under_rules(Pass& pass, const VerifyOptions& options);

}  // namespace crownhead
