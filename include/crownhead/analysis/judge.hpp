#pragma once

#include "crownhead/analysis/judgement.hpp"
#include "crownhead/oracle/library.hpp"

namespace crownhead {

/// Judges a claim of any variant, building tables and searching as far as the oracles' budget allows. With the choice
/// "auto", the rules are those that the claim states, or else those of its position.
///
/// The claim is unknown if neither settles it, or if its variant has no such draw rules, or if its position has no
/// meaning under them. Throws StorageError for a damaged table, and as Budget::require_time() does.
/// If a search refutes it, the folder `certificates` gets a certificate for each value that this rests on.
[[nodiscard]] Judgement judge_claim(Oracles& oracles, const Claim& claim,
                                    const std::optional<std::filesystem::path>& certificates = {});

/// Whether the verdict is what the claim's file foresees: confirmed, or refuted if the file has a correction.
[[nodiscard]] inline bool is_foreseen(const Claim& claim, const Judgement& judgement) {
  return judgement.verdict == (claim.correction.empty() ? ClaimVerdict::confirmed : ClaimVerdict::refuted);
}

}  // namespace crownhead
