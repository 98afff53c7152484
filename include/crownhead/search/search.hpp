#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "crownhead/platform/stop.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/move.hpp"
#include "crownhead/search/prover.hpp"

namespace crownhead {

inline constexpr int max_search_depth = 100;

/// The score of a win on the spot. A win whose end is in sight scores one less for each ply, but at least 9001.
inline constexpr int won_score = 10000;
/// The score of a proved win of unknown length.
inline constexpr int proved_score = 8999;
/// No guess scores higher.
inline constexpr int max_guess_score = 8000;

/// All values are for the side to move, under the searcher's draw rules. Like the tables, a proof ignores repetitions.
struct SearchResult {
  std::optional<Move> move;    ///< nothing only when the game is over, by a count too; it keeps `proof.at_least`
  std::vector<Move> line;      ///< the play that the search expects, `move` first
  int score = 0;               ///< in hundredths of a man; a guess unless `wdl` is set
  std::optional<Outcome> wdl;  ///< set only when proved
  Proof proof;                 ///< what is certain, which may be less than a result: "at least a draw"
  /// The winner can end the game within this many plies. Exact where the dtw tables cover the position.
  std::optional<Plies> ends_within;
  int depth = 0;  ///< of the last complete iteration; 0 if the tables answered alone
  std::uint64_t nodes = 0;
  std::uint64_t table_hits = 0;
  double seconds = 0;
  std::vector<ProvedMove> moves;  ///< with `every_move`: what is certain of each move, best first

  // These are set only under draw rules.
  std::optional<Outcome> wdl_without_rules;  ///< if that is proved
  std::optional<DrawRule> rule;              ///< what makes the difference, if both values are proved and differ
  std::optional<Plies> plies_to_spare;       ///< as in Value
};

/// The search ends at the first limit that it meets, or when there is nothing more to learn.
/// With none set, it may run until it is stopped.
struct SearchLimits {
  std::optional<int> depth;       ///< 1 to max_search_depth plies, not counting extensions
  std::optional<double> seconds;  ///< on the clock
  std::optional<std::uint64_t> nodes;
  /// A request to stop makes the search return its best so far within moments.
  StopToken stop;
  /// Give most of the work to a proof, and do not look for a quicker win once a position beyond the tables is proved.
  bool until_proved = false;
  /// If not empty, search as if these were the only moves that the referee allows.
  std::vector<Move> only_moves;
  /// Called after each iteration, on the thread that searches.
  std::function<void(const SearchResult&)> on_iteration;
  /// Spend up to three quarters of the limits on proving each move, whatever it is worth.
  bool every_move = false;
};

struct SearcherOptions {
  /// For the transposition table, from 1 KiB to 64 GiB.
  std::size_t memory = std::size_t{24} << 20;
  /// For the Prover; 0 for the same as `memory`.
  std::size_t proof_memory = 0;
  /// For the Prover; 0 for every core. Only on one do limits of depth and nodes give repeatable answers.
  int threads = 1;
};

/// Iterative-deepening alpha-beta for any variant and draw rules, in turns with a Prover. It remembers what it learns,
/// so keep one for a whole game. One thread at a time may use it; many may share a Tablebase.
class Searcher {
 public:
  /// Without tables. Every constructor throws LimitExceeded for memory out of range, or more than there is.
  explicit Searcher(Referee referee, const SearcherOptions& options = {});
  /// Without tables or draw rules.
  explicit Searcher(Variant variant, const SearcherOptions& options = {})
      : Searcher(Referee(std::move(variant)), options) {}
  /// Under the tablebase's rules, with whatever tables it has, plain ones too. It sees new ones after a
  /// Tablebase::refresh().
  explicit Searcher(Tablebase tablebase, const SearcherOptions& options = {});
  Searcher(Searcher&&) noexcept;
  Searcher& operator=(Searcher&&) noexcept;
  ~Searcher();

  [[nodiscard]] const Referee& referee() const;
  [[nodiscard]] const Variant& variant() const { return referee().variant(); }

  /// `history` holds the game's earlier positions, oldest first, so that the winning side does not repeat them.
  /// Throws IllegalPosition, IllegalMove, InvalidInput for a limit out of range, LimitExceeded (see
  /// max_capture_stages), CorruptTable or StorageError; never MissingTable.
  [[nodiscard]] SearchResult search(const GameState& state, const SearchLimits& limits,
                                    std::span<const Position> history = {});
  /// At fresh counts.
  [[nodiscard]] SearchResult search(const Position& position, const SearchLimits& limits,
                                    std::span<const Position> history = {}) {
    return search(referee().start(position), limits, history);
  }

  /// Forgets earlier searches, and looks again at which tables there are.
  void clear();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace crownhead
