#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "crownhead/rules/move_generator.hpp"
#include "rules/capture_stages.hpp"

namespace crownhead::capturing {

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

/// The squares that a piece has stood on so far.
using Trail = std::span<const Square>;

/// What a Finder looks for. Each kind adds `void found(const Move&, std::uint64_t priority, Trail)`, which is called
/// for complete captures, whatever their precedence.
struct Seeker {
  /// Whether captures that take this piece are still of interest.
  [[nodiscard]] static bool wants(Square /*victim*/) { return true; }
  /// Trails that reach the same stage count as one only if they have the same mark.
  [[nodiscard]] static std::uint8_t mark(Trail /*trail*/) { return 0; }
  /// If this grows while a stage is followed, the next trail that reaches the stage is followed too.
  [[nodiscard]] static std::size_t routes_kept() { return 0; }
  /// Called now and then in a long walk.
  static void take_breath() {}
};

/// Walks the tree of jumps, depth first. On a crowded board millions of trails take the same pieces in another order,
/// so once the tree proves large, each stage is followed only from the first trail that reaches it.
template <class Sought>
class Finder {
 public:
  Finder(const Variant& variant, const Position& position, Sought& seeker)
      : variant_(variant), position_(position), seeker_(seeker) {}

  void run(SquareSet capturers) {
    for (const Square from : capturers) {
      const Piece piece = position_.mover().piece_on(from);
      route_[0] = from;
      jump_on({from, piece, position_.occupied().without(from), {}, {.by = piece}}, {});
    }
  }

 private:
  static constexpr std::uint64_t jumps_in_small_tree = 128;
  static constexpr std::uint64_t stages_between_breaths = 1024;

  /// Follows every jump that is open to the capturer, and says whether there was one.
  bool jump_on(const Capturer& capturer, Directions barred) {
    bool jumped = false;
    for (const Direction direction : variant_.jumps(capturer.piece, position_.to_move) - barred) {
      const Square victim = victim_of(variant_, position_.waiter(), capturer, direction);
      if (victim == no_square) continue;
      jumped = true;
      if (seeker_.wants(victim)) take(capturer, victim, direction);
    }
    return jumped;
  }

  [[gnu::noinline]] bool jump_on_once(const Capturer& capturer, Directions barred) {
    if (++stages_reached_ % stages_between_breaths == 0) seeker_.take_breath();
    const Rules& rules = variant_.rules();
    // A victim that stays on the board bars the way back by itself.
    const Stage stage{.captured = capturer.captured,
                      .order = rules.precedence == Precedence::italian ? capturer.haul.order : 0,
                      .from = route_[0],
                      .at = capturer.at,
                      .piece = capturer.piece,
                      .barred = rules.removal == Removal::at_once ? barred.bits() : std::uint8_t{0},
                      .mark = seeker_.mark(trail(capturer))};
    if (followed_.contains(stage)) return true;
    const std::size_t kept = seeker_.routes_kept();
    const bool jumped = jump_on(capturer, barred);
    if (jumped && seeker_.routes_kept() == kept) followed_.insert(stage);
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
      const bool is_large = ++jumps_ > jumps_in_small_tree;
      for (capturer.at = behind; capturer.at != no_square; capturer.at = next_landing(capturer.at)) {
        route_[capturer.haul.victims] = capturer.at;
        goes_on = (is_large ? jump_on_once(capturer, barred) : jump_on(capturer, barred)) || goes_on;
      }
    }
    if (goes_on) return;
    const bool crowns = capturer.haul.by == Piece::man && (arrives || capturer.piece == Piece::king);
    const bool halts = rules.halt_behind_king && position_.waiter().kings.contains(victim);
    for (Square to = behind; to != no_square; to = halts ? no_square : next_landing(to)) {
      route_[capturer.haul.victims] = to;
      seeker_.found(Move{capturer.captured, route_[0], to, crowns}, priority(rules.precedence, capturer.haul),
                    trail(capturer));
    }
  }

  [[nodiscard]] Trail trail(const Capturer& capturer) const { return Trail(route_).first(capturer.haul.victims + 1); }

  const Variant& variant_;
  const Position& position_;
  Sought& seeker_;
  std::uint64_t jumps_ = 0;
  std::uint64_t stages_reached_ = 0;
  Stages followed_;
  std::array<Square, max_squares + 1> route_;
};

}  // namespace crownhead::capturing
