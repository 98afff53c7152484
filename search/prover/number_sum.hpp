#pragma once

#include <array>
#include <cmath>

#include "search/prover/proof_entry.hpp"

namespace crownhead::searching {

[[nodiscard]] inline int as_number(int value) { return std::clamp(value, 1, max_proof_number); }

/// Gathers a position's proof numbers for one goal from those of the positions that its moves lead to.
class NumberSum {
 public:
  /// `reply` is for the opposed goal, which it has not settled.
  void add(ProofNumbers reply) {
    easiest_ = std::min(easiest_, reply.miss);
    hardest_ = std::max(hardest_, reply.reach);
    const std::size_t gap = std::abs(sum_ - reply.reach);
    sum_ = std::max(sum_, reply.reach) + (sum_ > 0 && gap < excess.size() ? excess[gap] : 0);
  }

  /// The easiest move is enough to reach the goal, and every move must be refuted to miss it.
  [[nodiscard]] ProofNumbers numbers() const { return {as_number(easiest_), as_number(sum_)}; }
  /// What the other moves add to the one that is hardest to refute.
  [[nodiscard]] int surcharge() const { return sum_ - hardest_; }

 private:
  /// What the logarithm of a sum exceeds that of its larger term by, for each difference between the two.
  static inline const std::array<std::uint8_t, 128> excess = []() noexcept {
    std::array<std::uint8_t, 128> all{};
    for (std::size_t gap = 0; gap < all.size(); ++gap) {
      all[gap] = static_cast<std::uint8_t>(
          std::lround(doubling * std::log2(1 + std::exp2(-static_cast<double>(gap) / doubling))));
    }
    return all;
  }();

  int easiest_ = max_proof_number;
  int hardest_ = 0;
  int sum_ = 0;
};

}  // namespace crownhead::searching
