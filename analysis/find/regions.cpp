#include "analysis/find/regions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/draw_rules.hpp"
#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

template <class Holds>
SquareSet squares_where(const Board& board, Holds holds) {
  SquareSet squares;
  for (const Square square : board.squares()) {
    if (holds(square)) squares.insert(square);
  }
  return squares;
}

/// 0 on the edge, and one more for each ring inwards.
int ring_of(const Board& board, Square square) {
  const auto [file, rank] = board.cell(square);
  const auto [shape, size] = board.geometry();
  const int slant = shape == Shape::hexagon ? size / 2 - std::abs(file - rank) : size;
  return std::min({file, rank, size - 1 - file, size - 1 - rank, slant});
}

bool has_corners(const Board& board) { return board.checkered() && board.geometry().size % 2 == 0; }

/// How far a square is from the long diagonal, in files.
int off_long_diagonal(const Board& board, Square square) {
  const auto [file, rank] = board.cell(square);
  const auto [shape, size] = board.geometry();
  return std::abs((shape == Shape::checkered ? file : size - 1 - file) - rank);
}

/// The two lines that join the double corners.
SquareSet double_diagonals(const Board& board) {
  const auto [shape, size] = board.geometry();
  const bool is_mirrored = shape == Shape::checkered_mirrored;
  const int last = size - 1;
  return squares_where(board, [&](Square square) {
    const Cell cell = board.cell(square);
    return has_corners(board) && std::abs((is_mirrored ? cell.file : last - cell.file) - cell.rank) == 1;
  });
}

SquareSet diagonal_through(const Variant& variant, std::string_view ends) {
  const Board& board = variant.board();
  const std::size_t dash = ends.find('-');
  if (dash == std::string_view::npos)
    throw InvalidInput("a diagonal is named by two of its squares, like diagonal-5-46");
  const Cell one = board.cell(parse_square(variant, ends.substr(0, dash)));
  const Cell other = board.cell(parse_square(variant, ends.substr(dash + 1)));
  const int files = other.file - one.file;
  const int ranks = other.rank - one.rank;
  if (files == 0 || std::abs(files) != std::abs(ranks))
    throw InvalidInput(fmt::format("the squares {} are not on one diagonal", excerpt(ends)));
  return squares_where(board, [&](Square square) {
    const Cell cell = board.cell(square);
    return (cell.file - one.file) * ranks == (cell.rank - one.rank) * files;
  });
}

SquareSet parse_ranks(const Variant& variant, std::string_view numbers) {
  const auto number_of = [&](std::string_view text) {
    int number = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (fault == std::errc() && end == text.data() + text.size() && number >= 1 && number <= rank_count(variant))
      return number;
    throw InvalidInput(fmt::format("ranks go from 1 to {}, as in rank-3 or ranks-1-3", rank_count(variant)));
  };
  const std::size_t dash = numbers.find('-');
  const int first = number_of(numbers.substr(0, dash));
  const int last = dash == std::string_view::npos ? first : number_of(numbers.substr(dash + 1));
  return ranks_region(variant, std::min(first, last), std::max(first, last)).squares;
}

}  // namespace

int rank_count(const Variant& variant) {
  const Board& board = variant.board();
  return 1 + board.advancement(Square::at(board.square_count() - 1));
}

Region ranks_region(const Variant& variant, int first, int last) {
  const Board& board = variant.board();
  const SquareSet squares = squares_where(
      board, [&](Square square) { return board.advancement(square) + 1 >= first && board.advancement(square) < last; });
  if (first == last) return {fmt::format("rank-{}", first), fmt::format("on rank {}", first), squares};
  return {fmt::format("ranks-{}-{}", first, last), fmt::format("on ranks {} to {}", first, last), squares};
}

SquareSet double_corners(const Board& board) {
  return squares_where(board, [&](Square square) {
    return has_corners(board) && off_long_diagonal(board, square) == board.geometry().size - 2;
  });
}

std::vector<Region> regions_of(const Variant& variant) {
  const Board& board = variant.board();
  const int ranks = rank_count(variant);
  const SquareSet white_half = ranks_region(variant, 1, ranks / 2).squares;
  const SquareSet black_half = board.turned(white_half);
  const SquareSet edge = squares_where(board, [&](Square square) { return ring_of(board, square) == 0; });
  const SquareSet single_corners = has_corners(board) ? long_diagonal(board) & edge : SquareSet{};
  const int inner_ring = std::max(1, board.geometry().size / 2 - 2);
  std::vector<Region> regions{
      {"long-diagonal", "on the long diagonal", long_diagonal(board)},
      {"double-corners", "in a double corner", double_corners(board)},
      {"white-double-corner", "in White's double corner", double_corners(board) & white_half},
      {"black-double-corner", "in Black's double corner", double_corners(board) & black_half},
      {"single-corners", "in a single corner", single_corners},
      {"white-single-corner", "in White's single corner", single_corners & white_half},
      {"black-single-corner", "in Black's single corner", single_corners & black_half},
      {"double-diagonals", "on a diagonal between the double corners", double_diagonals(board)},
      {"edge", "on the edge", edge},
      {"centre", "in the centre",
       squares_where(board, [&](Square square) { return ring_of(board, square) >= inner_ring; })},
      {"white-back-rank", "on White's back rank", board.far_edge(Colour::black)},
      {"black-back-rank", "on Black's back rank", board.far_edge(Colour::white)},
      {"white-half", "in White's half", white_half},
      {"black-half", "in Black's half", black_half}};
  std::erase_if(regions, [](const Region& region) { return region.squares.empty(); });
  return regions;
}

std::optional<SquareSet> parse_region(const Variant& variant, std::string_view text) {
  std::string name = lower_case(trimmed(text));
  const auto is_letter = [&](std::size_t at) { return at < name.size() && name[at] >= 'a' && name[at] <= 'z'; };
  if (!is_letter(0)) return std::nullopt;
  if (!is_letter(1))
    return name.find('-') == std::string::npos ? std::nullopt : std::optional(diagonal_through(variant, name));
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '_'; }, '-');
  const std::string_view rest = std::string_view(name).substr(name.find('-') + 1);
  if (name.starts_with("diagonal-")) return diagonal_through(variant, rest);
  if (name.starts_with("rank-") || name.starts_with("ranks-")) return parse_ranks(variant, rest);
  std::string names;
  for (const Region& region : regions_of(variant)) {
    if (region.name == name || (name == "center" && region.name == "centre")) return region.squares;
    names += region.name + ", ";
  }
  throw InvalidInput(
      fmt::format("{} is not a region of this board; it has {}rank-N, ranks-N-M and diagonal-SQUARE-SQUARE",
                  excerpt(trimmed(text)), names));
}

}  // namespace crownhead
