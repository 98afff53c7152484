#pragma once

#include "crownhead/notation/pdn.hpp"

namespace crownhead {

struct PdnToken {
  enum class Kind : std::uint8_t {
    end,
    tag,
    comment,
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
  bool after_blank_line = false;
};

/// Splits PDN into tokens, for PdnReader.
class PdnScanner {
 public:
  explicit PdnScanner(ByteSource source) : lines_(std::move(source), max_pdn_line_bytes) {}

  [[nodiscard]] PdnToken next();

  /// If the latest token begins a line of prose, such as a title, takes that line.
  [[nodiscard]] std::optional<std::string> take_heading();
  /// Makes a score like "1+ - 1-" a result where it ends a line.
  void expect_score(std::string_view score) { score_ = score; }

  [[nodiscard]] std::uint64_t latest_guessed_line() const { return lines_.latest_guessed_line(); }

  /// Takes the text that came before the latest token. Little is kept beyond max_pdn_game_bytes.
  [[nodiscard]] std::string take_source();
  [[nodiscard]] std::size_t source_bytes() const { return source_.size() + token_start_ - source_start_; }

 private:
  using Kind = PdnToken::Kind;

  [[nodiscard]] std::string_view rest() const { return line_.substr(at_); }
  [[nodiscard]] bool at_digit() const { return at_ < line_.size() && line_[at_] >= '0' && line_[at_] <= '9'; }
  [[nodiscard]] bool at_file() const {
    return at_ < line_.size() && (line_[at_] | 0x20) >= 'a' && (line_[at_] | 0x20) <= 'l';
  }
  bool next_line();
  bool skip(std::string_view text);
  bool skip_any(std::span<const std::string_view> texts);
  bool skip_blanks();
  std::string_view take_while(std::string_view characters);
  std::string_view take_line();

  PdnToken scan();
  PdnToken scan_tag();
  PdnToken scan_comment();
  PdnToken scan_setup();
  PdnToken scan_stray();
  std::optional<std::string> scan_value(char closer);
  std::optional<PdnToken> scan_mark();
  std::optional<PdnToken> scan_number();
  std::optional<PdnToken> scan_move();
  bool scan_square(std::string& text);
  bool scan_short_start(std::string& text);
  char take_separator();
  bool scan_leg(std::string& text, bool first);

  LineReader lines_;
  std::string_view line_;
  std::uint64_t line_number_ = 0;
  std::size_t at_ = 0;
  std::size_t token_start_ = 0;
  std::size_t move_end_ = std::string_view::npos;
  bool too_long_ = false;
  bool line_has_pdn_ = false;  ///< remembered, so that a long line is searched once
  bool after_blank_line_ = false;
  std::string score_;
  std::string source_;
  std::size_t source_start_ = 0;  ///< where the part of this line that is not yet in source_ begins
};

}  // namespace crownhead
