#pragma once

#include <memory>

#include "crownhead/analysis/solution.hpp"
#include "crownhead/notation/pdn.hpp"
#include "crownhead/oracle/library.hpp"

// Judges the problems and games of a PDN file by the tables, and beyond them by proofs.

namespace crownhead {

/// Whether a game's result is the true value of the position that it starts from.
enum class BookVerdict : std::uint8_t { agrees, refuted, unknown, invalid };

[[nodiscard]] std::string_view name_of(BookVerdict verdict);

/// A move of a game, as a report names it.
struct NumberedMove {
  int ply;             ///< from 1
  std::string number;  ///< "3." or "3...", as the file has it, or else counted from the first move's number
  std::string move;
};

/// Something to say about a move.
struct MoveRemark : NumberedMove {
  enum class Kind : std::uint8_t {
    mistake,    ///< it changed the result
    only_move,  ///< there was a choice, and nothing else kept the win or the draw
    dual,       ///< a problem's solver has another way, while the solution is still narrow
  };

  Kind kind;
  std::vector<std::size_t> path;          ///< indices from the main line: move, then variation and move for each level
  std::uint64_t line;                     ///< in the file
  GameState state;                        ///< before the move
  Outcome before;                         ///< for the player who moves
  Outcome after;                          ///< likewise
  std::vector<std::string> alternatives;  ///< the other moves that keep the result, best first
  std::optional<DrawRule> rule;           ///< what makes it a mistake, if it is none without draw rules
  /// Beyond the tables a mistake may rest on bounds: `before` is then the least, and `after` the most, that is proved.
  bool before_is_bound = false;
  bool after_is_bound = false;
  /// If not, it is certain without draw rules, and under those in force it could be neither proved nor ruled out.
  bool confirmed = true;
  std::string decided_by;       ///< then: what would decide it
  std::vector<Reason> reasons;  ///< for an only move, or what a mistake allows
};

[[nodiscard]] std::string_view name_of(MoveRemark::Kind kind);

/// Where a game's main line stops.
struct GameEnding {
  GameState state;
  Proof proof;
  std::optional<Outcome> claimed;     ///< the game's result, for the side to move here
  std::optional<ValueSource> source;  ///< if the proof decides it
  std::optional<Outcome> wdl_without_rules;
};

/// The move of the main line that first leads to a position with a value, in a game whose start has none.
struct GameReach : NumberedMove {
  GameState state;
  Outcome wdl;
  ValueSource source;
  bool unbroken = true;   ///< every later position has a value too
  bool confirmed = true;  ///< if not, all this is without draw rules
};

/// The move of the main line after which a count has run out.
struct DrawByRule : NumberedMove {
  DrawRule rule;
};

struct GameReport {
  BookVerdict verdict = BookVerdict::unknown;
  /// The rules in force, with the game's own first mover and names of squares. Null if the variant is an unknown one.
  std::shared_ptr<const Referee> referee;
  const Variant* usual_variant = nullptr;  ///< as it is written everywhere else; it belongs to the library
  bool variant_assumed = false;            ///< neither the game nor the caller named it
  std::string result;                      ///< as written
  std::optional<Outcome> claimed;          ///< for the side to move at the start
  std::optional<Answer> start;             ///< nothing if that position cannot be read
  std::vector<std::string> best_moves;     ///< those that are known to keep the start's win or draw
  std::vector<MoveRemark> remarks;
  std::optional<GameReach> reach;
  std::optional<DrawByRule> drawn;
  std::optional<GameEnding> ending;
  std::optional<PdnFault> fault;   ///< why the game is invalid
  std::vector<PdnFault> warnings;  ///< slips that leave the verdict alone, and variations that cannot be played
  std::string unknown_because;     ///< the variant lacks the draw rules that were asked for, so all is without any
  std::optional<std::filesystem::path> certificate;  ///< of the start's value, if one was written
  std::string likelier_variant;                      ///< one that an invalid game fits better, where none was named

  [[nodiscard]] const Variant& variant() const { return referee->variant(); }
};

struct BookOptions {
  /// Whether the judge's variant holds whatever a game's tags say, or only for games that name none.
  bool force_variant = false;
  /// With "auto", a game is under the rules of its DrawRules tag. Without one, it is under RuleChoice::for_games() if
  /// it is played from the usual start or its FEN has used a count, and otherwise under those for positions.
  std::string draw_rules = "auto";
  Budget budget{.proof_seconds = std::nullopt};
  /// A folder that gets a certificate for each result that a search refutes.
  std::optional<std::filesystem::path> certificates;
  /// What stands before the name of a variant that a message advises.
  std::string variant_flag = "--variant ";
};

/// For one thread.
class BookJudge {
 public:
  /// A book has many positions, so no table of more pieces is built for one, whatever the budget.
  static constexpr int most_pieces_built = 6;

  BookJudge(Library library, Variant variant, BookOptions options = {});

  /// A bad game or a missing table is a verdict. Throws as an Oracle does for the rest.
  [[nodiscard]] GameReport judge(const PdnGame& game);

  /// The solution of a position of the game that was judged last, while its proofs are remembered. It is without draw
  /// rules where the position has a value only so, and nothing where it has none. Throws as judge() does.
  [[nodiscard]] std::optional<Solution> solve(const GameReport& report, const GameState& state);
  /// The same for a state that is known to be worth `outcome`: under the game's draw rules, or else without any.
  [[nodiscard]] std::optional<Solution> solve(const GameReport& report, const GameState& state, Outcome outcome,
                                              bool under_rules);

 private:
  Variant variant_;
  bool force_variant_;
  Oracles oracles_;
  std::optional<std::filesystem::path> certificates_;
  std::string variant_flag_;
};

}  // namespace crownhead
