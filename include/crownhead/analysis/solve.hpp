#pragma once

#include "crownhead/generator/plan.hpp"
#include "crownhead/indexing/progress.hpp"
#include "crownhead/oracle/answer.hpp"

namespace crownhead {

struct SolveProgress {
  Proof proof;  ///< for the side to move
  std::uint64_t nodes = 0;
  double seconds = 0;
  int table_pieces = 0;  ///< the most in any table that the search uses
};

/// One of so many shares of a search, counted from 1.
struct SearchPart {
  static constexpr int most = 4096;

  int number;
  int of;
};

struct SolveOptions {
  bool moves = false;             ///< also prove each move
  std::optional<double> seconds;  ///< on the clock, for builds and searches; a certificate takes its own time
  int threads = 0;                ///< 0 for every core
  std::uint64_t memory = 0;       ///< 0 for a safe share of the machine's
  bool builds = true;             ///< false makes do with the tables and the evaluation that are there
  std::optional<std::filesystem::path> certificate;
  /// Work on just this share of what the saved search leaves open, and save that for the next call without a part to
  /// take over. It builds nothing, and goes with neither `moves` nor a certificate.
  std::optional<SearchPart> part;
  /// How often the search is written to the disk, from where the same call carries on.
  double seconds_between_saves = 40;
  StopToken stop;  ///< a request to stop throws Cancelled, once the work is saved

  // These are called from any thread, but one at a time.
  std::function<void(const SolveProgress&)> on_search;
  std::function<void(const Plan&)> on_build;
  std::function<void(double cpu_seconds)> on_learn;
  std::function<void(const Progress&)> on_progress;  ///< of builds and digests
};

struct Solved {
  Answer answer;
  bool is_complete = false;                          ///< false if the time ran out first
  std::uint64_t nodes = 0;                           ///< those of earlier runs too
  double seconds = 0;                                ///< of this run
  std::optional<std::filesystem::path> kept_work;    ///< the file that a later run would carry on from
  std::optional<std::uint64_t> certified_positions;  ///< nothing unless a certificate was written
};

/// The tablebase's share of a solver's memory.
[[nodiscard]] TablebaseOptions cache_for_solving(std::uint64_t memory);

/// Proves a position under the tablebase's draw rules, however long that takes. It builds larger tables whenever it has
/// searched for as long as they would take. Throws as generate() and Prover do, and at the start StorageError if the
/// certificate cannot be written.
[[nodiscard]] Solved solve(const Tablebase& tablebase, const GameState& state, const SolveOptions& options = {});

}  // namespace crownhead
