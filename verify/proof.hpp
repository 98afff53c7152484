#pragma once

#include "crownhead/verify/findings.hpp"

namespace crownhead {

/// Shows that every value of the material is the best of its moves' values, and that every win gets somewhere.
/// The same for the swapped material and for all the tables behind the two makes a proof. Works out the digests too.
void prove_tables(Pass& pass);

/// About the most bytes that prove_tables() holds at a time, apart from the probe's cache.
[[nodiscard]] std::uint64_t proof_memory(const Variant& variant, Material material, Distances distances);

}  // namespace crownhead
