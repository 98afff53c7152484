#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "crownhead/platform/stop.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/move.hpp"
#include "crownhead/rules/proof.hpp"

namespace crownhead {

/// An attempt at a proof ends at the first limit that it meets. With none set, it may run until it is stopped.
struct ProofLimits {
  std::optional<double> seconds;       ///< on the clock
  std::optional<std::uint64_t> nodes;  ///< of all threads together
  int threads = 1;                     ///< 0 for every core; only on one does a limit of nodes give repeatable answers
  StopToken stop;
  /// Hears now and then of about so many more nodes, from many threads at once.
  std::function<void(std::uint64_t nodes)> on_nodes;
};

/// What is certain of a move, for the player who makes it.
struct ProvedMove {
  Move move;
  Proof proof;
};

/// Puts the moves that are sure of most first, and among those the ones that may get most.
void rank_by_proof(std::span<ProvedMove> moves);

struct ProofResult {
  Proof proof;  ///< for the side to move, under the prover's draw rules
  /// What the attempt happened to prove of the game without draw rules. Nothing where a king limit could matter.
  Proof without_rules;
  std::vector<ProvedMove> moves;  ///< those asked about, best first: the first is sure of `proof.at_least`
  std::uint64_t nodes = 0;
  std::uint64_t table_hits = 0;
};

/// One side's way to a result: a move for each position that its opponent can bring about, short of the tables.
struct Strategy {
  Colour side = Colour::white;
  Outcome outcome = Outcome::draw;  ///< that it gets at least
  bool follows_counts = false;      ///< otherwise it is for the game without draw rules
  /// In a win, each position comes after all that it leads to.
  std::vector<std::pair<GameState, Move>> moves;
  std::set<Material> tables;  ///< where it ends
};

/// A part of a proof: whether the side to move gets at least a win, or a draw.
struct OpenQuestion {
  GameState state;
  Outcome at_least = Outcome::draw;
  bool follows_counts = false;  ///< otherwise it is about the game without draw rules
};

/// What a caller notes along with a prover's saved work.
struct WorkDone {
  std::uint64_t nodes = 0;
  double seconds = 0;
  std::uint64_t tables = 0;
};

/// The memory that attempts within these limits can put to use, as far as the machine can spare it.
[[nodiscard]] std::size_t proof_memory_for(const ProofLimits& limits);

/// Proves results beyond the tables, under one set of draw rules, and never guesses. Endless play is a draw. It
/// remembers what it has proved. One thread at a time may use it; many may share a Tablebase.
///
/// A Position has used none of its counts, and a GameState comes from the referee().
class Prover {
 public:
  /// Without tables. The memory, at least 1 KiB, is taken as it is used; a search for a fortress may take as much
  /// again.
  Prover(Referee referee, std::size_t memory);
  /// Without tables or draw rules.
  Prover(Variant variant, std::size_t memory) : Prover(Referee(std::move(variant)), memory) {}
  /// Under the tablebase's rules, with whatever tables it has, plain ones too. It sees new ones after a
  /// Tablebase::refresh().
  Prover(Tablebase tablebase, std::size_t memory);
  Prover(Prover&&) noexcept;
  Prover& operator=(Prover&&) noexcept;
  ~Prover();

  [[nodiscard]] const Referee& referee() const;

  /// Stops once the position is decided, whatever is then known of its moves.
  /// Throws IllegalPosition, LimitExceeded (see max_capture_stages), CorruptTable or StorageError; never MissingTable.
  [[nodiscard]] ProofResult prove(const GameState& state, const ProofLimits& limits);
  [[nodiscard]] ProofResult prove(const Position& position, const ProofLimits& limits) {
    return prove(referee().start(position), limits);
  }

  /// Shares the limits among some moves that the referee allows, until each is decided. `proof` is that of a choice
  /// among just these.
  [[nodiscard]] ProofResult prove_moves(const GameState& state, std::span<const ProvedMove> moves,
                                        const ProofLimits& limits);

  /// What it still remembers of a state, without a search. A proof can be followed move by move with this, and a win
  /// that is followed so stays within the counts.
  [[nodiscard]] Proof recalled(const GameState& state) const;

  /// Spells out a win or a draw that it has proved for a side, and proves again what it has forgotten. Of the limits
  /// it takes the threads and the stop. Throws Cancelled, LimitExceeded if that takes more than `memory`, and
  /// CorruptTable if the side cannot get the outcome.
  [[nodiscard]] Strategy strategy(const GameState& state, Colour side, Outcome outcome, std::size_t memory,
                                  const ProofLimits& limits);

  /// About so many questions on which the state's proof is likely to rest, the hardest first; none if it is decided.
  /// Provers that remember the same give the same ones, and so can share them out. Throws LimitExceeded as prove()
  /// does.
  [[nodiscard]] std::vector<OpenQuestion> open_questions(const GameState& state, std::size_t count);
  /// Shares the time among questions until each is answered, and returns whether they are. It takes no limit of nodes.
  bool work_on(std::vector<OpenQuestion> questions, const ProofLimits& limits);

  /// Writes what it remembers, or the dearest part of that. It may be called from `on_nodes`. Nobody else may write
  /// the same file meanwhile. Throws StorageError.
  void save(const std::filesystem::path& path, std::uint64_t most_bytes, WorkDone done) const;
  /// Takes that over; nothing if there is no such file. Throws CorruptTable if it is damaged or of another game.
  std::optional<WorkDone> load(const std::filesystem::path& path);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace crownhead
