#include "crownhead/notation/square_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

/// Numbers run along a rank against the squares' own order, so this map is its own inverse.
int mirrored_in_rank(const Board& board, int index) {
  if (board.geometry().shape == Shape::hexagon) {
    const int rank = board.cell(Square::at(index)).rank;
    const int size = board.geometry().size;
    return board.square_at({std::max(0, rank - size / 2), rank}).index +
           board.square_at({std::min(size - 1, rank + size / 2), rank}).index - index;
  }
  const Cell cell = board.cell(Square::at(index));
  const int size = board.geometry().size;
  return board.checkered() ? index + size / 2 - 1 - 2 * (cell.file / 2) : index + size - 1 - 2 * cell.file;
}

/// The square whose number a square bears. This too is its own inverse.
int numbered_as(const Variant& variant, int index) {
  const Board& board = variant.board();
  if (variant.customs().files_reversed) index = mirrored_in_rank(board, index);
  return variant.customs().ranks_reversed ? board.square_count() - 1 - mirrored_in_rank(board, index) : index;
}

std::optional<int> small_number(std::string_view digits) {
  if (digits.empty()) return std::nullopt;
  int number = 0;
  for (const char c : digits) {
    if (c < '0' || c > '9') return std::nullopt;
    number = std::min(10 * number + (c - '0'), 1'000'000);
  }
  return number;
}

}  // namespace

int square_number(const Variant& variant, Square square) {
  const int mirrored = mirrored_in_rank(variant.board(), numbered_as(variant, square.index));
  return variant.customs().naming == Naming::from_bottom_right ? mirrored + 1
                                                               : variant.board().square_count() - mirrored;
}

Square square_numbered(const Variant& variant, int number) {
  const int count = variant.board().square_count();
  if (number < 1 || number > count) return no_square;
  const int mirrored = variant.customs().naming == Naming::from_bottom_right ? number - 1 : count - number;
  return Square::at(numbered_as(variant, mirrored_in_rank(variant.board(), mirrored)));
}

std::string square_name(const Variant& variant, Square square) {
  if (variant.customs().naming != Naming::algebraic) return std::to_string(square_number(variant, square));
  const Cell cell = named_cell(variant, variant.board().cell(square));
  return static_cast<char>('a' + cell.file) + std::to_string(cell.rank + 1);
}

Square parse_square(const Variant& variant, std::string_view text) {
  const Board& board = variant.board();
  const bool algebraic = variant.customs().naming == Naming::algebraic;
  if (const std::optional<int> number = small_number(text)) {
    if (algebraic && (!board.checkered() || variant.customs().files_reversed || variant.customs().ranks_reversed)) {
      throw IllegalPosition(
          fmt::format("{}: {} names its squares like c3, not by number", excerpt(text), variant.name()));
    }
    const Square square = square_numbered(variant, *number);
    if (square != no_square) return square;
    throw IllegalPosition(fmt::format("square off the board: {}; {} has squares 1 to {}", excerpt(text), variant.name(),
                                      board.square_count()));
  }
  const int file = text.empty() ? -1 : (text[0] | 0x20) - 'a';
  const std::optional<int> rank = file >= 0 && file < 26 ? small_number(text.substr(1)) : std::nullopt;
  if (!rank || (!algebraic && (file == 'w' - 'a' || file == 'k' - 'a'))) {
    throw IllegalPosition(fmt::format("stray character: {} is not a square", excerpt(text)));
  }
  if (!algebraic) {
    throw IllegalPosition(
        fmt::format("ambiguous square {}: {} numbers its squares; is the position from another variant?", excerpt(text),
                    variant.name()));
  }
  const int size = board.geometry().size;
  if (file >= size || *rank < 1 || *rank > size) {
    throw IllegalPosition(fmt::format("square off the board: {}", excerpt(text)));
  }
  const Square square = board.square_at(named_cell(variant, {file, *rank - 1}));
  if (square == no_square) throw IllegalPosition(fmt::format("not a playing square: {}", excerpt(text)));
  return square;
}

}  // namespace crownhead
