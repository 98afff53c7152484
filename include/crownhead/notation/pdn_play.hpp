#pragma once

#include <span>

#include "crownhead/notation/pdn.hpp"
#include "crownhead/rules/move.hpp"
#include "crownhead/rules/variant.hpp"

// What a PDN game means under the rules.

namespace crownhead {

/// The variant that the game's tags name, if they do. Throws InvalidVariant for a GameType that is not known.
[[nodiscard]] std::optional<Variant> variant_of(const PdnGame& game);

/// The FEN tag's position, or else the variant's start. Throws IllegalPosition.
[[nodiscard]] Position start_of(const Variant& variant, const PdnGame& game);

/// A result for one side, or nothing if the text is not one that names a winner or a draw.
/// "1-0" says that the side that starts an ordinary game won: Black in English, White in most others.
[[nodiscard]] std::optional<Outcome> outcome_of_result(const Variant& variant, std::string_view result, Colour side);

/// "1-0", "0-1" or "1/2-1/2".
[[nodiscard]] std::string_view result_text(const Variant& variant, Outcome outcome, Colour side);

struct PlayedMove {
  std::size_t index;  ///< among the line's moves
  Position before;
  Move move;
  bool certain = true;  ///< if not, the text has another reading, and the two come to the same position later
};

struct Replay {
  std::vector<PlayedMove> moves;
  Position end;
  bool whole = true;  ///< false if an unknown move or a fault stopped it
  std::optional<PdnFault> fault;
};

/// Plays a line's own moves, leaving its variations. Later moves may settle what an abridged capture meant.
[[nodiscard]] Replay replay(const Variant& variant, const Position& start, const PdnLine& line);

/// A numbered game of legal moves, with the tags that it takes to read it back. `outcome` is for the side to move.
[[nodiscard]] PdnGame game_of(const Variant& variant, const Position& start, std::span<const Move> moves,
                              std::optional<Outcome> outcome);

}  // namespace crownhead
