#pragma once

#include "verify/findings.hpp"

namespace crownhead {

/// Shows that every value of the material, with its distances, is the best of its moves' values. The same for the
/// swapped material and for all the tables behind the two makes a proof. Works out the digests too.
void prove_distances(Pass& pass);

/// About the most bytes that prove_distances() holds at a time, apart from the probe's cache.
[[nodiscard]] std::uint64_t distance_proof_memory(const Variant& variant, Material material);

}  // namespace crownhead
