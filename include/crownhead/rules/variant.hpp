#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "crownhead/rules/rules.hpp"
#include "crownhead/rules/value.hpp"

namespace crownhead {

struct DrawRules;

/// What players call the squares.
enum class Naming : std::uint8_t {
  from_top_left,      ///< numbers in reading order, with White at the bottom
  from_bottom_right,  ///< numbers from White's right hand, leftwards and up
  algebraic,          ///< a1, b2 and so on
};

/// How the men stand at the start.
enum class Setup : std::uint8_t {
  ranks,                ///< on the first `depth` ranks
  ranks_from_second,    ///< on `depth` ranks, leaving the first one empty
  trapezium,            ///< on `depth` ranks, each two men shorter than the last
  corner,               ///< on a `depth` x `depth` block in the home corner
  beside_long_diagonal  ///< everywhere on the right of the long diagonal
};

/// What belongs to a variant but has no bearing on its tables.
struct Customs {
  Naming naming = Naming::from_top_left;
  Colour first_to_move = Colour::white;
  Setup setup = Setup::ranks;
  int setup_depth = 3;
  int game_type = 0;  ///< the PDN GameType number that identifies the variant, or 0
  /// The squares are named as in a mirror, with left and right or top and bottom exchanged. Only PDN files ask for it.
  bool files_reversed = false;
  bool ranks_reversed = false;
  std::optional<Position> start;  ///< the pieces at the start, in place of the `setup`
  std::string_view tables_of;     ///< the built-in game whose tables serve this one too, if it has none of its own

  friend constexpr bool operator==(const Customs&, const Customs&) = default;
};

/// What a rule file adds to the rules that it states.
struct RuleFile {
  std::string path;
  /// The name under which tables in format 1 kept these rules, if that was another.
  std::string former_name;
  std::shared_ptr<const DrawRules> draw_rules;  ///< null if it states none
};

/// A named game: rules on a board. Immutable, so one may be shared between threads.
class Variant {
 public:
  static constexpr std::size_t max_name_length = 48;

  /// Throws InvalidVariant for a name that cannot name a folder or rules that do not go together.
  Variant(std::string name, const Rules& rules, const Customs& customs = {}, RuleFile file = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The name of its tables and their folder. Frysk! has Frisian's.
  [[nodiscard]] std::string table_name() const;
  /// What to give --variant for this game: its rule file, or else its name.
  [[nodiscard]] const std::string& source() const { return file_.path.empty() ? name_ : file_.path; }
  [[nodiscard]] const RuleFile& rule_file() const { return file_; }
  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] const Customs& customs() const { return customs_; }
  [[nodiscard]] const Board& board() const { return board_; }

  /// Equal for two variants exactly when their rules are. Stable across releases.
  [[nodiscard]] std::uint64_t fingerprint() const;
  [[nodiscard]] Position start() const;

  /// Whether kings take part in play, which they do not where the first one ends the game.
  [[nodiscard]] bool has_kings() const { return rules_.crowning != Crowning::no_kings && !rules_.first_king_wins; }
  [[nodiscard]] bool flies(Piece piece) const { return piece == Piece::king && rules_.king_range == KingRange::flying; }
  [[nodiscard]] SquareSet crowning_squares(Colour colour) const {
    return rules_.crowning != Crowning::no_kings ? board_.far_edge(colour) : SquareSet{};
  }
  [[nodiscard]] Directions steps(Piece piece, Colour colour = Colour::white) const {
    return facing(piece == Piece::man ? rules_.man_steps : rules_.king_steps, colour);
  }
  [[nodiscard]] Directions jumps(Piece piece, Colour colour = Colour::white) const {
    return facing(piece == Piece::man ? rules_.man_jumps : rules_.king_jumps, colour);
  }
  [[nodiscard]] bool may_take(Piece piece, Piece victim) const {
    return rules_.men_take_kings || piece == Piece::king || victim == Piece::man;
  }
  /// The result for a side that has no move.
  [[nodiscard]] Outcome outcome_without_moves() const { return rules_.losing ? Outcome::win : Outcome::loss; }

  /// Whether the last move has won the game by crowning. The side to move then has no move.
  [[nodiscard]] bool is_won_by_king(const Position& position) const {
    return rules_.first_king_wins && !position.waiter().kings.empty();
  }
  /// Only such positions are in a table. In the others the game is over, whatever the squares.
  [[nodiscard]] bool is_in_play(const Position& position) const {
    return position.has_both_sides() && !is_won_by_king(position);
  }

  /// Whether the pieces can stand so: on the board, one to a square, no man on its own crowning squares, and no king
  /// that would have ended the game earlier.
  [[nodiscard]] bool allows(const Position& position) const {
    const auto& [white, black, to_move] = position;
    const SquareSet faults = (white.men & white.kings) | (black.men & black.kings) | (white.all() & black.all()) |
                             (white.men - man_squares_[0]) | (black.men - man_squares_[1]) |
                             ((white.kings | black.kings) - king_squares_);
    const bool ended_earlier =
        rules_.first_king_wins && (!position.mover().kings.empty() || position.waiter().kings.size() > 1);
    return faults.empty() && !position.occupied().empty() && !ended_earlier;
  }

 private:
  static Directions facing(Directions whites, Colour colour) {
    return colour == Colour::white ? whites : whites.turned();
  }

  std::string name_;
  RuleFile file_;
  Rules rules_;
  Customs customs_;
  Board board_;
  std::array<SquareSet, 2> man_squares_;
  SquareSet king_squares_;
};

}  // namespace crownhead
