#include "crownhead/rules/move_generator.hpp"

#include <algorithm>
#include <span>

namespace crownhead {
namespace {

/// A piece in the middle of a capture.
struct Capturer {
  Square at;
  Piece piece;
  SquareSet obstacles;  ///< all that cannot be crossed or landed on
  SquareSet captured;
  Haul haul;
};

/// The square of the piece that a jump in this direction would take, or no_square.
inline Square victim_of(const Variant& variant, const Army& enemy, const Capturer& capturer, Direction direction) {
  const Board& board = variant.board();
  Square over = board.neighbour(capturer.at, direction);
  if (variant.flies(capturer.piece)) {
    while (over != no_square && !capturer.obstacles.contains(over)) over = board.neighbour(over, direction);
  }
  if (over == no_square || !(enemy.all() - capturer.captured).contains(over)) return no_square;
  const Square behind = board.neighbour(over, direction);
  if (behind == no_square || capturer.obstacles.contains(behind)) return no_square;
  return variant.may_take(capturer.piece, enemy.piece_on(over)) ? over : no_square;
}

/// Calls `found(move, priority, route)` for every complete capture, whatever its precedence.
template <class Found>
class CaptureFinder {
 public:
  CaptureFinder(const Variant& variant, const Position& position, Found found)
      : variant_(variant), position_(position), found_(found) {}

  void run() {
    for (const Square from : position_.mover().all()) {
      const Piece piece = position_.mover().piece_on(from);
      route_[0] = from;
      jump_on({from, piece, position_.occupied().without(from), {}, {.by = piece}}, {});
    }
  }

 private:
  /// Follows every jump that is open to the capturer, and says whether there was one.
  bool jump_on(const Capturer& capturer, Directions barred) {
    bool jumped = false;
    for (const Direction direction : variant_.jumps(capturer.piece, position_.to_move) - barred) {
      const Square victim = victim_of(variant_, position_.waiter(), capturer, direction);
      if (victim == no_square) continue;
      jumped = true;
      take(capturer, victim, direction);
    }
    return jumped;
  }

  void take(Capturer capturer, Square victim, Direction direction) {
    const Rules& rules = variant_.rules();
    const Board& board = variant_.board();
    capturer.captured.insert(victim);
    capturer.haul = capturer.haul.plus(position_.waiter().piece_on(victim));
    if (rules.removal == Removal::at_once) capturer.obstacles.erase(victim);

    const Square behind = board.neighbour(victim, direction);
    const bool lands_anywhere = capturer.piece == Piece::king && rules.landing == Landing::anywhere;
    const auto next_landing = [&](Square square) {
      const Square next = lands_anywhere ? board.neighbour(square, direction) : no_square;
      return next == no_square || capturer.obstacles.contains(next) ? no_square : next;
    };
    const bool arrives = capturer.piece == Piece::man && variant_.crowning_squares(position_.to_move).contains(behind);
    if (arrives && rules.crowning != Crowning::pass) capturer.piece = Piece::king;

    bool goes_on = false;
    if (!arrives || rules.crowning != Crowning::stop) {
      const Directions barred = rules.may_turn_back ? Directions{} : Directions{opposite(direction)};
      for (capturer.at = behind; capturer.at != no_square; capturer.at = next_landing(capturer.at)) {
        route_[capturer.haul.victims] = capturer.at;
        goes_on = jump_on(capturer, barred) || goes_on;
      }
    }
    if (goes_on) return;
    const bool crowns = capturer.haul.by == Piece::man && (arrives || capturer.piece == Piece::king);
    for (Square to = behind; to != no_square; to = next_landing(to)) {
      route_[capturer.haul.victims] = to;
      found_(Move{capturer.captured, route_[0], to, crowns}, priority(rules.precedence, capturer.haul),
             std::span(route_.data(), capturer.haul.victims + 1));
    }
  }

  const Variant& variant_;
  const Position& position_;
  Found found_;
  std::array<Square, max_squares + 1> route_;
};

/// Round trips over the same victims leave the same position, whichever piece makes them.
bool same_result(const Move& a, const Move& b) {
  return a == b || (a.captured == b.captured && a.from == a.to && b.from == b.to && !a.crowns && !b.crowns);
}

void add_steps(const Variant& variant, const Position& position, MoveList& moves) {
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

}  // namespace

MoveList legal_captures(const Variant& variant, const Position& position) {
  MoveList moves;
  std::uint64_t highest = 0;
  CaptureFinder(variant, position, [&](const Move& move, std::uint64_t priority, std::span<const Square>) {
    if (priority < highest) return;
    if (priority > highest) moves.clear();
    highest = priority;
    if (std::ranges::none_of(moves, [&](const Move& other) { return same_result(move, other); })) moves.push_back(move);
  }).run();
  return moves;
}

MoveList legal_moves(const Variant& variant, const Position& position) {
  MoveList moves = legal_captures(variant, position);
  if (moves.empty() || !variant.rules().compulsory_capture) add_steps(variant, position, moves);
  return moves;
}

bool can_capture(const Variant& variant, const Position& position) {
  for (const Square from : position.mover().all()) {
    const Capturer capturer{from, position.mover().piece_on(from), position.occupied(), {}, {}};
    for (const Direction direction : variant.jumps(capturer.piece, position.to_move)) {
      if (victim_of(variant, position.waiter(), capturer, direction) != no_square) return true;
    }
  }
  return false;
}

std::vector<Route> routes_of(const Variant& variant, const Position& position, const Move& move) {
  if (!move.is_capture()) return {{move.from, move.to}};
  std::vector<Route> routes;
  std::uint64_t highest = 0;
  CaptureFinder(variant, position, [&](const Move& other, std::uint64_t priority, std::span<const Square> route) {
    if (priority < highest || !same_result(move, other)) return;
    if (priority > highest) routes.clear();
    highest = priority;
    routes.emplace_back(route.begin(), route.end());
  }).run();
  return routes;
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
