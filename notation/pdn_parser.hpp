#pragma once

#include <set>

#include "notation/pdn_scanner.hpp"

namespace crownhead {

/// A semicolon that was taken to stand between moves, since what follows it has their form.
struct PdnSeparator {
  std::uint64_t line;
  std::size_t offset;        ///< in the game's text
  std::size_t moves_before;  ///< in the main line
};

/// A game by its grammar alone.
struct ParsedGame {
  PdnGame game;
  std::string source;
  std::uint64_t lines_before;            ///< of the file, before the source
  std::vector<PdnSeparator> separators;  ///< in the main line
};

/// Puts tokens together into games, for PdnReader.
class PdnParser {
 public:
  /// The semicolons at the offsets in `comments` begin comments, whatever follows them.
  PdnParser(ByteSource source, Decoding decoding, std::uint64_t lines_before = 0, std::set<std::size_t> comments = {})
      : scanner_(std::move(source), std::move(decoding), lines_before), comments_(std::move(comments)) {}

  [[nodiscard]] std::optional<ParsedGame> next();

 private:
  using Kind = PdnToken::Kind;

  void advance();
  void settle_semicolon();
  void refuse(std::string cause);
  void refuse_past(std::string_view what, std::size_t limit, std::string_view unit);
  void keep(std::vector<std::string>& texts, std::string text) const;

  void read_prose(std::vector<std::string>& texts);
  void read_tags();
  void warn_of_lost_variant();
  void add_tag(PdnToken tag);
  void leave_to_next_game(std::size_t first_tag);

  void read_moves();
  [[nodiscard]] bool take_words();
  [[nodiscard]] bool star_ends_game();
  void finish_moves();
  void read_token(PdnLine& line);
  void add_comment(PdnLine& line, std::string text) const;
  void add_prose(PdnLine& line);
  void add_dots(PdnLine& line);
  void add_move(PdnLine& line, PdnMove::Kind kind);
  [[nodiscard]] bool join_jump(PdnLine& line) const;
  void open_variation(PdnLine& line);

  PdnScanner scanner_;
  std::set<std::size_t> comments_;
  PdnToken token_;
  Kind before_ = Kind::end;  ///< the kind of the token before it
  std::uint64_t count_ = 0;
  PdnGame game_;
  std::vector<PdnToken> tags_;
  std::vector<PdnToken> next_tags_;  ///< those that have been read, and belong to the next game
  bool ended_with_variant_ = false;
  std::vector<PdnSeparator> separators_;
  std::vector<PdnLine*> open_;  ///< the main line, and the variations that are not yet closed
  std::size_t depth_ = 0;       ///< still counted after a fault, to find the game's end
  std::uint64_t opened_at_ = 0;
  std::uint64_t prose_line_ = 0;  ///< the latest whose prose has had its warning
  std::size_t moves_ = 0;
  std::size_t variations_ = 0;
  std::string number_;
  std::optional<std::string> dots_after_;  ///< the move number at a "..." that no move has followed yet
  std::vector<std::string> words_;         ///< prose that no move has followed yet, and that may come after the game
};

}  // namespace crownhead
