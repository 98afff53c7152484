#pragma once

#include <span>

#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/pdn.hpp"
#include "crownhead/rules/move.hpp"
#include "crownhead/rules/variant.hpp"

// What a PDN game means under the rules.

namespace crownhead {

/// Which game is played, and how it is written down.
struct GameReading {
  Variant variant;
  /// The same rules, with this game's first mover and names of squares. Its FEN, moves and result are read by this.
  Variant written;
  bool assumed = false;             ///< nothing named the variant
  std::optional<PdnFault> warning;  ///< the game does not keep to its GameType
};

/// Follows the GameType and Variant tags. `usual` serves for a game that names no variant, or for any if `forced`.
/// Throws InvalidVariant, naming the game if it is one that cannot be played, or both tags if they cannot both hold.
[[nodiscard]] GameReading reading_of(const PdnGame& game, const Variant& usual, bool forced = false);

/// For a game that cannot be played in the variant that was assumed: a common one that fits it better.
[[nodiscard]] std::optional<Variant> likelier_variant(const PdnGame& game, const Variant& assumed);

/// A set-up without pieces, which only says whose turn it is.
[[nodiscard]] bool is_null_move(const PdnMove& setup);

/// As the game numbers its own moves. Books number a problem from whichever side starts.
[[nodiscard]] MoveNumbers numbers_of(const Variant& variant, const PdnGame& game, const Position& start);

/// The number that the file gives a move, as "3." or "3...", if it numbers that move or the one that it answers.
[[nodiscard]] std::optional<std::string> written_number(const PdnLine& line, std::size_t index);

/// The FEN tag or else a set-up that the moves begin with, as a set-up. Nothing for a game from the usual start.
[[nodiscard]] std::optional<PdnMove> first_setup(const PdnGame& game);

/// The position of first_setup(), or else the variant's start. Throws IllegalPosition.
[[nodiscard]] Position start_of(const Variant& variant, const PdnGame& game);

/// A result for one side, or nothing if the text is not one that names a winner or a draw.
/// "1-0" says that the side that starts an ordinary game won: Black in English, White in most others.
[[nodiscard]] std::optional<Outcome> outcome_of_result(const Variant& variant, std::string_view result, Colour side);

/// Whether the text says that the result is unknown, or that there is none, as "*" does.
[[nodiscard]] bool is_no_result(std::string_view result);

/// "1-0", "0-1" or "1/2-1/2"; "2-0", "0-2" or "1-1" in international and Canadian draughts.
[[nodiscard]] std::string_view result_text(const Variant& variant, Outcome outcome, Colour side);

struct PlayedMove {
  std::size_t index;  ///< among the line's moves
  Position before;
  Move move;
  bool certain = true;  ///< if not, the text has another reading, and the two come to the same position later
};

/// A set-up, or the start of a line that has variations before its first move.
struct PlayedSetup {
  std::size_t index;  ///< among the line's moves
  Position position;
};

struct Replay {
  std::vector<PlayedMove> moves;
  Position end;
  bool whole = true;  ///< false if an unknown move or a fault stopped it
  std::optional<PdnFault> fault;
  std::vector<PlayedSetup> setups;
};

/// Plays a line's own moves, leaving its variations. Later moves may settle what an abridged capture meant.
[[nodiscard]] Replay replay(const Variant& variant, const Position& start, const PdnLine& line);

/// A numbered game of legal moves, with the tags that it takes to read it back. `outcome` is for the side to move.
[[nodiscard]] PdnGame game_of(const Variant& variant, const Position& start, std::span<const Move> moves,
                              std::optional<Outcome> outcome);

/// The game with its tags, result and legal moves spelt as PDN 3.0 asks for its game type. What cannot be played stays.
/// If the variant is `certain`, a GameType tag that is missing or says otherwise is put right.
[[nodiscard]] PdnGame standardised(PdnGame game, const Variant& variant, bool certain);

}  // namespace crownhead
