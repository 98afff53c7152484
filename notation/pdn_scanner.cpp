#include "notation/pdn_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "platform/text.hpp"

namespace crownhead {
namespace {

constexpr std::string_view pdn_digits = "0123456789";

/// No square is numbered 0, and no step ends where it began.
bool is_score(std::string_view text) {
  const bool one_dash = std::ranges::count(text, '-') == 1 && text.find_first_not_of("0123456789-") == text.npos;
  return one_dash && (text.starts_with("0-") || text.ends_with("-0") || text == "1-1");
}

bool begins_with_result(std::string_view text) {
  return is_score(text.substr(0, text.find_first_not_of("0123456789-"))) || text.starts_with("1/2") ||
         text.starts_with("0,5") || text.starts_with("0.5");
}

bool is_tag_line(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('[') && line.ends_with("\"]") && !line.starts_with("[%");
}

bool is_prose(std::string_view word) {
  return !word.empty() && ((word[0] & 0x80) != 0 || is_latin_letter(word[0])) &&
         word.find_first_of(pdn_digits) == word.npos;
}

/// Such as "32-28", "c3", "hg7" or "c : e", but not "1850-51".
bool has_move_text(std::string_view text) {
  std::string plain = "  ";
  for (TypedCharacter character; !text.empty(); text.remove_prefix(character.typed.size())) {
    plain += (character = first_typed_character(text)).plain;
  }
  plain += "  ";
  const auto is_file = [&](std::size_t at) { return plain[at] >= 'a' && plain[at] <= 'l'; };
  const auto is_apart = [&](std::size_t at) { return !is_prose(plain.substr(at, 1)); };
  for (std::size_t at = 2; at + 2 < plain.size(); ++at) {
    if (is_file(at) && is_decimal(plain[at + 1])) return true;
    if (plain[at] != '-' && plain[at] != 'x' && plain[at] != ':') continue;
    const std::size_t from = plain.find_last_not_of(' ', at - 1);
    const std::size_t to = plain.find_first_not_of(' ', at + 1);
    if (from == plain.npos || to == plain.npos) continue;
    if (is_decimal(plain[from]) && !(is_decimal(plain[from - 1]) && is_decimal(plain[from - 2])) &&
        is_decimal(plain[to]))
      return true;
    if (is_file(from) && is_apart(from - 1) && is_file(to) && is_apart(to + 1)) return true;
  }
  return false;
}

}  // namespace

PdnToken PdnScanner::next(bool in_variation) {
  for (skip_blanks(); at_ == line_.size() && !too_long_; skip_blanks()) {
    if (!next_line()) return {.line = line_number_, .offset = source_bytes()};
  }
  token_start_ = at_;
  first_token_ = std::min(first_token_, at_);
  const PdnToken place{.line = line_number_,
                       .offset = source_bytes(),
                       .after_blank_line = std::exchange(after_blank_line_, false),
                       .begins_line = first_token_ == at_};
  PdnToken token = scan(in_variation);
  latest_ = token.kind;
  return {token.kind,   std::move(token.text),  std::move(token.name), place.line,
          place.offset, place.after_blank_line, place.begins_line};
}

bool PdnScanner::is_title() const {
  if (token_start_ != first_token_ || (latest_ != Kind::number && latest_ != Kind::stray)) return false;
  std::string_view words = trimmed(line_.substr(latest_ == Kind::number ? at_ : token_start_));
  // As in "3 kings against 2".
  words = trimmed(words.substr(std::min(words.find_first_not_of(pdn_digits), words.size())));
  const std::string_view first = words.substr(0, words.find(' '));
  return is_prose(first) && (first.size() > 2 || first.size() < words.size()) && words.size() > 5 &&
         words.find_first_of("{[*") == words.npos && std::ranges::count(words, '(') == std::ranges::count(words, ')') &&
         !has_move_text(line_);
}

std::optional<PdnScanner::ClosingWords> PdnScanner::take_closing_words() {
  constexpr std::size_t longest = 200;
  std::string_view text = line_.substr(token_start_, longest);
  const std::size_t end = text.find_first_of("0123456789{[()*;");
  // A digit may belong to a square whose letter stands before it.
  if (end == text.npos && text.size() == longest) return std::nullopt;
  if (end != text.npos) text = text.substr(0, is_decimal(text[end]) ? text.rfind(' ', end) + 1 : end);
  const std::string words = lower_case(text);
  const auto has = [&](std::string_view word) { return words.find(word) != std::string::npos; };
  const bool ends_game = has("win") || has("won") || has("draw") || has("remise") || has("etc");
  const bool is_sentence = token_start_ + text.size() == line_.size() && text.size() > 5 && !has_move_text(text);
  if (!ends_game && !is_sentence) return std::nullopt;
  at_ = token_start_ + text.size();
  return ClosingWords{std::string(trimmed(text)), ends_game};
}

std::string PdnScanner::take_comment() { return std::string(trimmed(take_line())); }

PdnScanner::Sequel PdnScanner::sequel(bool in_variation) {
  const auto place = std::tuple(at_, token_start_, move_end_, latest_);
  Sequel found = Sequel::prose;
  for (int depth = 0; skip_blanks(), at_ < line_.size() && line_[at_] != ';' && line_[at_] != '%';) {
    if (line_[at_] == '{') {
      at_ = std::min(line_.find('}', at_), line_.size() - 1) + 1;
      if (line_[at_ - 1] != '}') found = Sequel::moves;  // the comment goes on, and so may they
      continue;
    }
    token_start_ = at_;
    const Kind before = std::exchange(latest_, scan(in_variation || depth > 0).kind);
    depth += latest_ == Kind::open ? 1 : latest_ == Kind::close ? -1 : 0;
    if (depth > 0) continue;
    if (latest_ == Kind::result && found == Sequel::prose) found = Sequel::result;
    if (latest_ == Kind::move) found = Sequel::moves;
    // Words may follow a numbered move. After one without a number, they are a remark on it.
    if (latest_ == Kind::stray) found = Sequel::prose;
    if (latest_ == Kind::stray || (latest_ == Kind::move && before == Kind::number)) break;
  }
  std::tie(at_, token_start_, move_end_, latest_) = place;
  return found;
}

std::optional<std::string> PdnScanner::take_heading() {
  const std::string_view line = line_.substr(token_start_);
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  // What may be a damaged tag or the start of a game must not pass in silence.
  line_has_pdn_ = line_has_pdn_ || has("\"]") || has(" 1.") || has("{");
  if (line_has_pdn_) return std::nullopt;
  at_ = line_.size();
  return std::string(trimmed(line));
}

std::string PdnScanner::take_source(std::size_t offset) {
  source_ += line_.substr(source_start_, token_start_ - source_start_);
  source_start_ = token_start_;
  std::string later = source_.substr(std::min(offset, source_.size()));
  source_.resize(source_.size() - later.size());
  return std::exchange(source_, std::move(later));
}

bool PdnScanner::next_line() {
  if (line_number_ > 0 && source_.size() <= max_pdn_game_bytes) source_.append(line_.substr(source_start_)) += '\n';
  const std::optional<TextLine> line = lines_.next();
  line_ = line ? line->text : "";
  at_ = token_start_ = source_start_ = 0;
  move_end_ = first_token_ = std::string_view::npos;
  line_has_pdn_ = false;
  if (!line) return false;
  line_number_ = lines_before_ + line->number;
  too_long_ = line->too_long;
  if (trimmed(line_).empty()) after_blank_line_ = true;
  return true;
}

bool PdnScanner::skip(std::string_view text) {
  if (at_ == line_.size() || line_[at_] != text[0] || !rest().starts_with(text)) return false;
  at_ += text.size();
  return true;
}

bool PdnScanner::skip_typed(std::string_view plain) {
  const TypedCharacter character = first_typed_character(rest());
  if (character.typed.empty() || character.plain != plain) return false;
  at_ += character.typed.size();
  return true;
}

bool PdnScanner::skip_half() { return skip("1/2") || skip("0.5") || skip("0,5") || skip_typed("1/2"); }

bool PdnScanner::skip_blanks() {
  const std::size_t start = at_;
  while (at_ < line_.size()) {
    const auto [typed, plain] = first_typed_character(rest());
    if (plain.find_first_not_of(" \t\f\v\x1A") != plain.npos) break;
    at_ += typed.size();
  }
  return at_ != start;
}

char PdnScanner::file_here() const {
  const std::string_view plain = first_typed_character(rest()).plain;
  return plain.size() == 1 && (plain[0] | 0x20) >= 'a' && (plain[0] | 0x20) <= 'l' ? plain[0] : '\0';
}

std::string_view PdnScanner::take_while(std::string_view characters) {
  const std::string_view taken = rest().substr(0, rest().find_first_not_of(characters));
  at_ += taken.size();
  return taken;
}

std::string_view PdnScanner::take_line() { return line_.substr(std::exchange(at_, line_.size())); }

PdnToken PdnScanner::scan(bool in_variation) {
  if (std::exchange(too_long_, false)) {
    take_line();
    return {Kind::broken, fmt::format("a line may have at most {} bytes", count_text(max_pdn_line_bytes))};
  }
  if (skip("[")) return scan_tag();
  if (skip("{")) return scan_comment();
  if (skip("%")) return {Kind::comment, take_comment()};
  if (skip(";")) return {Kind::semicolon};
  if (skip("/FEN")) return scan_setup();
  if (!score_.empty() && rest().size() < score_.size() + 80 && trimmed(rest()) == score_) {
    return {Kind::result, std::string(trimmed(take_line()))};
  }
  if (std::optional<PdnToken> token = scan_number(in_variation)) return *std::move(token);
  at_ = token_start_;
  for (const auto scanner : {&PdnScanner::scan_move, &PdnScanner::scan_mark}) {
    if (std::optional<PdnToken> token = (this->*scanner)()) return *std::move(token);
    at_ = token_start_;
  }
  return scan_stray();
}

PdnToken PdnScanner::scan_tag() {
  skip_blanks();
  const std::size_t start = at_;
  for (TypedCharacter next; at_ < line_.size(); at_ += next.typed.size()) {
    next = first_typed_character(rest());
    if (next.plain.find_first_not_of(" \t\"[]") == std::string_view::npos) break;
  }
  std::string name(line_.substr(start, at_ - start));
  std::optional<std::string> value = name.empty() ? std::nullopt : scan_value(']');
  if (value) return {Kind::tag, *std::move(value), std::move(name)};
  at_ = token_start_;
  return {Kind::bad_tag, fmt::format("{} is not a tag like [Name \"value\"]", excerpt(take_line()))};
}

/// A value ends at a quote only before the closer, since few programs escape the quotes within it.
std::optional<std::string> PdnScanner::scan_value(char closer) {
  skip_blanks();
  // Within straight quotes, curly ones are text.
  const auto skip_quote = [this, straight = rest().starts_with('"')] {
    return straight ? skip("\"") : skip_typed("\"");
  };
  if (!skip_quote()) {
    const std::size_t end = line_.find(closer, at_);
    if (end == std::string_view::npos) return std::nullopt;
    const std::size_t start = std::exchange(at_, end + 1);
    return std::string(trimmed(line_.substr(start, end - start)));
  }
  for (std::string value; at_ < line_.size();) {
    const std::size_t start = at_;
    const bool last_quote = rest().starts_with("\\\"") && line_.find('"', at_ + 2) == std::string_view::npos;
    if (!last_quote && (skip("\\\"") || skip("\\\\"))) {
      value += line_.substr(start + 1, at_ - start - 1);
    } else if (skip_quote()) {
      skip_blanks();
      if (skip({&closer, 1})) return value;
      value += line_.substr(start, at_ - start);
    } else {
      value += first_character(rest());
      at_ += first_character(rest()).size();
    }
  }
  return std::nullopt;
}

PdnToken PdnScanner::scan_comment() {
  for (std::string text;; text += '\n') {
    const std::size_t end = line_.find('}', at_);
    if (text.size() > max_pdn_game_bytes) text.resize(max_pdn_game_bytes);
    if (end != std::string_view::npos) {
      text += line_.substr(at_, end - at_);
      at_ = end + 1;
      after_blank_line_ = false;
      return {Kind::comment, std::string(trimmed(text))};
    }
    text += take_line();
    const bool after_blank_line = trimmed(line_).empty();
    // A lost brace must not swallow the games that follow.
    if (!next_line() || (is_tag_line(line_) && (after_blank_line || line_.starts_with("[Event ")))) {
      return {Kind::broken, "a comment is never closed: } is missing"};
    }
    if (too_long_) return {Kind::comment, std::string(trimmed(text))};
  }
}

PdnToken PdnScanner::scan_setup() {
  if (std::optional<std::string> fen = scan_value('/')) return {Kind::setup, *std::move(fen)};
  at_ = token_start_;
  return {Kind::broken, fmt::format("{} is not a set-up like /FEN \"...\"/", excerpt(take_line()))};
}

PdnToken PdnScanner::scan_stray() {
  const auto word_at = [&](std::size_t start) {
    return line_.substr(start, line_.find_first_of(" \t{()[;", start + 1) - start);
  };
  const bool joined = at_ == move_end_ && is_prose(word_at(at_));
  at_ += word_at(at_).size();
  while (joined && rest().starts_with(' ') && is_prose(word_at(at_ + 1))) at_ += 1 + word_at(at_ + 1).size();
  return {joined ? Kind::joined : Kind::stray, std::string(line_.substr(token_start_, at_ - token_start_))};
}

/// A move's number, a drawn game's halves, or a full stop or comma, which means nothing.
std::optional<PdnToken> PdnScanner::scan_number(bool in_variation) {
  if (skip_half()) {
    const std::size_t end = at_;
    skip_blanks();
    const bool dash = skip_typed("-") || skip(":");
    skip_blanks();
    if (!dash || !skip_half()) at_ = end;
    return PdnToken{Kind::result, "1/2-1/2"};
  }
  if (skip(",")) return PdnToken{Kind::dots, "."};
  const std::string_view digits = take_while(pdn_digits);
  const bool may_be_number = digits.size() < 4;
  if (may_be_number && !digits.empty() && !in_variation && skip(")"))
    return PdnToken{Kind::number, std::string(digits) + '.'};
  if (may_be_number) skip_blanks();
  const std::size_t dots = skip_typed("...") ? 3 : take_while(".").size();
  if (dots == 0) return std::nullopt;
  if (digits.empty()) return PdnToken{Kind::dots, dots > 1 ? "..." : "."};
  return PdnToken{Kind::number, std::string(digits) + (dots > 1 ? "..." : ".")};
}

std::optional<PdnToken> PdnScanner::scan_move() {
  const bool forced = at_ != move_end_ && skip("*");
  std::string text;
  if (!scan_square(text) && !scan_short_start(text)) return std::nullopt;
  // As 3228, or as ef4.
  bool whole = text[0] <= '9' ? text.size() >= 4 && text.size() % 2 == 0 : text.find_first_of(pdn_digits) > 1;
  for (bool first = !whole; scan_leg(text, first); first = false) whole = true;
  if (!whole) return std::nullopt;
  if (text == "1:0" || text == "0:1" || text == "2:0" || text == "0:2" || is_score(text))
    return PdnToken{Kind::result, std::move(text)};
  move_end_ = at_;
  return PdnToken{Kind::move, std::move(text), forced ? "*" : ""};
}

bool PdnScanner::scan_file(std::string& text) {
  const char file = file_here();
  if (file == '\0') return false;
  text += file;
  at_ += first_character(rest()).size();
  return true;
}

bool PdnScanner::scan_square(std::string& text) {
  const std::size_t start = at_;
  std::string file;
  scan_file(file);
  const std::string_view digits = take_while(pdn_digits);
  if (digits.empty()) {
    at_ = start;
    return false;
  }
  text.append(file).append(digits);
  return true;
}

/// A file alone and then a square: "ef4" or "e : g5". A capture may have the second file alone too: "e:g".
bool PdnScanner::scan_short_start(std::string& text) {
  if (file_here() < 'a') return false;  // a heading may begin "Ch1"
  scan_file(text);
  const bool apart = skip_blanks();
  const char separator = take_separator();
  if (separator != '\0') {
    text += separator;
    skip_blanks();
  }
  if (file_here() == '\0' || (apart && separator == '\0')) return false;
  return scan_square(text) || (separator == ':' && scan_file(text) && !is_prose(rest().substr(0, 1)));
}

char PdnScanner::take_separator() {
  return skip_typed("-") ? '-' : skip_typed("x") || skip_typed("X") ? 'x' : skip(":") ? ':' : '\0';
}

/// A separator and a square. A dash that stands apart joins only the first two squares; later it is an unknown move.
bool PdnScanner::scan_leg(std::string& text, bool first) {
  if (text[0] > '9' && !at_digit() && scan_square(text)) return true;
  const std::size_t start = at_;
  const bool apart = skip_blanks();
  const char separator = take_separator();
  if (separator != '\0' && (first || !apart || separator != '-')) {
    const bool is_win_mark = skip_blanks() && separator == 'x' && begins_with_result(rest());
    text += separator;
    if (!is_win_mark && scan_square(text)) return true;
    text.pop_back();
  }
  at_ = start;
  return false;
}

std::optional<PdnToken> PdnScanner::scan_mark() {
  const auto token = [&](Kind kind) {
    return PdnToken{kind, std::string(line_.substr(token_start_, at_ - token_start_))};
  };
  const bool glued = at_ == move_end_;
  if (!take_while(glued ? "!?*" : "!?").empty()) return token(Kind::strength);
  if (skip("*")) return token(Kind::result);
  if (skip(")")) return token(Kind::close);
  if (skip("(")) {
    if (!take_while("!?").empty() && skip(")")) return token(Kind::strength);
    at_ = token_start_ + 1;
    return token(Kind::open);
  }
  if (skip("$")) return take_while(pdn_digits).empty() ? std::nullopt : std::optional(token(Kind::glyph));
  // Books close a solution with a cross or a plus for a win, and with = for a draw.
  const bool after_move =
      latest_ == Kind::move || latest_ == Kind::strength || latest_ == Kind::close || latest_ == Kind::dots;
  if (after_move && (skip_typed("x") || skip_typed("X") || !take_while("+=#").empty())) {
    take_while("-");
    return at_digit() || is_prose(rest().substr(0, 1)) ? std::nullopt : std::optional(token(Kind::comment));
  }
  if (glued || !skip_typed("-")) return std::nullopt;
  take_while("-");
  return at_digit() ? std::nullopt : std::optional(PdnToken{Kind::unknown_move, "--"});
}

}  // namespace crownhead
