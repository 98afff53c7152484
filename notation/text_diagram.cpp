#include "crownhead/notation/text_diagram.hpp"

#include <fmt/format.h>

#include "crownhead/notation/square_names.hpp"

namespace crownhead {
namespace {

/// One rank, with `label(square)` printing `width` columns. A hexagon's ranks shift by half a cell each.
template <class Label>
std::string rank_text(const Board& board, int rank, int width, Label label) {
  const int size = board.geometry().size;
  const bool hexagon = board.geometry().shape == Shape::hexagon;
  const int indent = hexagon ? std::abs(rank - size / 2) * width / 2 : 0;
  std::string text(indent, ' ');
  for (int file = 0; file < size; ++file) {
    const Square square = board.square_at({file, rank});
    if (square != no_square) {
      text += label(square);
    } else if (!hexagon) {
      text.append(width, ' ');
    }
  }
  return text.append(indent, ' ');
}

std::string key_text(const Variant& variant, int rank) {
  const int width = variant.board().checkered() && variant.board().geometry().size < 10 ? 2
                    : variant.board().geometry().shape == Shape::hexagon                ? 4
                                                                                        : 3;
  std::string text = rank_text(variant.board(), rank, width, [&](Square square) {
    return fmt::format("{:>{}}", square_name(variant, square), width);
  });
  return text.erase(text.find_last_not_of(' ') + 1);
}

std::string piece_text(const Position& position, Square square, bool colour) {
  if (!position.occupied().contains(square)) return " .";
  const bool white = position.white.all().contains(square);
  const bool king = (position.white.kings | position.black.kings).contains(square);
  const char letter = (white ? "wW" : "bB")[king ? 1 : 0];
  return colour ? fmt::format(" \x1b[1;{}m{}\x1b[0m", white ? 36 : 31, letter) : fmt::format(" {}", letter);
}

}  // namespace

std::string text_diagram(const Variant& variant, const Position& position, bool colour) {
  std::string text;
  for (int rank = variant.board().geometry().size - 1; rank >= 0; --rank) {
    text += rank_text(variant.board(), rank, 2, [&](Square square) { return piece_text(position, square, colour); });
    text += fmt::format("     {}\n", key_text(variant, rank));
  }
  return text;
}

}  // namespace crownhead
