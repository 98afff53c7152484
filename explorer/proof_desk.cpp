#include "explorer/proof_desk.hpp"

#include "crownhead/analysis/on_demand.hpp"

namespace crownhead::explorer {

ProofResult ProofDesk::go_on(const Tablebase& tablebase, const Position& position, double seconds,
                             std::chrono::steady_clock::time_point deadline) {
  constexpr std::size_t memory = std::size_t{96} << 20;
  const std::scoped_lock lock(mutex_);
  if (std::chrono::steady_clock::now() > deadline) throw OutOfTime("other proofs are under way; ask again shortly");
  if (tablebase_ != &tablebase) {
    tablebase_ = nullptr;
    prover_.emplace(tablebase, memory);
    tablebase_ = &tablebase;
  }
  prover_->refresh();
  return prover_->prove(position, {.seconds = seconds});
}

}  // namespace crownhead::explorer
