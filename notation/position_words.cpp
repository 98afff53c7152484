#include "notation/position_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "crownhead/rules/errors.hpp"
#include "notation/typed_text.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// English books call Black red.
std::optional<char> side_named(std::string_view word) {
  if (word == "white") return 'W';
  return word == "black" || word == "red" ? std::optional('B') : std::nullopt;
}

/// Each sign of punctuation becomes the word ",". A dash between two digits is kept, since it may be a range.
std::vector<std::string> words_in(std::string_view text) {
  std::string lowered = lower_case(text) + ' ';
  for (const std::string_view mark : {" (king)", "(king)", " (k)", "(k)"}) {
    for (std::size_t at = 0; (at = lowered.find(mark, at)) != std::string::npos;) lowered.replace(at, mark.size(), "k");
  }
  std::vector<std::string> words(1);
  for (std::size_t at = 0; at < lowered.size(); ++at) {
    const char c = lowered[at];
    const bool joins = c == '-' && at > 0 && is_decimal(lowered[at - 1]) && is_decimal(lowered[at + 1]);
    const bool is_sign = !joins && std::string_view(".,;:()!-").find(c) != std::string_view::npos;
    if (!is_sign && !trimmed({&c, 1}).empty()) {
      words.back() += c;
      continue;
    }
    if (!words.back().empty()) words.emplace_back();
    if (is_sign) words.insert(words.end() - 1, ",");
  }
  words.pop_back();
  return words;
}

bool has_digit(std::string_view word) { return word.find_first_of("0123456789") != word.npos; }

class WordReader {
 public:
  std::string read(const std::vector<std::string>& words) {
    for (std::size_t at = 0; at < words.size(); ++at) {
      const bool counts = at > 0 && has_digit(words[at - 1]) &&
                          is_one_of(words[at], {"man", "men", "k", "king", "kings", "piece", "pieces", "to"});
      require(!counts, fmt::format("ambiguous: {} may be no square, as {} follows it at once",
                                   excerpt(words[at - (counts ? 1 : 0)]), excerpt(words[at])));
      take(words[at]);
    }
    require(kind_ != Kind::one_king && !awaits_kings_, "a king has no square; write the word before it");
    require(turn_.has_value(), "no side to move: add \"White to play\" or \"Black to play\"");
    require(!lists_[0].empty() && !lists_[1].empty(), "a position in words needs both sides' pieces, on one line");
    return fmt::format("{}:W{}:B{}", *turn_, lists_[0], lists_[1]);
  }

 private:
  enum class Kind : std::uint8_t { men, kings, one_king, after_one_king };

  static void require(bool holds, const std::string& fault) {
    if (!holds) throw IllegalPosition(fault);
  }

  void take(const std::string& word) {
    if (is_one_of(word, {",", "and", "on", "at", "to", "a", "with", "has", "piece", "pieces"})) return;
    const bool after_colour = std::exchange(after_colour_, side_named(word).has_value());
    if (has_digit(word)) return place(word);
    require(kind_ != Kind::one_king && !awaits_kings_, "a king has no square; write the word before it");
    if (const std::optional<char> side = side_named(word)) {
      side_ = side;
      kind_ = Kind::men;
      if (std::exchange(awaits_turn_, false)) give_turn();
    } else if (is_one_of(word, {"play", "plays", "move", "moves"})) {
      awaits_turn_ = !after_colour;  // as in "To move: White"
      after_colour ? give_turn() : side_.reset();
    } else if (is_one_of(word, {"man", "men"})) {
      kind_ = Kind::men;
    } else if (is_one_of(word, {"k", "king", "kings"})) {
      awaits_kings_ = word == "kings";
      kind_ = awaits_kings_ ? Kind::kings : Kind::one_king;
    } else {
      require(is_one_of(word, {"win", "wins", "draw", "draws", "lose", "loses"}),
              fmt::format("stray character: {} is not a word of a position", excerpt(word)));
    }
  }

  void give_turn() {
    require(turn_.value_or(*side_) == side_, "no side to move: both are named");
    turn_ = std::exchange(side_, std::nullopt);
    after_colour_ = false;
  }

  void place(std::string square) {
    require(side_.has_value(), fmt::format("stray character: {} belongs to neither colour", excerpt(square)));
    require(square.find('-') == std::string::npos,
            fmt::format("ambiguous: {} may be a range; list its squares", excerpt(square)));
    const bool is_marked = square.starts_with('k') || square.ends_with('k');
    require(kind_ != Kind::after_one_king || is_marked,
            fmt::format("ambiguous: {} follows a king, and may be a man or a king; say which", excerpt(square)));
    if (is_marked) square.erase(square.starts_with('k') ? 0 : square.size() - 1, 1);
    std::string& list = lists_[side_ == 'W' ? 0 : 1];
    list += (is_marked || kind_ != Kind::men ? ",K" : ",") + square;
    if (kind_ == Kind::one_king) kind_ = Kind::after_one_king;
    awaits_kings_ = false;
  }

  std::optional<char> side_;
  std::optional<char> turn_;
  Kind kind_ = Kind::men;
  bool awaits_kings_ = false;
  bool awaits_turn_ = false;
  bool after_colour_ = false;
  std::array<std::string, 2> lists_;
};

}  // namespace

std::optional<std::string> fen_of_words(std::string_view text) {
  const std::vector<std::string> words = words_in(text);
  if (std::ranges::none_of(words, [](const std::string& word) { return side_named(word).has_value(); })) {
    return std::nullopt;
  }
  return WordReader().read(words);
}

}  // namespace crownhead
