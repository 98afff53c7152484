#include "crownhead/notation/move_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/errors.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "notation/typed_text.hpp"
#include "platform/text.hpp"
#include "rules/routes.hpp"

namespace crownhead {
namespace {

constexpr std::size_t max_move_length = 512;
constexpr std::size_t max_listed_moves = 100;

/// Without the marks of strength that books put around a move.
std::string_view bare_move(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('*')) text.remove_prefix(1);
  return trimmed(text.substr(0, text.find_last_not_of("!?*") + 1));
}

Route squares_in(const Variant& variant, std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view separators = "-xX: \t";
  // lidraughts writes two digits a square and nothing between them.
  const bool packed = text.size() >= 4 && text.size() % 2 == 0 && text.find_first_not_of(digits) == std::string::npos;
  Route squares;
  for (std::size_t at = 0; at < text.size(); at = text.find_first_not_of(separators, at)) {
    const std::size_t end = packed ? at + 2 : std::min(text.find_first_not_of(digits, at + 1), text.size());
    squares.push_back(parse_square(variant, text.substr(at, end - at)));
    at = end;
  }
  return squares;
}

/// The short form "ef4" or "e:g5" gives only the file that the piece leaves. Takes that off the text.
std::optional<int> take_bare_file(const Variant& variant, std::string_view& text) {
  const auto file_of = [](char letter) { return (letter | 0x20) - 'a'; };
  const auto is_file = [&](char c) { return file_of(c) >= 0 && file_of(c) < variant.board().geometry().size; };
  const std::size_t next = text.find_first_not_of("-xX: \t", 1);
  if (variant.customs().naming != Naming::algebraic || next == text.npos || !is_file(text[0]) || !is_file(text[next])) {
    return std::nullopt;
  }
  const int file = file_of(text[0]);
  text.remove_prefix(next);
  return file;
}

/// The moves that a route can mean. One that it gives in full shuts out those that it abridges.
std::vector<Move> moves_along(const Variant& variant, const Position& position, const Route& written) {
  const std::vector<Move> abridged = moves_passing(variant, position, written);
  std::vector<Move> exact = abridged;
  std::erase_if(exact, [&](const Move& move) { return std::max(move.captured.size(), 1) + 1 != std::ssize(written); });
  return exact.empty() ? abridged : exact;
}

/// The shortest form, "c:e", gives two files alone.
std::vector<Move> moves_between_files(const Variant& variant, const Position& position, int from, int to) {
  const auto file_of = [&](Square square) { return named_cell(variant, variant.board().cell(square)).file; };
  std::vector<Move> matches;
  for (const Move& move : legal_moves(variant, position)) {
    if (file_of(move.from) == from && file_of(move.to) == to) matches.push_back(move);
  }
  return matches;
}

template <class Moves>
std::string listed(const Variant& variant, const Position& position, const Moves& moves) {
  std::vector<std::string> texts;
  for (const Move& move : moves) {
    if (texts.size() == max_listed_moves) {
      return fmt::format("{} and {} more", fmt::join(texts, ", "), count_text(moves.size() - texts.size()));
    }
    texts.push_back(move_text(variant, position, move));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

}  // namespace

std::string move_text(const Variant& variant, const Position& position, const Move& move) {
  const char jump = variant.customs().naming == Naming::algebraic ? ':' : 'x';
  const Route route = first_route(variant, position, move);
  if (route.empty()) throw IllegalMove("the capture is not legal in this position");
  std::string text;
  for (const Square square : route) {
    if (!text.empty()) text += move.is_capture() ? jump : '-';
    text += square_name(variant, square);
  }
  return text;
}

std::vector<std::string> line_text(const Variant& variant, Position position, std::span<const Move> line) {
  std::vector<std::string> texts;
  texts.reserve(line.size());
  for (const Move& move : line) {
    texts.push_back(move_text(variant, position, move));
    position = play(position, move);
  }
  return texts;
}

std::vector<std::string> numbered_line_text(const Variant& variant, const Position& position,
                                            std::span<const Move> line) {
  const MoveNumbers numbers(variant, position);
  std::vector<std::string> texts = line_text(variant, position, line);
  for (std::size_t ply = 0; ply < texts.size(); ++ply) {
    if (const std::string number = numbers.in_text(ply); !number.empty()) texts[ply].insert(0, number + ' ');
  }
  return texts;
}

std::vector<Move> moves_matching(const Variant& variant, const Position& position, std::string_view text) {
  if (text.size() > max_move_length) {
    throw IllegalMove(fmt::format("a move may have at most {} characters", max_move_length));
  }
  const std::string plain = plainly_typed(text);
  std::string_view squares = bare_move(plain);
  const std::optional<int> file = take_bare_file(variant, squares);
  if (file && squares.size() == 1) return moves_between_files(variant, position, *file, (squares[0] | 0x20) - 'a');
  Route written;
  try {
    written = squares_in(variant, squares);
  } catch (const IllegalPosition& fault) {
    throw IllegalMove(fmt::format("{} is not a move: {}", excerpt(text), fault.what()));
  }
  if (file) written.insert(written.begin(), no_square);
  if (written.size() < 2) throw IllegalMove(fmt::format("{} is not a move: it needs two squares", excerpt(text)));
  if (!file) return moves_along(variant, position, written);

  std::vector<Move> matches;
  for (const Square from : position.mover().all()) {
    if (named_cell(variant, variant.board().cell(from)).file != file) continue;
    written.front() = from;
    for (const Move& move : moves_along(variant, position, written)) {
      if (std::ranges::find(matches, move) == matches.end()) matches.push_back(move);
    }
  }
  return matches;
}

Move parse_move(const Variant& variant, const Position& position, std::string_view text) {
  const std::vector<Move> candidates = moves_matching(variant, position, text);
  if (candidates.size() == 1) return candidates.front();
  if (!candidates.empty()) {
    throw IllegalMove(
        fmt::format("{} is ambiguous; write one of {}", excerpt(text), listed(variant, position, candidates)));
  }
  const MoveList moves = legal_moves(variant, position);
  if (moves.empty()) throw IllegalMove(fmt::format("{} is not legal: the game is over", excerpt(text)));
  throw IllegalMove(fmt::format("{} is not legal; the moves are {}", excerpt(text), listed(variant, position, moves)));
}

}  // namespace crownhead
