#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "crownhead/analysis/on_demand.hpp"
#include "crownhead/analysis/proof_terms.hpp"
#include "crownhead/analysis/solution.hpp"
#include "crownhead/notation/pdn.hpp"
#include "crownhead/rules/referee.hpp"

// Judges the problems and games of a PDN file by the tables, and beyond them by proofs.

namespace crownhead {

/// Whether a game's result is the true value of the position that it starts from.
enum class BookVerdict : std::uint8_t { agrees, refuted, unknown, invalid };

[[nodiscard]] std::string_view name_of(BookVerdict verdict);

/// Something to say about a move.
struct MoveRemark {
  enum class Kind : std::uint8_t {
    mistake,    ///< it changed the result
    only_move,  ///< there was a choice, and nothing else kept the win or the draw
    dual,       ///< a problem's solver has another way, while the solution is still narrow
  };

  Kind kind;
  std::vector<std::size_t> path;  ///< indices from the main line: move, then variation and move for each level
  std::uint64_t line;             ///< in the file
  int ply;                        ///< from 1
  std::string number;             ///< "3." or "3...", counted from the first move's number
  std::string move;
  Position position;                      ///< before the move
  Outcome before;                         ///< for the player who moves
  Outcome after;                          ///< likewise
  std::vector<std::string> alternatives;  ///< the other moves that keep the result, best first
  std::optional<DrawRule> rule;           ///< what makes it a mistake, if it is none without draw rules
  /// Beyond the tables a mistake may rest on bounds: `before` is then the least, and `after` the most, that is proved.
  bool before_is_bound = false;
  bool after_is_bound = false;
};

[[nodiscard]] std::string_view name_of(MoveRemark::Kind kind);

/// Where a game's main line stops, if that position has a value.
struct GameEnding {
  Position position;
  Outcome wdl;
  std::optional<Outcome> claimed;  ///< the game's result, for the side to move here
  ValueSource source = ValueSource::table;
};

/// The first position of the main line that has a value, in a game whose start has none.
struct GameReach {
  int ply;             ///< of the move that leads to it, from 1
  std::string number;  ///< of that move, as in a remark
  std::string move;
  Position position;
  Outcome wdl;
  ValueSource source;
  bool unbroken = true;  ///< every later position has a value too
};

/// Where a game's main line stops, if nothing decides that position.
struct OpenEnding {
  Position position;
  Proof proof;
  std::optional<Outcome> claimed;
};

/// The move of the main line after which a count has run out.
struct DrawByRule {
  DrawRule rule;
  int ply;
  std::string number;
  std::string move;
};

/// What draw rules add to a game's report.
struct RuledFindings {
  std::optional<Outcome> wdl_without_rules;  ///< of the start, like the next two
  std::optional<DrawRule> rule;
  std::optional<Plies> plies_to_spare;
  std::optional<DrawByRule> drawn;
  std::string obstacle;  ///< why the start has no value under the rules
};

struct GameReport {
  BookVerdict verdict = BookVerdict::unknown;
  /// With the game's own first mover and names of squares. It belongs to the judge; null if the game is an unknown one.
  const Variant* variant = nullptr;
  bool variant_assumed = false;  ///< neither the game nor the caller named it
  std::optional<Position> start;
  std::string result;                   ///< as written
  std::optional<Outcome> claimed;       ///< for the side to move at the start
  std::optional<Value> value;           ///< of the start
  std::vector<std::string> best_moves;  ///< those that are known to keep the start's win or draw
  std::optional<TableId> missing;       ///< the table for want of which the start has no value
  std::optional<GameEnding> ending;
  std::vector<MoveRemark> remarks;
  std::optional<PdnFault> fault;           ///< why the game is invalid
  std::vector<PdnFault> warnings;          ///< slips that leave the verdict alone, and variations that cannot be played
  const Variant* usual_variant = nullptr;  ///< `variant` as it is written everywhere else
  std::optional<RuledFindings> ruled;      ///< if all the rest is under draw rules
  Proof proof;                             ///< what is certain of the start, with or without a value
  std::optional<ValueSource> source;       ///< of `value`
  std::optional<GameReach> reach;
  std::optional<OpenEnding> open_ending;
};

struct BookOptions {
  /// Whether the judge's variant holds whatever a game's tags say, or only for games that name none.
  bool force_variant = false;
  /// Missing tables of up to this many pieces are built, as far as `on_demand` allows.
  int build_pieces = 6;
  OnDemandOptions on_demand;
  ProofTerms proofs;
};

/// For one thread.
class BookJudge {
 public:
  BookJudge(std::filesystem::path folder, Variant variant, BookOptions options = {});
  BookJudge(const BookJudge&) = delete;
  BookJudge& operator=(const BookJudge&) = delete;
  ~BookJudge();

  /// A bad game or a missing table is a verdict. Throws StorageError for a damaged table or a failed build.
  [[nodiscard]] GameReport judge(const PdnGame& game);

  /// The solution of a position of the game that was judged last, while its proofs are remembered; nothing if it has no
  /// value. Builds distances as far as the options allow. Throws as judge() does.
  [[nodiscard]] std::optional<Solution> solve(const GameReport& report, const Position& position);

 private:
  class Tables;
  class Examination;

  Tables& tables_for(const Variant& variant);

  std::filesystem::path folder_;
  Variant variant_;
  BookOptions options_;
  std::map<std::string, std::unique_ptr<Tables>> tables_;
};

}  // namespace crownhead
