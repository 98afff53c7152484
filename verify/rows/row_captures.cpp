// The scalar generator's walk through the tree of jumps, with a set of Black's armies in place of one. Wherever that
// walk asks what stands on a square, this one splits the set.

#include "verify/rows/row_captures.hpp"

namespace crownhead::checking {
namespace {

class RowWalk {
 public:
  RowWalk(const BlackStrip& strip, const Army& white, Square from, std::vector<RowCapture>& captures)
      : strip_(strip),
        variant_(strip.variant()),
        others_{white.men.without(from), white.kings.without(from)},
        captures_(captures) {}

  struct Jumper {
    Square at;
    Piece piece;
    Army victims;
    Haul haul;
  };

  /// Follows every jump, and gives the cells that have one.
  Cells jump_on(const Jumper& jumper, Directions barred, const Cells& cells) {
    const Board& board = variant_.board();
    Cells jumped;
    if (jumper.haul.victims == strip_.force().size()) return jumped;
    for (const Direction direction : variant_.jumps(jumper.piece) - barred) {
      Cells arriving = cells;
      for (Square over = board.neighbour(jumper.at, direction); over != no_square;) {
        const Square behind = board.neighbour(over, direction);
        if (behind == no_square) break;
        if (!jumper.victims.all().contains(over)) {
          const Cells jumping = free_at(behind, jumper, arriving & strip_.occupying(over));
          if (jumping.any()) jumped |= jump_over(jumper, over, direction, jumping);
        }
        if (!variant_.flies(jumper.piece)) break;
        arriving = free_at(over, jumper, arriving);
        if (!arriving.any()) break;
        over = behind;
      }
    }
    return jumped;
  }

 private:
  [[nodiscard]] Cells free_at(Square square, const Jumper& jumper, const Cells& cells) const {
    if (others_.all().contains(square)) return {};
    if (!jumper.victims.all().contains(square)) return cells - strip_.occupying(square);
    return variant_.rules().removal == Removal::at_once ? cells : Cells{};
  }

  Cells jump_over(const Jumper& jumper, Square over, Direction direction, const Cells& cells) {
    Cells jumped;
    for (const Piece victim : {Piece::man, Piece::king}) {
      const Cells taking = cells & strip_.with(victim, over);
      if (!variant_.may_take(jumper.piece, victim) || !taking.any()) continue;
      jumped |= taking;
      Jumper next = jumper;
      next.at = variant_.board().neighbour(over, direction);
      next.victims.of(victim).insert(over);
      next.haul = jumper.haul.plus(victim);
      land(next, victim, direction, taking);
    }
    return jumped;
  }

  /// The jumper stands right behind its victim.
  void land(Jumper jumper, Piece victim, Direction direction, const Cells& cells) {
    const Rules& rules = variant_.rules();
    const bool lands_anywhere = jumper.piece == Piece::king && rules.landing == Landing::anywhere;
    const bool arrives = jumper.piece == Piece::man && variant_.crowning_squares(Colour::white).contains(jumper.at);
    if (arrives && rules.crowning != Crowning::pass) jumper.piece = Piece::king;
    const auto for_each_landing = [&](Cells landing, auto visit) {
      for (Jumper there = jumper; landing.any(); landing = free_at(there.at, there, landing)) {
        visit(there, landing);
        there.at = lands_anywhere ? variant_.board().neighbour(there.at, direction) : no_square;
        if (there.at == no_square) break;
      }
    };

    Cells going_on;
    if (!arrives || rules.crowning != Crowning::stop) {
      const Directions barred = rules.may_turn_back ? Directions{} : Directions{opposite(direction)};
      for_each_landing(cells,
                       [&](const Jumper& there, const Cells& landing) { going_on |= jump_on(there, barred, landing); });
    }
    for_each_landing(cells - going_on, [&](const Jumper& there, const Cells& landing) {
      if (rules.halt_behind_king && victim == Piece::king && there.at != jumper.at) return;
      Army white = others_;
      white.of(arrives ? Piece::king : there.piece).insert(there.at);
      captures_.push_back({white, there.victims, priority(rules.precedence, there.haul), landing});
    });
  }

  const BlackStrip& strip_;
  const Variant& variant_;
  Army others_;
  std::vector<RowCapture>& captures_;
};

void apply_precedence(std::vector<RowCapture>& captures) {
  Cells outranked;
  for (std::uint64_t above = ~std::uint64_t{0}; above > 0;) {
    std::uint64_t highest = 0;
    for (const RowCapture& capture : captures) {
      if (capture.priority < above) highest = std::max(highest, capture.priority);
    }
    Cells level;
    for (RowCapture& capture : captures) {
      if (capture.priority == highest) level |= capture.cells -= outranked;
    }
    outranked |= level;
    above = highest;
  }
}

}  // namespace

void list_row_captures(const BlackStrip& strip, const Army& white, const Cells& positions,
                       std::vector<RowCapture>& captures) {
  captures.clear();
  if (!positions.any()) return;
  for (const Square from : white.all()) {
    const Piece piece = white.piece_on(from);
    RowWalk(strip, white, from, captures).jump_on({from, piece, {}, {.by = piece}}, {}, positions);
  }
  if (strip.variant().rules().precedence != Precedence::free) apply_precedence(captures);
}

}  // namespace crownhead::checking
