#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crownhead/notation/line_reader.hpp"
#include "crownhead/rules/variant.hpp"

// Portable Draughts Notation as text. pdn_play.hpp gives a game its meaning.

namespace crownhead {

inline constexpr std::size_t max_pdn_line_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_pdn_game_bytes = std::size_t{4} << 20;
inline constexpr std::size_t max_pdn_moves = 100'000;  ///< in a game, with its variations
inline constexpr std::size_t max_pdn_tags = 256;
inline constexpr std::size_t max_pdn_nesting = 100;

struct PdnTag {
  std::string name;
  std::string value;

  friend bool operator==(const PdnTag&, const PdnTag&) = default;
};

class PdnParser;
struct PdnMove;

/// A game's moves, or a variation's.
struct PdnLine {
  std::vector<std::string> comments;  ///< before the first move
  std::vector<PdnMove> moves;
};

struct PdnMove {
  enum class Kind : std::uint8_t {
    move,
    unknown,  ///< a dash in place of a move
    setup,    ///< /FEN "..."/, with the FEN as its text
    none,     ///< holds the variations that come before a line's first move
  };

  Kind kind = Kind::move;
  std::string number;               ///< "12.", "12..." or nothing; it proves nothing
  std::string text;                 ///< without blanks
  std::string strength;             ///< "!", "?!", "(?)", "*" or nothing
  std::vector<std::string> glyphs;  ///< "$1"
  std::vector<std::string> comments;
  std::vector<PdnLine> variations;  ///< each is played in place of this move, or from this set-up
  std::uint64_t line = 0;           ///< in the file
  /// "..." stands before it: a filler, as in "1. ... 7-12", or an unknown move. Only the rules can tell.
  bool after_dots = false;
};

struct PdnFault {
  std::uint64_t line;
  std::string cause;
  bool in_variation = false;
};

struct PdnGame {
  std::uint64_t number = 0;  ///< from 1
  std::uint64_t line = 0;    ///< where it begins in the file
  std::uint64_t fen_line = 0;
  std::vector<std::string> foreword;  ///< comments and headings before it
  std::vector<PdnTag> tags;
  PdnLine main;
  std::string result;  ///< what ends the moves, if anything does
  std::vector<std::string> afterword;
  std::optional<PdnFault> fault;   ///< the first thing that could not be read; the moves stop there
  std::string source;              ///< the text as it stood, up to the limits; kept only beside a fault
  std::vector<PdnFault> warnings;  ///< slips that were read all the same

  /// A tag's value, empty if there is none. Case is free, and Italian names count as the English ones.
  [[nodiscard]] std::string_view tag(std::string_view name) const;
  /// Changes the tag that tag() finds, or adds one.
  void set_tag(std::string_view name, std::string value);
  /// For reports: the event and the players, as far as they are known.
  [[nodiscard]] std::string title() const;
};

struct PdnOptions {
  Decoding decoding;
  /// Only the rules tell moves after a semicolon from a comment, and Black's move in brackets from a variation.
  /// They are those of reading_of(), with these as its arguments. Without a variant, the usual one is English.
  std::optional<Variant> usual;
  bool forced = false;
};

/// Reads games one at a time, in time and memory bounded by each game's size. Throws only what the source throws:
/// a game that cannot be read comes with its fault, and the next one is read as usual.
class PdnReader {
 public:
  /// Throws InvalidInput for an unknown encoding.
  explicit PdnReader(ByteSource source, PdnOptions options = {});
  PdnReader(PdnReader&&) noexcept;
  PdnReader& operator=(PdnReader&&) noexcept;
  ~PdnReader();

  [[nodiscard]] std::optional<PdnGame> next();

 private:
  PdnOptions options_;
  std::unique_ptr<PdnParser> parser_;
};

/// All the games of a text.
[[nodiscard]] std::vector<PdnGame> read_pdn(std::string_view text, PdnOptions options = {});

/// The game in the grammar of PDN 3.0: it ends with "*" and a line end, and its result is in a tag.
/// Moves keep their text; standardised() corrects that. A game with a fault is given as it stood.
[[nodiscard]] std::string to_pdn(const PdnGame& game);

}  // namespace crownhead
