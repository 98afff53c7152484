#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "notation/pdn_scanner.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

bool same_tag_name(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return (x | 0x20) == (y | 0x20); });
}

constexpr auto italian_tags = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"Dati", "Event"}, {"Evento", "Event"}, {"Bianco", "White"}, {"Nero", "Black"}, {"Risultato", "Result"}});

auto find_tag(auto& tags, std::string_view name) {
  return std::ranges::find_if(tags, [&](const PdnTag& given) {
    const auto translates = [&](const auto& names) {
      return same_tag_name(names.first, given.name) && same_tag_name(names.second, name);
    };
    return same_tag_name(given.name, name) || std::ranges::any_of(italian_tags, translates);
  });
}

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

}  // namespace

std::string_view PdnGame::tag(std::string_view name) const {
  const auto found = find_tag(tags, name);
  return found == tags.end() ? std::string_view{} : trimmed(found->value);
}

void PdnGame::set_tag(std::string_view name, std::string value) {
  const auto found = find_tag(tags, name);
  (found == tags.end() ? tags.emplace_back(PdnTag{std::string(name)}) : *found).value = std::move(value);
}

std::string PdnGame::title() const {
  const auto named = [&](std::string_view name) {
    const std::string_view value = tag(name);
    // Problem books fill the players' tags with the colours.
    return value == "?" || value == "-" || value == name || value == "Red" ? std::string_view{} : value;
  };
  std::string text(named("Event"));
  if (named("White").empty() || named("Black").empty()) return text;
  return fmt::format("{}{}{} - {}", text, text.empty() ? "" : ": ", named("White"), named("Black"));
}

class PdnReader::Parser {
 public:
  explicit Parser(ByteSource source) : scanner_(std::move(source)) {}

  std::optional<PdnGame> next() {
    if (count_ == 0) token_ = scanner_.next();
    game_ = {};
    moves_ = variations_ = 0;
    read_prose(game_.foreword);
    if (token_.kind == Kind::end) return std::nullopt;
    game_.number = ++count_;
    game_.line = token_.line;
    read_tags();
    read_moves();
    read_prose(game_.afterword);
    std::string source = scanner_.take_source();
    if (game_.fault) game_.source = std::move(source);
    return std::move(game_);
  }

  [[nodiscard]] std::uint64_t latest_guessed_line() const { return scanner_.latest_guessed_line(); }

 private:
  using Kind = PdnToken::Kind;

  void advance() {
    token_ = scanner_.next();
    if (scanner_.source_bytes() > max_pdn_game_bytes)
      refuse_past("a game may have at most {} bytes", max_pdn_game_bytes);
  }

  void refuse(std::string cause) {
    if (!game_.fault) game_.fault = {token_.line, std::move(cause)};
  }

  void refuse_past(fmt::format_string<std::string> cause, std::size_t limit) {
    if (!game_.fault) refuse(fmt::format(cause, count_text(limit)));
  }

  void keep(std::vector<std::string>& texts, std::string text) const {
    if (!game_.fault && !text.empty()) texts.push_back(std::move(text));
  }

  /// What stands between games.
  void read_prose(std::vector<std::string>& texts) {
    for (;; advance()) {
      if (token_.kind == Kind::comment) {
        keep(texts, std::move(token_.text));
      } else if (token_.kind == Kind::stray) {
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

  /// A problem may be tags alone, so that only a repeated tag shows where the next begins.
  [[nodiscard]] bool tag_begins_game() const {
    const auto is_repeated = [&](const PdnTag& tag) { return same_tag_name(tag.name, token_.name); };
    return std::ranges::any_of(game_.tags, is_repeated) &&
           (token_.after_blank_line || is_repeated(game_.tags.front()) || same_tag_name(token_.name, "FEN"));
  }

  void read_tags() {
    for (;; advance()) {
      if (token_.kind == Kind::comment) {
        keep(game_.main.comments, std::move(token_.text));
      } else if (token_.kind == Kind::bad_tag) {
        refuse(std::move(token_.text));
      } else if (token_.kind != Kind::tag || tag_begins_game()) {
        return;
      } else if (game_.tags.size() == max_pdn_tags) {
        refuse_past("a game may have at most {} tags", max_pdn_tags);
      } else {
        if (same_tag_name(token_.name, "FEN")) game_.fen_line = token_.line;
        game_.tags.push_back({std::move(token_.name), std::move(token_.text)});
        const std::string_view score = game_.tag("Result");
        scanner_.expect_score(score.find('+') != std::string_view::npos && score.size() < 16 ? score : "");
      }
    }
  }

  void read_moves() {
    open_ = {&game_.main};
    depth_ = 0;
    number_.clear();
    dots_after_.reset();
    for (; token_.kind != Kind::end && token_.kind != Kind::tag && token_.kind != Kind::bad_tag; advance()) {
      if (token_.kind == Kind::result && depth_ == 0) {
        game_.result = std::move(token_.text);
        return advance();
      }
      if (token_.kind == Kind::open) ++depth_;
      if (token_.kind == Kind::close && depth_ > 0) --depth_;
      if (!game_.fault) read_token(*open_.back());
    }
    if (depth_ > 0 && !game_.fault) game_.fault = {opened_at_, "a variation is never closed: ) is missing"};
    // A score like 4-6 looks like a move.
    std::vector<PdnMove>& moves = game_.main.moves;
    if (!moves.empty() && moves.back().kind == PdnMove::Kind::move && moves.back().number.empty() &&
        moves.back().text == game_.tag("Result")) {
      game_.result = moves.back().text;
      game_.afterword = std::move(moves.back().comments);
      moves.pop_back();
    }
  }

  void read_token(PdnLine& line) {
    PdnMove* const last = line.moves.empty() ? nullptr : &line.moves.back();
    switch (token_.kind) {
      case Kind::number: number_ = std::move(token_.text); return;
      case Kind::dots: return token_.text == "..." ? add_dots(line) : void();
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
        return refuse(fmt::format("{} is not a move; a comment needs braces around it", excerpt(token_.text)));
      default: break;
    }
    if (last != nullptr && token_.kind == Kind::strength) {
      last->strength += token_.text;
    } else if (last != nullptr && token_.kind == Kind::glyph) {
      keep(last->glyphs, std::move(token_.text));
    } else {
      keep(last != nullptr ? last->comments : line.comments, std::move(token_.text));
    }
  }

  /// Dots may fill a gap on both sides of a comment, as in "5. 32-28 ... {x} 5. ... 19-23". More are unknown moves.
  void add_dots(PdnLine& line) {
    const bool filler_again = !number_.empty() && !number_.ends_with("...") && dots_after_ == number_;
    if (dots_after_ && !filler_again) {
      token_.text = "--";
      return add_move(line, PdnMove::Kind::unknown);
    }
    dots_after_ = !number_.empty() ? number_ : line.moves.empty() ? "" : line.moves.back().number;
    if (!number_.empty() && !number_.ends_with("...")) number_ += "..";
  }

  void add_move(PdnLine& line, PdnMove::Kind kind) {
    if (++moves_ > max_pdn_moves) return refuse_past("a game may have at most {} moves", max_pdn_moves);
    const bool after_dots = std::exchange(dots_after_, std::nullopt) && kind == PdnMove::Kind::move;
    if (kind == PdnMove::Kind::move && !after_dots && number_.empty() && join_jump(line)) return;
    line.moves.push_back({.kind = kind,
                          .number = std::exchange(number_, {}),
                          .text = std::move(token_.text),
                          .strength = std::move(token_.name),
                          .line = token_.line,
                          .after_dots = after_dots});
  }

  bool join_jump(PdnLine& line) const {
    if (line.moves.empty() || token_.text == game_.tag("Result")) return false;
    PdnMove& last = line.moves.back();
    if (last.kind != PdnMove::Kind::move || !last.variations.empty()) return false;
    const std::string_view jump = further_jump(last.text, token_.text);
    last.text += jump;
    return !jump.empty();
  }

  void open_variation(PdnLine& line) {
    if (depth_ > max_pdn_nesting) return refuse_past("variations may nest at most {} deep", max_pdn_nesting);
    if (++variations_ > max_pdn_moves) return refuse_past("a game may have at most {} variations", max_pdn_moves);
    if (line.moves.empty()) line.moves.push_back({.kind = PdnMove::Kind::none, .line = token_.line});
    if (depth_ == 1) opened_at_ = token_.line;
    dots_after_.reset();
    open_.push_back(&line.moves.back().variations.emplace_back());
  }

  PdnScanner scanner_;
  PdnToken token_;
  std::uint64_t count_ = 0;
  PdnGame game_;
  std::vector<PdnLine*> open_;  ///< the main line, and the variations that are not yet closed
  std::size_t depth_ = 0;       ///< still counted after a fault, to find the game's end
  std::uint64_t opened_at_ = 0;
  std::size_t moves_ = 0;
  std::size_t variations_ = 0;
  std::string number_;
  std::optional<std::string> dots_after_;  ///< the move number at a "..." that no move has followed yet
};

PdnReader::PdnReader(ByteSource source) : parser_(std::make_unique<Parser>(std::move(source))) {}
PdnReader::PdnReader(PdnReader&&) noexcept = default;
PdnReader& PdnReader::operator=(PdnReader&&) noexcept = default;
PdnReader::~PdnReader() = default;

std::optional<PdnGame> PdnReader::next() { return parser_->next(); }

std::uint64_t PdnReader::latest_guessed_line() const { return parser_->latest_guessed_line(); }

std::vector<PdnGame> read_pdn(std::string_view text) {
  std::vector<PdnGame> games;
  PdnReader reader(text_source(text));
  while (std::optional<PdnGame> game = reader.next()) games.push_back(*std::move(game));
  return games;
}

}  // namespace crownhead
