#pragma once

#include <chrono>
#include <mutex>
#include <optional>

#include "crownhead/search/prover.hpp"

namespace crownhead::explorer {

/// One prover for the whole server. It remembers, so that a long proof can be asked for in short turns, and stops when
/// the asking stops. Safe from many threads.
class ProofDesk {
 public:
  /// The tablebase must outlive this. Throws OutOfTime if other proofs hold the prover until the deadline.
  [[nodiscard]] ProofResult go_on(const Tablebase& tablebase, const Position& position, double seconds,
                                  std::chrono::steady_clock::time_point deadline);

 private:
  std::mutex mutex_;
  const Tablebase* tablebase_ = nullptr;
  std::optional<Prover> prover_;
};

}  // namespace crownhead::explorer
