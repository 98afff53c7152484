#pragma once

#include "cli/command.hpp"
#include "crownhead/analysis/proof_terms.hpp"

namespace crownhead::cli {

/// --prove, as every command takes it.
struct ProveOption {
  std::optional<double> seconds;

  [[nodiscard]] Argument argument() {
    return {"--prove", &seconds, "The most time to search a position that no table has; 0 for none (a brief search)",
            "SECONDS"};
  }

  /// `briefly` says whether there is a brief search when the option is not given.
  [[nodiscard]] ProofTerms terms(const Common& common, bool briefly) const {
    if (const bool in_range = seconds.value_or(0) >= 0 && seconds.value_or(0) <= max_proof_seconds; !in_range) {
      throw UsageError("--prove takes a number of seconds from 0 to 1000000");
    }
    return {.seconds = seconds || briefly ? seconds : 0, .threads = common.threads};
  }
};

}  // namespace crownhead::cli
