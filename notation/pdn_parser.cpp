#include "notation/pdn_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "notation/pdn_tags.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

/// What a move adds to the one before it, if it sets out from where that one ended: "x27" for 18x27 after 9x18.
/// It cannot be the other side's move, since the square holds the piece that has just come there.
std::string_view further_jump(std::string_view earlier, std::string_view later) {
  constexpr std::string_view separators = "-x:";
  const std::size_t last = earlier.find_last_of(separators);
  const std::size_t first = later.find_first_of(separators);
  const bool goes_on =
      last != earlier.npos && first != later.npos && earlier.substr(last + 1) == later.substr(0, first);
  return goes_on ? later.substr(first) : "";
}

/// Whose win it is depends on the variant, but not whether it is a result.
bool is_result_text(std::string_view words) {
  return outcome_of_result(variant_named("english"), words, Colour::white).has_value();
}

}  // namespace

std::optional<ParsedGame> PdnParser::next() {
  game_ = {};
  tags_.clear();
  if (count_ == 0) advance();
  if (next_tags_.empty()) read_prose(game_.foreword);
  if (token_.kind == Kind::end) return std::nullopt;
  game_.number = ++count_;
  game_.line = next_tags_.empty() ? token_.line : next_tags_.front().line;
  for (PdnToken& tag : std::exchange(next_tags_, {})) add_tag(std::move(tag));
  read_tags();
  warn_of_lost_variant();
  read_moves();
  moves_ = variations_ = depth_ = 0;
  read_prose(game_.afterword);

  const std::size_t end = next_tags_.empty() ? token_.offset : next_tags_.front().offset;
  std::string source = scanner_.take_source(end);
  token_.offset -= end;
  for (PdnToken& tag : next_tags_) tag.offset -= end;
  const std::uint64_t lines_before = count_ == 1 ? 0 : game_.line - 1;
  return ParsedGame{std::move(game_), std::move(source), lines_before, std::exchange(separators_, {})};
}

void PdnParser::advance() {
  before_ = token_.kind;
  token_ = scanner_.next(depth_ > 0);
  if (token_.kind == Kind::semicolon) settle_semicolon();
  if (scanner_.source_bytes() > max_pdn_game_bytes) refuse_past("a game may have", max_pdn_game_bytes, "bytes");
}

void PdnParser::settle_semicolon() {
  using Sequel = PdnScanner::Sequel;
  const bool may_part =
      moves_ > 0 && !token_.begins_line && before_ != Kind::result && !comments_.contains(token_.offset);
  const Sequel sequel = may_part ? scanner_.sequel(depth_ > 0) : Sequel::prose;
  const bool expects_result = !separators_.empty() || is_no_result(game_.tag("Result"));
  if (sequel == Sequel::prose || (sequel == Sequel::result && !expects_result)) {
    token_.kind = Kind::comment;
    token_.text = scanner_.take_comment();
  } else if (depth_ == 0 && !game_.fault) {
    separators_.push_back({token_.line, token_.offset, game_.main.moves.size()});
  }
}

void PdnParser::refuse(std::string cause) {
  if (!game_.fault) game_.fault = {token_.line, std::move(cause)};
}

void PdnParser::refuse_past(std::string_view what, std::size_t limit, std::string_view unit) {
  if (!game_.fault) refuse(fmt::format("{} at most {} {}", what, count_text(limit), unit));
}

void PdnParser::keep(std::vector<std::string>& texts, std::string text) const {
  if (!game_.fault && !text.empty()) texts.push_back(std::move(text));
}

/// What stands between games.
void PdnParser::read_prose(std::vector<std::string>& texts) {
  for (;; advance()) {
    if (token_.kind == Kind::comment) {
      keep(texts, std::move(token_.text));
    } else if (token_.kind == Kind::stray || scanner_.is_title()) {
      std::optional<std::string> heading = scanner_.take_heading();
      if (!heading) return;
      keep(texts, *std::move(heading));
    } else if (token_.kind == Kind::unknown_move || token_.kind == Kind::strength || token_.kind == Kind::glyph) {
      keep(texts, scanner_.take_heading().value_or(token_.text));  // no game begins so
    } else if (token_.kind != Kind::dots) {
      return;
    }
  }
}

void PdnParser::read_tags() {
  for (bool after_blank_line = false;; advance()) {
    token_.after_blank_line = after_blank_line =
        token_.after_blank_line || (after_blank_line && before_ == Kind::comment);
    if (token_.kind == Kind::comment) {
      keep(game_.main.comments, std::move(token_.text));
    } else if (token_.kind == Kind::bad_tag) {
      refuse(std::move(token_.text));
    } else if (token_.kind != Kind::tag ||
               (game_.fault && !tags_.empty() && same_tag_name(token_.name, tags_.front().name))) {
      break;  // the latter so that a game which cannot be read does not take the next one with it
    } else if (const std::optional<std::size_t> first = first_tag_of_next_game(tags_, token_)) {
      leave_to_next_game(*first);
      break;
    } else if (tags_.size() == max_pdn_tags) {
      refuse_past("a game may have", max_pdn_tags, "tags");
    } else {
      add_tag(token_);
    }
  }
  for (PdnToken& tag : tags_) {
    if (same_tag_name(tag.name, "FEN")) game_.fen_line = tag.line;
    for (const std::string_view name : {"GameType", "Variant", "Result"}) {
      if (!same_tag_name(tag.name, name) || game_.tag(name).empty() || game_.tag(name) == trimmed(tag.text)) continue;
      game_.warnings.push_back({tag.line, fmt::format("the tag {} is given twice; the first counts", name)});
    }
    game_.tags.push_back({std::move(tag.name), std::move(tag.text)});
  }
}

/// With no blank line between two problems, a GameType just before the second's FEN may have been meant for either.
void PdnParser::warn_of_lost_variant() {
  const bool names_none = game_.tag("GameType").empty() && game_.tag("Variant").empty();
  if (std::exchange(ended_with_variant_, false) && names_none) {
    game_.warnings.push_back(
        {game_.line, "the tag before this FEN went to the problem before; put a blank line between problems"});
  }
  if (token_.kind != Kind::tag || token_.after_blank_line || !next_tags_.empty() || game_.tags.empty()) return;
  ended_with_variant_ =
      same_tag_name(game_.tags.back().name, "GameType") || same_tag_name(game_.tags.back().name, "Variant");
}

void PdnParser::add_tag(PdnToken tag) {
  if (tags_.empty()) scanner_.expect_score("");
  const std::string_view value = trimmed(tag.text);
  const bool is_result = same_tag_name(tag.name, "Result") || same_tag_name(tag.name, "Risultato");
  if (is_result && value.find('+') != value.npos && value.size() < 16) scanner_.expect_score(value);
  tags_.push_back(std::move(tag));
}

void PdnParser::leave_to_next_game(std::size_t first_tag) {
  next_tags_.assign(tags_.begin() + static_cast<std::ptrdiff_t>(first_tag), tags_.end());
  tags_.resize(first_tag);
}

void PdnParser::read_moves() {
  open_ = {&game_.main};
  number_.clear();
  dots_after_.reset();
  while (token_.kind != Kind::end && token_.kind != Kind::tag && token_.kind != Kind::bad_tag) {
    if (token_.kind == Kind::result && depth_ == 0) {
      if (token_.text == "*" && moves_ > 0 && !game_.fault) {
        if (star_ends_game()) return finish_moves();
        continue;
      }
      game_.result = std::move(token_.text);
      finish_moves();
      return advance();
    }
    if (token_.kind == Kind::open) ++depth_;
    if (token_.kind == Kind::close && depth_ > 0) --depth_;
    if (!game_.fault && !take_words()) read_token(*open_.back());
    advance();
  }
  if (depth_ > 0 && !game_.fault) game_.fault = {opened_at_, "a variation is never closed: ) is missing"};
  finish_moves();
}

/// Prose in the main line that cannot be hiding a move.
bool PdnParser::take_words() {
  if (depth_ > 0) return false;
  if (std::optional<std::string> title = scanner_.is_title() ? scanner_.take_heading() : std::nullopt) {
    words_.push_back(*std::move(title));
    return true;
  }
  const auto closing = token_.kind == Kind::stray ? scanner_.take_closing_words() : std::nullopt;
  if (!closing) return false;
  if (!closing->tell_result) {
    game_.warnings.push_back(
        {token_.line, fmt::format("{} is not a move, and was read as a comment", excerpt(closing->text))});
  }
  words_.push_back(closing->text);
  return true;
}

/// Goes past a star, which marks an only move if the moves go on after it.
bool PdnParser::star_ends_game() {
  const std::uint64_t line = token_.line;
  std::vector<std::string> comments;
  token_.kind = Kind::strength;  // until more is known
  for (advance(); token_.kind == Kind::comment && !token_.after_blank_line; advance())
    keep(comments, std::move(token_.text));
  std::vector<PdnMove>& moves = game_.main.moves;
  bool goes_on = token_.line == line && token_.kind != Kind::tag && token_.kind != Kind::bad_tag &&
                 token_.kind != Kind::end && token_.kind != Kind::stray;
  if (token_.kind == Kind::number) goes_on = token_.text != "1." && token_.text != "01." && !scanner_.is_title();
  // Games without tags or numbers may follow each other with nothing but a star between them.
  if (token_.kind == Kind::move) goes_on = !moves.back().number.empty() || !number_.empty() || !game_.tags.empty();
  if (!goes_on || token_.after_blank_line) {
    game_.result = "*";
    game_.afterword = std::move(comments);
    return true;
  }
  (number_.empty() || token_.kind != Kind::move ? moves.back().strength : token_.name) += '*';
  for (std::string& comment : comments) add_comment(game_.main, std::move(comment));
  return false;
}

void PdnParser::finish_moves() {
  std::vector<PdnMove>& moves = game_.main.moves;
  // A score like 4-6 looks like a move.
  if (game_.result.empty() && !moves.empty() && moves.back().kind == PdnMove::Kind::move &&
      moves.back().number.empty() && moves.back().text == game_.tag("Result")) {
    game_.result = moves.back().text;
    game_.afterword = std::move(moves.back().comments);
    moves.pop_back();
  }
  if (is_no_result(game_.result) && !words_.empty() && is_result_text(words_.front())) {
    game_.result = words_.front();
    words_.erase(words_.begin());
  }
  game_.afterword.insert(game_.afterword.begin(), words_.begin(), words_.end());
  words_.clear();
}

void PdnParser::read_token(PdnLine& line) {
  if (token_.kind == Kind::semicolon || (token_.kind == Kind::dots && token_.text == ".")) return;
  if (token_.kind == Kind::comment && !words_.empty()) return keep(words_, std::move(token_.text));
  for (std::string& words : std::exchange(words_, {})) add_comment(line, std::move(words));
  switch (token_.kind) {
    case Kind::number: number_ = std::move(token_.text); return;
    case Kind::dots: return add_dots(line);
    case Kind::move: return add_move(line, PdnMove::Kind::move);
    case Kind::unknown_move: return add_move(line, PdnMove::Kind::unknown);
    case Kind::setup: return add_move(line, PdnMove::Kind::setup);
    case Kind::open: return open_variation(line);
    case Kind::close:
      dots_after_.reset();
      return open_.size() > 1 ? open_.pop_back() : refuse("a ) closes no variation");
    case Kind::joined:
      game_.warnings.push_back(
          {token_.line, fmt::format("{} is joined to a move, and was read as a comment", excerpt(token_.text))});
      break;
    case Kind::broken: return refuse(std::move(token_.text));
    case Kind::stray:
      if (depth_ > 0) return add_prose(line);
      return refuse(fmt::format("{} is not a move; a comment needs braces around it", excerpt(token_.text)));
    default: break;
  }
  if (!line.moves.empty() && token_.kind == Kind::strength) {
    line.moves.back().strength += token_.text;
  } else if (!line.moves.empty() && token_.kind == Kind::glyph) {
    keep(line.moves.back().glyphs, std::move(token_.text));
  } else {
    add_comment(line, std::move(token_.text));
  }
}

void PdnParser::add_comment(PdnLine& line, std::string text) const {
  keep(line.moves.empty() ? line.comments : line.moves.back().comments, std::move(text));
}

/// A word in a variation, as in "(not 32-28, which only draws)".
void PdnParser::add_prose(PdnLine& line) {
  if (std::exchange(prose_line_, token_.line) != token_.line) {
    game_.warnings.push_back({token_.line, fmt::format("{} is not a move, and words in brackets were read as a comment",
                                                       excerpt(token_.text))});
  }
  std::vector<std::string>& comments = line.moves.empty() ? line.comments : line.moves.back().comments;
  if (before_ == Kind::stray && !comments.empty()) {
    comments.back() += ' ' + token_.text;
  } else {
    keep(comments, std::move(token_.text));
  }
}

/// Dots may fill a gap on both sides of a comment, as in "5. 32-28 ... {x} 5. ... 19-23". More are unknown moves.
void PdnParser::add_dots(PdnLine& line) {
  const bool filler_again = !number_.empty() && !number_.ends_with("...") && dots_after_ == number_;
  if (dots_after_ && !filler_again) {
    token_.text = "--";
    return add_move(line, PdnMove::Kind::unknown);
  }
  dots_after_ = !number_.empty() ? number_ : line.moves.empty() ? "" : line.moves.back().number;
  if (!number_.empty() && !number_.ends_with("...")) number_ += "..";
}

void PdnParser::add_move(PdnLine& line, PdnMove::Kind kind) {
  if (++moves_ > max_pdn_moves) return refuse_past("a game may have", max_pdn_moves, "moves");
  const bool after_dots = std::exchange(dots_after_, std::nullopt) && kind == PdnMove::Kind::move;
  if (kind == PdnMove::Kind::move && !after_dots && number_.empty() && join_jump(line)) return;
  line.moves.push_back({.kind = kind,
                        .number = std::exchange(number_, {}),
                        .text = std::move(token_.text),
                        .strength = std::move(token_.name),
                        .line = token_.line,
                        .after_dots = after_dots});
}

bool PdnParser::join_jump(PdnLine& line) const {
  if (line.moves.empty() || token_.text == game_.tag("Result")) return false;
  PdnMove& last = line.moves.back();
  if (last.kind != PdnMove::Kind::move || !last.variations.empty()) return false;
  const std::string_view jump = further_jump(last.text, token_.text);
  last.text += jump;
  return !jump.empty();
}

void PdnParser::open_variation(PdnLine& line) {
  if (depth_ > max_pdn_nesting) return refuse_past("variations may nest", max_pdn_nesting, "deep");
  if (++variations_ > max_pdn_moves) return refuse_past("a game may have", max_pdn_moves, "variations");
  if (line.moves.empty()) line.moves.push_back({.kind = PdnMove::Kind::none, .line = token_.line});
  if (depth_ == 1) opened_at_ = token_.line;
  dots_after_.reset();
  open_.push_back(&line.moves.back().variations.emplace_back());
}

}  // namespace crownhead
