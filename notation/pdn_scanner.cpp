#include "notation/pdn_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "platform/text.hpp"

namespace crownhead {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view pdn_digits = "0123456789";
// Word processors and web pages put their own characters in place of these.
constexpr std::array pdn_blanks{" "sv, "\t"sv, "\f"sv, "\v"sv, "\x1A"sv, "\u00A0"sv, "\uFEFF"sv};
constexpr std::array pdn_dashes{"-"sv, "–"sv, "—"sv, "−"sv};
constexpr std::array pdn_crosses{"x"sv, "X"sv, "×"sv, "\u0445"sv};
constexpr std::array pdn_quotes{"\""sv, "“"sv, "”"sv};
constexpr std::array pdn_halves{"1/2"sv, "½"sv, "0.5"sv};

/// No square is numbered 0, and no step ends where it began.
bool is_score(std::string_view text) {
  const bool one_dash = std::ranges::count(text, '-') == 1 && text.find_first_not_of("0123456789-") == text.npos;
  return one_dash && (text.starts_with("0-") || text.ends_with("-0") || text == "1-1");
}

bool is_tag_line(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('[') && line.ends_with("\"]") && !line.starts_with("[%");
}

}  // namespace

PdnToken PdnScanner::next() {
  for (skip_blanks(); at_ == line_.size() && !too_long_; skip_blanks()) {
    if (!next_line()) return {.line = line_number_};
  }
  token_start_ = at_;
  const std::uint64_t line = line_number_;
  const bool after_blank_line = std::exchange(after_blank_line_, false);
  PdnToken token = scan();
  token.line = line;
  token.after_blank_line = after_blank_line;
  return token;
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

std::string PdnScanner::take_source() {
  source_ += line_.substr(source_start_, token_start_ - source_start_);
  source_start_ = token_start_;
  return std::exchange(source_, {});
}

bool PdnScanner::next_line() {
  if (line_number_ > 0 && source_.size() <= max_pdn_game_bytes) source_.append(line_.substr(source_start_)) += '\n';
  const std::optional<TextLine> line = lines_.next();
  line_ = line ? line->text : "";
  at_ = token_start_ = source_start_ = 0;
  move_end_ = std::string_view::npos;
  line_has_pdn_ = false;
  if (!line) return false;
  line_number_ = line->number;
  too_long_ = line->too_long;
  if (trimmed(line_).empty()) after_blank_line_ = true;
  return true;
}

bool PdnScanner::skip(std::string_view text) {
  if (at_ == line_.size() || line_[at_] != text[0] || !rest().starts_with(text)) return false;
  at_ += text.size();
  return true;
}

bool PdnScanner::skip_any(std::span<const std::string_view> texts) {
  return std::ranges::any_of(texts, [&](std::string_view text) { return skip(text); });
}

bool PdnScanner::skip_blanks() {
  const std::size_t start = at_;
  while (skip_any(pdn_blanks)) {
  }
  return at_ != start;
}

std::string_view PdnScanner::take_while(std::string_view characters) {
  const std::string_view taken = rest().substr(0, rest().find_first_not_of(characters));
  at_ += taken.size();
  return taken;
}

std::string_view PdnScanner::take_line() { return line_.substr(std::exchange(at_, line_.size())); }

PdnToken PdnScanner::scan() {
  if (std::exchange(too_long_, false)) {
    take_line();
    return {Kind::broken, fmt::format("a line may have at most {} bytes", count_text(max_pdn_line_bytes))};
  }
  if (skip("[")) return scan_tag();
  if (skip("{")) return scan_comment();
  if (skip("%") || skip(";")) return {Kind::comment, std::string(trimmed(take_line()))};
  if (skip("/FEN")) return scan_setup();
  if (!score_.empty() && rest().size() < score_.size() + 80 && trimmed(rest()) == score_) {
    return {Kind::result, std::string(trimmed(take_line()))};
  }
  for (const auto scanner : {&PdnScanner::scan_number, &PdnScanner::scan_move, &PdnScanner::scan_mark}) {
    if (std::optional<PdnToken> token = (this->*scanner)()) return *std::move(token);
    at_ = token_start_;
  }
  return scan_stray();
}

PdnToken PdnScanner::scan_tag() {
  skip_blanks();
  const std::size_t start = at_;
  at_ = std::min({line_.find_first_of(" \t\"[]\xE2\xC2", at_), line_.size()});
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
  const auto quotes = std::span(pdn_quotes).first(rest().starts_with('"') ? 1 : pdn_quotes.size());
  if (!skip_any(quotes)) {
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
    } else if (skip_any(quotes)) {
      skip_blanks();
      if (skip({&closer, 1})) return value;
      value += line_.substr(start, at_ - start);
    } else {
      value += line_[at_++];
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
    return line_.substr(start, line_.find_first_of(" \t{()[", start + 1) - start);
  };
  const auto is_prose = [](std::string_view word) {
    const bool letter_first =
        !word.empty() && ((word[0] & 0x80) != 0 || ((word[0] | 0x20) >= 'a' && (word[0] | 0x20) <= 'z'));
    return letter_first && word.find_first_of(pdn_digits) == std::string_view::npos;
  };
  const bool joined = at_ == move_end_ && is_prose(word_at(at_));
  at_ += word_at(at_).size();
  while (joined && rest().starts_with(' ') && is_prose(word_at(at_ + 1))) at_ += 1 + word_at(at_ + 1).size();
  return {joined ? Kind::joined : Kind::stray, std::string(line_.substr(token_start_, at_ - token_start_))};
}

/// A move's number, or a drawn game's halves.
std::optional<PdnToken> PdnScanner::scan_number() {
  if (skip_any(pdn_halves)) {
    const std::size_t end = at_;
    skip_blanks();
    const bool dash = skip_any(pdn_dashes);
    skip_blanks();
    if (!dash || !skip_any(pdn_halves)) at_ = end;
    return PdnToken{Kind::result, "1/2-1/2"};
  }
  const std::string_view digits = take_while(pdn_digits);
  if (digits.size() < 4) skip_blanks();
  const std::size_t dots = skip("…") ? 3 : take_while(".").size();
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
  if (is_score(text)) return PdnToken{Kind::result, std::move(text)};
  move_end_ = at_;
  return PdnToken{Kind::move, std::move(text), forced ? "*" : ""};
}

bool PdnScanner::scan_square(std::string& text) {
  const std::size_t start = at_;
  if (at_file()) ++at_;
  if (take_while(pdn_digits).empty()) {
    at_ = start;
    return false;
  }
  text += line_.substr(start, at_ - start);
  return true;
}

/// A file alone and then a square: "ef4" or "e:g5".
bool PdnScanner::scan_short_start(std::string& text) {
  if (!at_file() || line_[at_] < 'a') return false;  // a heading may begin "Ch1"
  text += line_[at_++];
  if (const char separator = take_separator(); separator != '\0') text += separator;
  return at_file() && scan_square(text);
}

char PdnScanner::take_separator() {
  return skip_any(pdn_dashes) ? '-' : skip_any(pdn_crosses) ? 'x' : skip(":") ? ':' : '\0';
}

/// A separator and a square. A dash that stands apart joins only the first two squares; later it is an unknown move.
bool PdnScanner::scan_leg(std::string& text, bool first) {
  if (text[0] > '9' && !at_digit() && scan_square(text)) return true;
  const std::size_t start = at_;
  const bool apart = skip_blanks();
  const char separator = take_separator();
  if (separator != '\0' && (first || !apart || separator != '-')) {
    skip_blanks();
    text += separator;
    if (scan_square(text)) return true;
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
  if (glued || !skip_any(pdn_dashes)) return std::nullopt;
  take_while("-");
  return at_digit() ? std::nullopt : std::optional(PdnToken{Kind::unknown_move, "--"});
}

}  // namespace crownhead
