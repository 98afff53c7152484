#pragma once

#include "verify/findings.hpp"
#include "verify/rows/table_rows.hpp"

namespace crownhead::checking {

/// Shows that every outcome of the material is the best of its moves' outcomes, and that every win gets somewhere.
/// The same for the swapped material and for all the tables behind the two makes a proof. Works out the digest too.
void prove_outcomes(Pass& pass, TableRows& tables);

/// About the most bytes that prove_outcomes() holds at a time, apart from the replies that the tables keep.
[[nodiscard]] std::uint64_t outcome_proof_memory(const Variant& variant, Material material, int threads);

}  // namespace crownhead::checking
