#include "crownhead/notation/fen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/errors.hpp"
#include "notation/game_type.hpp"
#include "notation/position_words.hpp"
#include "notation/typed_text.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

bool is_letter(char c, char small) { return (c | 0x20) == small; }

std::optional<Colour> colour_of(char letter) {
  if (is_letter(letter, 'w')) return Colour::white;
  if (is_letter(letter, 'b')) return Colour::black;
  return std::nullopt;
}

/// Removes and returns the text before the first separator.
std::string_view next_part(std::string_view& text, char separator) {
  const std::size_t end = std::min(text.find(separator), text.size());
  const std::string_view part = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return trimmed(part);
}

/// For a message about text that is no position at all.
std::string example_text(const Variant& variant) {
  const Position start = variant.start();
  const auto first_of = [](const Army& army) {
    const SquareSet first(army.all().first());
    return Army{army.men & first, army.kings & first};
  };
  const Position example{first_of(start.white), first_of(start.black)};
  return "a FEN looks like " + to_fen(variant, example) + ", with K before a king's square";
}

/// Takes off a [FEN ...] tag with any result after it, quotes and the final dot.
std::string_view unwrapped(std::string_view text) {
  text = trimmed(text);
  const std::size_t end = text.find(']');
  if (text.starts_with('[') && end != text.npos && text.find_first_not_of(" \t012/-*=.,5", end + 1) == text.npos) {
    const std::string_view tag = trimmed(text.substr(1, end - 1));
    if (tag.size() > 3 && is_letter(tag[0], 'f') && is_letter(tag[1], 'e') && is_letter(tag[2], 'n')) {
      text = trimmed(tag.substr(3));
    }
  }
  if (text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0]) {
    text = trimmed(text.substr(1, text.size() - 2));
  }
  if (text.ends_with('.')) text.remove_suffix(1);
  return trimmed(text);
}

class FenReader {
 public:
  /// Without `used`, the counts are read and dropped.
  FenReader(const Variant& variant, UsedCounts* used) : variant_(variant), used_(used) {}

  Position read(std::string_view text) {
    const std::string_view turn = next_part(text, ':');
    if (turn.size() != 1 || !colour_of(turn[0])) {
      throw IllegalPosition(
          fmt::format("no side to move: W: or B: comes first, not {}; {}", excerpt(turn), example_text(variant_)));
    }
    position_.to_move = *colour_of(turn[0]);
    if (has_junk_turn(text)) position_.to_move = *colour_of(next_part(text, ':')[0]);
    while (!text.empty()) read_field(next_part(text, ':'));
    require_legal(variant_, position_);
    return position_;
  }

 private:
  /// Older py-draughts wrote W:B:W28:B9 for Black to move: a bare colour, followed by both lists.
  static bool has_junk_turn(std::string_view text) {
    const std::string_view second = next_part(text, ':');
    if (second.size() != 1 || !colour_of(second[0])) return false;
    const std::string_view third = next_part(text, ':');
    const std::string_view fourth = next_part(text, ':');
    return !third.empty() && !fourth.empty() && is_letter(third[0], 'w') && is_letter(fourth[0], 'b');
  }

  void read_field(std::string_view field) {
    if (field.empty()) return;
    if (const std::optional<Colour> colour = colour_of(field[0])) {
      if (std::exchange(listed_[static_cast<int>(*colour)], true)) {
        throw IllegalPosition(fmt::format("colour list given twice: {}", excerpt(field)));
      }
      for (std::string_view list = field.substr(1); !list.empty();) read_item(*colour, next_part(list, ','));
    } else if (field[0] == '+') {
      read_king_runs(field);
    } else if (!is_counter(field) || could_be_square()) {
      throw IllegalPosition(fmt::format("stray character: {} is not a list that begins with W or B", excerpt(field)));
    } else if (used_ != nullptr && !is_letter(field[0], 'f')) {
      require_first_count(field);
      (is_letter(field[0], 'h') ? used_->quiet : used_->ending.emplace()) = small_number(field.substr(1));
    }
  }

  void require_first_count(std::string_view field) {
    const auto kind = static_cast<char>(field[0] | 0x20);
    if (counts_read_.find(kind) != std::string::npos) {
      throw IllegalPosition(fmt::format("count given twice: {}", excerpt(field)));
    }
    counts_read_ += kind;
  }

  /// Whatever is larger than any count or square is as good as 999.
  static int small_number(std::string_view digits) {
    int number = 0;
    for (const char digit : digits) number = std::min(10 * number + (digit - '0'), 999);
    return number;
  }

  /// lidraughts adds H and F, and we add E. They count moves and are no part of the position.
  static bool is_counter(std::string_view field) {
    return field.size() > 1 && (is_letter(field[0], 'h') || is_letter(field[0], 'f') || is_letter(field[0], 'e')) &&
           std::ranges::all_of(field.substr(1), is_decimal);
  }

  /// In W:Wc3:h6 the h6 is more likely a man whose B was lost than a counter.
  [[nodiscard]] bool could_be_square() const {
    return variant_.customs().naming == Naming::algebraic && !(listed_[0] && listed_[1]);
  }

  /// In W:Wc3:b6 the b would be read as the colour and the 6 as a square.
  void require_one_naming(std::string_view square) {
    const bool numbered = is_decimal(square[0]);
    if (numbered_.value_or(numbered) != numbered) {
      throw IllegalPosition(fmt::format(
          "stray character: square names and numbers are mixed at {}; is a list's W or B missing?", excerpt(square)));
    }
    numbered_ = numbered;
  }

  /// lidraughts adds +0+246 to Frisian positions: each side's run of moves by one king, and that king's square.
  void read_king_runs(std::string_view field) {
    if (used_ != nullptr) require_first_count(field);
    int count = 0;
    for (std::string_view runs = field.substr(1); !runs.empty(); ++count) {
      const std::string_view run = next_part(runs, '+');
      if (run.empty() || !std::ranges::all_of(run, is_decimal)) {
        throw IllegalPosition(fmt::format("stray character in {}", excerpt(field)));
      }
      if (used_ == nullptr && run[0] >= '3') {
        throw IllegalPosition(
            fmt::format("{}: a king has used up its three moves, a rule that plain values ignore; ask with "
                        "--draw-rules official, or remove the field",
                        excerpt(field)));
      }
      if (used_ == nullptr || count > 1 || run[0] == '0') continue;
      const Square king = square_numbered(variant_, small_number(run.substr(1)));
      if (run.size() > 1 && king == no_square) {
        throw IllegalPosition(fmt::format("square off the board in {}", excerpt(field)));
      }
      used_->runs[1 - count] = {king, run[0] - '0'};
    }
    if (used_ != nullptr && count != 2) {
      throw IllegalPosition(fmt::format("{} must have Black's run and then White's, as in +0+246", excerpt(field)));
    }
  }

  /// On a board with that file, "k5" is a square and not a king on 5.
  [[nodiscard]] bool begins_with_mark(std::string_view item, char mark) const {
    if (item.size() < 2 || !is_letter(item[0], mark)) return false;
    const bool could_be_file =
        variant_.customs().naming == Naming::algebraic && mark - 'a' < variant_.board().geometry().size;
    return !(could_be_file && is_decimal(item[1]) && small_enough_for_rank(item.substr(1)));
  }

  [[nodiscard]] bool small_enough_for_rank(std::string_view digits) const {
    return digits.size() == 1 || variant_.board().geometry().size > 9;
  }

  void read_item(Colour colour, std::string_view item) {
    if (item.empty()) return;
    if (begins_with_mark(item, 'g') || begins_with_mark(item, 'p')) {
      throw IllegalPosition(fmt::format("unfinished capture: {} is a piece that has just been jumped", excerpt(item)));
    }
    const Piece piece = begins_with_mark(item, 'k') ? Piece::king : Piece::man;
    std::string_view squares = piece == Piece::king ? trimmed(item.substr(1)) : item;
    const bool is_range = squares.find('-') != std::string_view::npos;
    const std::string_view first = next_part(squares, '-');
    if (first.find_first_of(" \t") != std::string_view::npos) {
      throw IllegalPosition(fmt::format("missing comma in {}", excerpt(item)));
    }
    if (!is_range) {
      place(colour, piece, parse_square(variant_, first));
      return require_one_naming(first);
    }

    const std::string_view last = trimmed(squares);
    if (first.empty() || last.empty() || !is_decimal(first[0]) || !is_decimal(last[0])) {
      throw IllegalPosition(
          fmt::format("stray character in {}: a range runs from one number to another", excerpt(item)));
    }
    const int from = square_number(variant_, parse_square(variant_, first));
    const int to = square_number(variant_, parse_square(variant_, last));
    require_one_naming(first);
    if (from > to) throw IllegalPosition(fmt::format("descending range: {}", excerpt(item)));
    for (int number = from; number <= to; ++number) place(colour, piece, square_numbered(variant_, number));
  }

  void place(Colour colour, Piece piece, Square square) {
    if (position_.occupied().contains(square)) {
      throw IllegalPosition(fmt::format("two pieces on a square: {}", square_name(variant_, square)));
    }
    position_.army(colour).of(piece).insert(square);
  }

  const Variant& variant_;
  UsedCounts* used_;
  std::string counts_read_;
  Position position_;
  std::array<bool, 2> listed_{};
  std::optional<bool> numbered_;
};

/// The form that programs write, read in one pass. Anything else, and every fault, is left to FenReader.
std::optional<Position> parse_plain_fen(const Variant& variant, std::string_view text) {
  if (text.size() < 5 || (text[0] != 'W' && text[0] != 'B')) return std::nullopt;
  const bool algebraic = variant.customs().naming == Naming::algebraic;
  Position position{.to_move = text[0] == 'W' ? Colour::white : Colour::black};
  std::size_t at = 1;
  const auto peek = [&] { return at < text.size() ? text[at] : '\0'; };
  const auto skip = [&](char c) {
    const bool found = peek() == c;
    at += found ? 1 : 0;
    return found;
  };
  SquareSet occupied;
  for (const Colour colour : {Colour::white, Colour::black}) {
    if (!skip(':') || !skip(colour == Colour::white ? 'W' : 'B')) return std::nullopt;
    do {
      const Piece piece = skip('K') ? Piece::king : Piece::man;
      const int file = algebraic ? peek() - 'a' : 0;
      at += algebraic ? 1 : 0;
      if (!is_decimal(peek())) return std::nullopt;
      int number = text[at++] - '0';
      if (is_decimal(peek())) number = 10 * number + (text[at++] - '0');
      const Square square = algebraic ? variant.board().square_at(named_cell(variant, {file, number - 1}))
                                      : square_numbered(variant, number);
      if (square == no_square || occupied.contains(square)) return std::nullopt;
      occupied.insert(square);
      position.army(colour).of(piece).insert(square);
    } while (skip(','));
  }
  return at == text.size() && variant.allows(position) ? std::optional(position) : std::nullopt;
}

bool looks_like_board_string(std::string_view text) {
  if (text.size() <= 8 || text.find_first_of(":, ") != std::string_view::npos) return false;
  return text.find("eee") != std::string_view::npos || text.find_first_not_of("ewbzWBZ") == std::string_view::npos;
}

char* write_number(char* out, int number) {
  if (number >= 100) *out++ = static_cast<char>('0' + number / 100);
  *out = static_cast<char>('0' + number / 10 % 10);
  out += number >= 10 ? 1 : 0;
  *out++ = static_cast<char>('0' + number % 10);
  return out;
}

char* write_army(char* out, const Variant& variant, const Army& army) {
  const bool numbered = variant.customs().naming != Naming::algebraic;
  SquareSet places = numbered ? SquareSet{} : army.all();
  SquareSet kings = numbered ? SquareSet{} : army.kings;
  if (numbered) {
    for (const Square square : army.all()) {
      const Square place = Square::at(square_number(variant, square) - 1);
      places.insert(place);
      kings |= army.kings.contains(square) ? SquareSet(place) : SquareSet{};
    }
  }
  for (const Square place : places) {
    *out = 'K';
    out += kings.contains(place) ? 1 : 0;
    const Cell cell = numbered ? Cell{} : named_cell(variant, variant.board().cell(place));
    if (!numbered) *out++ = static_cast<char>('a' + cell.file);
    out = write_number(out, 1 + (numbered ? place.index : cell.rank));
    *out++ = ',';
  }
  return places.empty() ? out : out - 1;
}

/// PlayStrategy numbers the Spanish board from the top left, and adds a move number, which we never write.
void require_own_numbering(const Variant& variant, std::string_view text) {
  const Customs& customs = variant.customs();
  if (customs.naming != Naming::from_bottom_right || customs.first_to_move != Colour::white) return;
  const std::size_t number = lower_case(text).find(":f");
  if (number == std::string::npos) return;
  const auto reading_by = [&](const Variant& written) -> std::string {
    try {
      UsedCounts used;
      const std::string fen = to_fen(variant, FenReader(written, &used).read(text));
      return used.quiet > 0 ? fmt::format("{}:H{}", fen, used.quiet) : fen;
    } catch (const IllegalPosition&) {
      return "";
    }
  };
  const std::string ours = reading_by(variant);
  const std::string theirs = reading_by(written_by_playstrategy(variant, false));
  if (theirs.empty() || theirs == ours) return;
  throw IllegalPosition(fmt::format(
      "ambiguous: the field F suggests PlayStrategy, which numbers this board from the top left; for that site's "
      "position write {}{}",
      theirs, ours.empty() ? "" : ", and for the usual numbering " + ours));
}

Position read_fen(const Variant& variant, std::string_view text, UsedCounts* used) {
  if (text.size() > max_fen_length) {
    throw IllegalPosition(fmt::format("a FEN may have at most {} characters", max_fen_length));
  }
  if (const std::optional<Position> position = parse_plain_fen(variant, text)) return *position;
  const std::string plain = plainly_typed(text);
  text = unwrapped(plain);
  if (lower_case(text) == "start") return variant.start();
  std::optional<std::string> worded;
  try {
    worded = fen_of_words(text);
  } catch (const IllegalPosition& fault) {
    throw IllegalPosition(fmt::format("{}; {}", fault.what(), example_text(variant)));
  }
  if (worded || !looks_like_board_string(text)) {
    require_own_numbering(variant, text);
    return FenReader(variant, used).read(worded ? *worded : text);
  }
  if (variant.board().geometry().size == 8 && variant.customs().naming != Naming::algebraic) {
    throw IllegalPosition(fmt::format(
        "a Hub string is ambiguous in {}, since some programs turn the board round; write a FEN", variant.name()));
  }
  return parse_board_string(variant, text);
}

}  // namespace

Position parse_fen(const Variant& variant, std::string_view text) { return read_fen(variant, text, nullptr); }

Position parse_fen(const Variant& variant, std::string_view text, UsedCounts& used) {
  return read_fen(variant, text, &used);
}

GameState parse_fen(const Referee& referee, std::string_view text) {
  if (!referee.rules().any()) return {parse_fen(referee.variant(), text)};
  UsedCounts used;
  const Position position = read_fen(referee.variant(), text, &used);
  return referee.start(position, used);
}

Position parse_board_string(const Variant& variant, std::string_view text) {
  const int count = variant.board().square_count();
  if (std::ssize(text) != count + 1) {
    throw IllegalPosition(fmt::format("wrong length: a Hub string for {} has 1 + {} letters, not {}", variant.name(),
                                      count, text.size()));
  }
  const auto side_of = [](char letter) { return is_letter(letter, 'z') ? Colour::black : colour_of(letter); };
  if (!side_of(text[0])) throw IllegalPosition(fmt::format("no side to move in {}", excerpt(text)));
  Position position{.to_move = *side_of(text[0])};
  for (int number = 1; number <= count; ++number) {
    const char letter = text[number];
    if (letter == 'e') continue;
    if (!side_of(letter)) throw IllegalPosition(fmt::format("stray character: {}", excerpt(text.substr(number, 1))));
    position.army(*side_of(letter))
        .of(letter < 'a' ? Piece::king : Piece::man)
        .insert(square_numbered(variant, number));
  }
  require_legal(variant, position);
  return position;
}

std::string to_fen(const Variant& variant, const Position& position) {
  std::array<char, 8 + 2 * max_squares * std::string_view("Ka10,").size()> fen;
  char* out = std::copy_n(position.to_move == Colour::white ? "W:W" : "B:W", 3, fen.data());
  out = std::copy_n(":B", 2, write_army(out, variant, position.white));
  return {fen.data(), write_army(out, variant, position.black)};
}

std::string to_fen(const Referee& referee, const GameState& state) {
  std::string fen = to_fen(referee.variant(), state.position);
  if (!referee.rules().any()) return fen;
  const UsedCounts used = referee.used(state);
  if (used.quiet != 0) fen += fmt::format(":H{}", used.quiet);
  if (used.ending) fen += fmt::format(":E{}", *used.ending);
  if (used.runs == UsedCounts{}.runs) return fen;
  fen += ':';
  for (const KingRun run : {used.runs[1], used.runs[0]}) {
    fen += run.moves == 0 ? "+0" : fmt::format("+{}{:02}", run.moves, square_number(referee.variant(), run.king));
  }
  return fen;
}

void require_legal(const Variant& variant, const Position& position) {
  if (variant.allows(position)) return;
  const auto& [white, black, to_move] = position;
  if (position.occupied().empty()) throw IllegalPosition("no pieces on the board");
  if (!(position.occupied() - variant.board().squares()).empty()) {
    throw IllegalPosition(
        fmt::format("square off the board: {} has {} squares", variant.name(), variant.board().square_count()));
  }
  const SquareSet shared = (white.men & white.kings) | (black.men & black.kings) | (white.all() & black.all());
  if (!shared.empty()) {
    throw IllegalPosition(fmt::format("two pieces on a square: {}", square_name(variant, shared.first())));
  }
  for (const Colour colour : {Colour::white, Colour::black}) {
    const SquareSet uncrowned = position.army(colour).men & variant.crowning_squares(colour);
    if (uncrowned.empty()) continue;
    throw IllegalPosition(fmt::format("man on own crowning row: {}'s man on {}; is a K missing, or the board turned?",
                                      name_of(colour), square_name(variant, uncrowned.first())));
  }
  if (variant.rules().first_king_wins) {
    throw IllegalPosition(fmt::format(
        "{} ends with the first king, so only the side that has just moved can have one, and no more", variant.name()));
  }
  throw IllegalPosition(fmt::format("{} has no kings, but one stands on {}", variant.name(),
                                    square_name(variant, (white.kings | black.kings).first())));
}

}  // namespace crownhead
