#include "search/evaluation.hpp"

#include <algorithm>
#include <cstdlib>

#include "search/alpha_beta/score.hpp"

namespace crownhead::searching {
namespace {

constexpr int man_value = 100;
constexpr int short_king_value = 140;
constexpr int flying_king_value = 300;
constexpr int last_step_bonus = 24;  ///< for a man about to crown
constexpr int guard_bonus = 8;       ///< for a man that keeps enemy men from crowning
constexpr int exchange_bonus = 60;   ///< for each piece gone from a won position; less than a man, or it would give men

/// 0 on the edge, and one more for each ring inwards.
int centrality(const Board& board, Square square) {
  const auto [file, rank] = board.cell(square);
  const int last = board.geometry().size - 1;
  return std::min({file, rank, last - file, last - rank});
}

/// The squares that a king could go to on an empty board.
int king_reach(const Variant& variant, Square from) {
  int reach = 0;
  for (const Direction direction : variant.steps(Piece::king)) {
    for (Square to = from; (to = variant.board().neighbour(to, direction)) != no_square;) {
      ++reach;
      if (!variant.flies(Piece::king)) break;
    }
  }
  return reach;
}

int man_square_value(const Variant& variant, Square square, Colour colour) {
  const Board& board = variant.board();
  const int steps = board.advancement(square, colour);
  const int way = board.advancement(board.far_edge(colour).first(), colour);
  // Without kings, a man that has run to the far edge has only used up its moves.
  const bool crowns = !variant.crowning_squares(colour).empty();
  const int advance = crowns ? steps + last_step_bonus * steps * steps / (way * way) : -2 * steps;
  return advance + 3 * std::min(centrality(board, square), 2);
}

}  // namespace

Evaluation::Evaluation(const Variant& variant)
    : board_(variant.board()),
      losing_(variant.rules().losing),
      flying_(variant.flies(Piece::king)),
      king_value_(flying_ ? flying_king_value : short_king_value) {
  for (const Colour colour : {Colour::white, Colour::black}) {
    home_[static_cast<int>(colour)] = variant.crowning_squares(opponent(colour));
    for (const Square square : board_.squares()) {
      man_squares_[static_cast<int>(colour)][square.index] = man_square_value(variant, square, colour);
    }
  }
  for (const Square square : board_.squares()) {
    king_squares_[square.index] = king_reach(variant, square) + (flying_ ? 0 : 3 * centrality(board_, square));
  }
}

int Evaluation::material(const Army& army) const {
  return man_value * army.men.size() + king_value_ * army.kings.size();
}

int Evaluation::placement(const Position& position, Colour colour) const {
  const Army& army = position.army(colour);
  const int side = static_cast<int>(colour);
  int sum = 0;
  for (const Square square : army.men) sum += man_squares_[side][square.index];
  for (const Square square : army.kings) sum += king_squares_[square.index];
  if (position.army(opponent(colour)).men.size() > 2) sum += guard_bonus * (army.men & home_[side]).size();
  return sum;
}

int Evaluation::remoteness(const Position& position, Colour hunter) const {
  if (flying_) return 0;
  int sum = 0;
  for (const Square king : position.army(hunter).kings) {
    const Cell from = board_.cell(king);
    int nearest = board_.geometry().size;
    for (const Square prey : position.army(opponent(hunter)).all()) {
      const Cell to = board_.cell(prey);
      nearest = std::min(nearest, std::max(std::abs(from.file - to.file), std::abs(from.rank - to.rank)));
    }
    sum += 4 * std::max(nearest - 2, 0);
  }
  return sum;
}

int Evaluation::guess(const Position& position) const {
  const Colour mover = position.to_move;
  const int lead = material(position.mover()) - material(position.waiter());
  int score = placement(position, mover) - placement(position, opponent(mover));
  if (losing_) {
    // Pieces are also spare moves, so shedding them early is worth little.
    score -= lead / std::max(position.piece_count() / 2, 1);
  } else if (lead != 0) {
    // A lead counts for more as the board empties, which makes the stronger side exchange.
    score += lead + 2 * lead / position.piece_count();
    score += lead > 0 ? -remoteness(position, mover) : remoteness(position, opponent(mover));
  }
  return std::clamp(score, -max_guess_score, max_guess_score);
}

int Evaluation::progress(const Position& position, Colour winner) const {
  const Army& own = position.army(winner);
  const Army& other = position.army(opponent(winner));
  const int lead = losing_ ? man_value * (other.all().size() - own.all().size()) : material(own) - material(other);
  const int score = lead - exchange_bonus * position.piece_count() + placement(position, winner) -
                    placement(position, opponent(winner)) - remoteness(position, winner);
  return std::clamp(score, -max_progress, max_progress);
}

}  // namespace crownhead::searching
