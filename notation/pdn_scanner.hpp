#pragma once

#include "crownhead/notation/pdn.hpp"
#include "notation/typed_text.hpp"

namespace crownhead {

struct PdnToken {
  enum class Kind : std::uint8_t {
    end,
    tag,
    comment,
    semicolon,  ///< it may begin a comment, or only end a pair of moves
    number,
    dots,
    move,
    unknown_move,
    setup,
    strength,
    glyph,
    open,
    close,
    result,
    stray,    ///< text that is no PDN
    joined,   ///< a word that touches the end of a move, with the words after it
    bad_tag,  ///< the text is the cause
    broken,   ///< the text is the cause
  };

  Kind kind = Kind::end;
  std::string text;  ///< a tag's value
  std::string name;  ///< a tag's name, or the mark before a move
  std::uint64_t line = 0;
  std::size_t offset = 0;  ///< in the text that take_source() has not yet taken
  bool after_blank_line = false;
  bool begins_line = false;
};

/// Splits PDN into tokens, for PdnReader.
class PdnScanner {
 public:
  /// `lines_before` is for a source that is a later part of a file.
  PdnScanner(ByteSource source, Decoding decoding, std::uint64_t lines_before)
      : lines_(std::move(source), max_pdn_line_bytes, std::move(decoding)), lines_before_(lines_before) {}

  /// Outside a variation, "1)" is a move's number.
  [[nodiscard]] PdnToken next(bool in_variation);

  /// If the latest token begins a line of prose, such as a title, takes that line.
  [[nodiscard]] std::optional<std::string> take_heading();
  /// Whether the line from the latest token on is surely prose, though it may be numbered: "2. The opposition".
  [[nodiscard]] bool is_title() const;
  struct ClosingWords {
    std::string text;
    bool tell_result;  ///< as "and White wins" does
  };
  /// Takes the words from the latest token on, if they tell how the game ends or fill the rest of the line.
  [[nodiscard]] std::optional<ClosingWords> take_closing_words();
  /// Takes the rest of the line, after the latest token.
  [[nodiscard]] std::string take_comment();
  enum class Sequel : std::uint8_t { prose, result, moves };
  /// The form of what follows the latest token, up to a semicolon or the end of the line.
  [[nodiscard]] Sequel sequel(bool in_variation);
  /// Makes a score like "1+ - 1-" a result where it ends a line.
  void expect_score(std::string_view score) { score_ = score; }

  /// Takes the text before a token's offset, which is at most source_bytes(). Little is kept past max_pdn_game_bytes.
  [[nodiscard]] std::string take_source(std::size_t offset);
  /// The bytes before the latest token.
  [[nodiscard]] std::size_t source_bytes() const { return source_.size() + token_start_ - source_start_; }

 private:
  using Kind = PdnToken::Kind;

  [[nodiscard]] std::string_view rest() const { return line_.substr(at_); }
  [[nodiscard]] bool at_digit() const { return at_ < line_.size() && is_decimal(line_[at_]); }
  /// The letter of a file, if one stands here, or else 0.
  [[nodiscard]] char file_here() const;
  bool next_line();
  bool skip(std::string_view text);
  bool skip_typed(std::string_view plain);
  bool skip_half();
  bool skip_blanks();
  std::string_view take_while(std::string_view characters);
  std::string_view take_line();

  PdnToken scan(bool in_variation);
  PdnToken scan_tag();
  PdnToken scan_comment();
  PdnToken scan_setup();
  PdnToken scan_stray();
  std::optional<std::string> scan_value(char closer);
  std::optional<PdnToken> scan_mark();
  std::optional<PdnToken> scan_number(bool in_variation);
  std::optional<PdnToken> scan_move();
  bool scan_file(std::string& text);
  bool scan_square(std::string& text);
  bool scan_short_start(std::string& text);
  char take_separator();
  bool scan_leg(std::string& text, bool first);

  LineReader lines_;
  std::uint64_t lines_before_;
  std::string_view line_;
  std::uint64_t line_number_ = 0;
  std::size_t at_ = 0;
  std::size_t token_start_ = 0;
  std::size_t move_end_ = std::string_view::npos;
  std::size_t first_token_ = std::string_view::npos;  ///< where the line's first one begins
  Kind latest_ = Kind::end;
  bool too_long_ = false;
  bool line_has_pdn_ = false;  ///< remembered, so that a long line is searched once
  bool after_blank_line_ = false;
  std::string score_;
  std::string source_;
  std::size_t source_start_ = 0;  ///< where the part of this line that is not yet in source_ begins
};

}  // namespace crownhead
