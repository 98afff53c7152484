#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/move.hpp"
#include "crownhead/rules/proof.hpp"

namespace crownhead {

/// An attempt at a proof ends at the first limit that it meets. With none set, it may run until it is stopped.
struct ProofLimits {
  std::optional<double> seconds;       ///< on the clock
  std::optional<std::uint64_t> nodes;  ///< of all threads together
  int threads = 1;                     ///< 0 for every core; only on one does a limit of nodes give repeatable answers
  std::stop_token stop;
};

/// What is certain of a move, for the player who makes it.
struct ProvedMove {
  Move move;
  Proof proof;
};

/// Puts the moves that are sure of most first, and among those the ones that may get most.
void rank_by_proof(std::span<ProvedMove> moves);

struct ProofResult {
  Proof proof;                    ///< for the side to move
  std::vector<ProvedMove> moves;  ///< those asked about, best first: the first is sure of `proof.at_least`
  std::uint64_t nodes = 0;
  std::uint64_t table_hits = 0;
};

/// The memory that attempts within these limits can put to use, as far as the machine can spare it.
[[nodiscard]] std::size_t proof_memory_for(const ProofLimits& limits);

/// Proves results beyond the tables, and never guesses. Like the tables, it takes endless play for a draw and ignores
/// move-count rules. It remembers what it has proved. One thread at a time may use it; many may share a Tablebase.
class Prover {
 public:
  /// Without tables. The memory, at least 1 KiB, is taken as it is used; a search for a fortress may take as much
  /// again.
  Prover(Variant variant, std::size_t memory);
  /// With whatever tables there are, if any. The tablebase must outlive the prover.
  Prover(const Tablebase& tablebase, std::size_t memory);
  Prover(Tablebase&&, std::size_t) = delete;
  Prover(Prover&&) noexcept;
  Prover& operator=(Prover&&) noexcept;
  ~Prover();

  /// Stops once the position is decided, whatever is then known of its moves.
  /// Throws IllegalPosition, LimitExceeded (see max_capture_stages), CorruptTable or StorageError; never MissingTable.
  [[nodiscard]] ProofResult prove(const Position& position, const ProofLimits& limits);

  /// Shares the limits among some legal moves, until each is decided. `proof` is that of a choice among just these.
  [[nodiscard]] ProofResult prove_moves(const Position& position, std::span<const ProvedMove> moves,
                                        const ProofLimits& limits);

  /// What it still remembers of a position, without a search. A proof can be followed move by move with this.
  [[nodiscard]] Proof recalled(const Position& position) const;

  /// Looks again at which tables there are.
  void refresh();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace crownhead
