#include "crownhead/rules/move_generator.hpp"

#include <algorithm>

#include "rules/capture_finder.hpp"
#include "rules/long_captures.hpp"

namespace crownhead {
namespace {

/// Keeps the captures of the highest priority, one for each position that they leave.
class CaptureSeeker : public capturing::Seeker {
 public:
  CaptureSeeker(MoveList& moves, const std::function<void()>* meanwhile) : moves_(moves), meanwhile_(meanwhile) {}

  void take_breath() const {
    if (meanwhile_ != nullptr) (*meanwhile_)();
  }

  void found(const Move& move, std::uint64_t priority, capturing::Trail /*route*/) {
    if (priority < highest_) return;
    if (priority > highest_) {
      moves_.clear();
      if (later_results_.size() > 0) later_results_ = {};
    }
    highest_ = priority;
    if (moves_.empty() || is_new(capturing::result_of(move))) moves_.push_back(move);
  }

 private:
  static constexpr std::size_t first_few = 24;

  bool is_new(const capturing::Stage& result) {
    const auto is_same = [&](const Move& other) {
      return other.captured == result.captured && capturing::result_of(other) == result;
    };
    if (std::any_of(moves_.begin(), moves_.begin() + std::min(moves_.size(), first_few), is_same)) return false;
    return moves_.size() < first_few || later_results_.insert(result);
  }

  MoveList& moves_;
  const std::function<void()>* meanwhile_;
  std::uint64_t highest_ = 0;
  capturing::Stages later_results_;  ///< of all moves but the first few, which are quicker to go through
};

void add_steps(const Variant& variant, const Position& position, MoveList& moves) {
  if (variant.is_won_by_king(position)) return;
  const Board& board = variant.board();
  const SquareSet occupied = position.occupied();
  const SquareSet men = position.mover().men;
  const SquareSet crowning = variant.crowning_squares(position.to_move);
  for (const Square from : men) {
    for (const Direction direction : variant.steps(Piece::man, position.to_move)) {
      Square to = board.neighbour(from, direction);
      if (variant.rules().men_move_in_line) {
        while (to != no_square && men.contains(to)) to = board.neighbour(to, direction);
      }
      if (to != no_square && !occupied.contains(to)) moves.push_back({{}, from, to, crowning.contains(to)});
    }
  }
  for (const Square from : position.mover().kings) {
    for (const Direction direction : variant.steps(Piece::king, position.to_move)) {
      for (Square to = board.neighbour(from, direction); to != no_square && !occupied.contains(to);
           to = board.neighbour(to, direction)) {
        moves.push_back({{}, from, to, false});
        if (!variant.flies(Piece::king)) break;
      }
    }
  }
}

MoveList find_captures(const Variant& variant, const Position& position, const std::function<void()>* meanwhile) {
  MoveList moves;
  if (variant.is_won_by_king(position)) return moves;
  CaptureSeeker seeker(moves, meanwhile);
  capturing::Finder(variant, position, seeker).run(position.mover().all());
  return moves;
}

MoveList find_moves(const Variant& variant, const Position& position, const std::function<void()>* meanwhile) {
  MoveList moves = find_captures(variant, position, meanwhile);
  if (moves.empty() || !variant.rules().compulsory_capture) add_steps(variant, position, moves);
  return moves;
}

}  // namespace

MoveList legal_captures(const Variant& variant, const Position& position) {
  return find_captures(variant, position, nullptr);
}

MoveList steps_in(const Variant& variant, const Position& position) {
  MoveList moves;
  add_steps(variant, position, moves);
  return moves;
}

MoveList legal_moves(const Variant& variant, const Position& position) {
  return find_moves(variant, position, nullptr);
}

MoveList legal_moves(const Variant& variant, const Position& position, const std::function<void()>& meanwhile) {
  return find_moves(variant, position, &meanwhile);
}

bool can_capture(const Variant& variant, const Position& position) {
  if (variant.is_won_by_king(position)) return false;
  for (const Square from : position.mover().all()) {
    const capturing::Capturer capturer{from, position.mover().piece_on(from), position.occupied(), {}, {}};
    for (const Direction direction : variant.jumps(capturer.piece, position.to_move)) {
      if (capturing::victim_of(variant, position.waiter(), capturer, direction) != no_square) return true;
    }
  }
  return false;
}

std::uint64_t perft(const Variant& variant, const Position& position, int depth) {
  if (depth <= 0) return 1;
  const MoveList moves = legal_moves(variant, position);
  if (depth == 1) return moves.size();
  std::uint64_t nodes = 0;
  for (const Move& move : moves) nodes += perft(variant, play(position, move), depth - 1);
  return nodes;
}

}  // namespace crownhead
