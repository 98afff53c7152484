#include "tests/support/reference_solver.hpp"

#include <algorithm>

#include "crownhead/rules/move_generator.hpp"
#include "rules/conversion.hpp"

namespace crownhead {

/// One metric of a pair of tables. Results are settled nearest first and spread to the positions before them:
/// a position is won once one move leads to a loss, and lost once every move leads to a win.
class ReferenceSolver::Retrograde {
 public:
  Retrograde(ReferenceSolver& solver, Material material, Metric metric)
      : solver_(solver), variant_(solver.variant_), metric_(metric) {
    tables_.push_back(&solver.tables_.at(material));
    if (material != material.swapped()) tables_.push_back(&solver.tables_.at(material.swapped()));
    for (const Table* table : tables_) states_.emplace_back(table->entries.size());
  }

  void run() {
    for (std::size_t side = 0; side < tables_.size(); ++side) {
      tables_[side]->index.for_each([&](TableCell, const Position& position) { examine_moves(side, position); });
    }
    for (std::size_t plies = 0; plies < due_.size(); ++plies) {
      for (const Due& due : std::vector<Due>(std::move(due_[plies]))) settle(due, static_cast<std::uint16_t>(plies));
    }
  }

 private:
  struct State {
    std::uint8_t open_moves = 0;  ///< those within the pair that are not yet known to lose
    bool escapes = false;         ///< some move is known not to lose
    bool settled = false;
    std::uint16_t longest_defence = 0;
  };

  struct Due {
    std::size_t place;
    std::uint8_t side;
    Outcome outcome;
  };

  /// For dtc the outcomes are known already, so a man's advance counts like one that leaves the pair.
  [[nodiscard]] bool stays_within(const Position& position, const Move& move) const {
    return metric_ == Metric::dtc ? !ends_dtc(variant_, position, move) : !move.is_capture() && !move.crowns;
  }

  void schedule(std::size_t plies, std::size_t side, std::size_t place, Outcome outcome) {
    if (plies >= due_.size()) due_.resize(plies + 1);
    due_[plies].push_back({place, static_cast<std::uint8_t>(side), outcome});
  }

  void examine_moves(std::size_t side, const Position& position) {
    const std::size_t place = tables_[side]->place_of(position);
    const MoveList moves = legal_moves(variant_, position);
    if (moves.empty()) return schedule(0, side, place, variant_.outcome_without_moves());
    State& state = states_[side][place];
    std::optional<int> quickest_win;
    for (const Move& move : moves) {
      if (stays_within(position, move)) {
        ++state.open_moves;
        continue;
      }
      const Entry reply = solver_.entry(play(position, move));
      const int plies = metric_ == Metric::dtc ? 1 : reply.dtw.count + 1;
      if (reply.wdl == Outcome::loss) quickest_win = std::min(quickest_win.value_or(plies), plies);
      if (reply.wdl == Outcome::win) state.longest_defence = std::max<int>(state.longest_defence, plies);
      state.escapes = state.escapes || reply.wdl != Outcome::win;
    }
    if (quickest_win) schedule(*quickest_win, side, place, Outcome::win);
    if (state.open_moves == 0 && !state.escapes) schedule(state.longest_defence, side, place, Outcome::loss);
  }

  void settle(const Due& due, std::uint16_t plies) {
    State& state = states_[due.side][due.place];
    if (state.settled) return;
    state.settled = true;
    Table& table = *tables_[due.side];
    Entry& entry = table.entries[due.place];
    entry.wdl = due.outcome;
    (metric_ == Metric::dtw ? entry.dtw : entry.dtc) = {plies};

    const std::size_t other = tables_.size() - 1 - due.side;
    const std::uint64_t width = table.index.columns().size();
    for_each_earlier(*table.index.unrank({due.place / width, due.place % width}), [&](const Position& earlier) {
      const std::size_t place = tables_[other]->place_of(earlier);
      State& before = states_[other][place];
      // With no open move, either a capture is forced there, or its result is due already.
      if (before.settled || before.open_moves == 0) return;
      if (due.outcome == Outcome::loss) {
        before.open_moves = 0;
        schedule(plies + 1, other, place, Outcome::win);
      } else if (--before.open_moves == 0 && !before.escapes) {
        schedule(std::max<int>(plies + 1, before.longest_defence), other, place, Outcome::loss);
      }
    });
  }

  /// Takes back each step that Black, who has just moved, could have made within the pair.
  template <class Visit>
  void for_each_earlier(const Position& position, Visit visit) const {
    const Board& board = variant_.board();
    for (const Square to : position.black.all()) {
      const Piece piece = position.black.piece_on(to);
      for (const Direction back : variant_.steps(piece, Colour::black).turned()) {
        Square from = board.neighbour(to, back);
        if (piece == Piece::man && variant_.rules().men_move_in_line) {
          while (from != no_square && position.black.men.contains(from)) from = board.neighbour(from, back);
        }
        for (; from != no_square && !position.occupied().contains(from); from = board.neighbour(from, back)) {
          if (metric_ == Metric::dtc && piece == Piece::man && advances(board, from, to)) break;
          Position earlier = position.passed();
          earlier.black.of(piece) = earlier.black.of(piece).without(to).with(from);
          if (variant_.allows(earlier)) visit(earlier);
          if (!variant_.flies(piece)) break;
        }
      }
    }
  }

  ReferenceSolver& solver_;
  const Variant& variant_;
  Metric metric_;
  std::vector<Table*> tables_;
  std::vector<std::vector<State>> states_;
  std::vector<std::vector<Due>> due_;  ///< by distance
};

void ReferenceSolver::solve(Material material) {
  if (material.mover.size() == 0 || material.waiter.size() == 0 || tables_.contains(material)) return;
  for (const auto& [own, other] : {material, material.swapped()}) {
    if (own.men > 0 && variant_.has_kings()) solve({own.crowned(), other});
    if (own.men > 0) solve({own.without(Piece::man), other});
    if (own.kings > 0) solve({own.without(Piece::king), other});
  }
  for (const Material side : {material, material.swapped()}) {
    const TableIndex index(variant_, side);
    tables_.try_emplace(side, Table{index, std::vector<Entry>(index.rows().size() * index.columns().size())});
  }
  Retrograde(*this, material, Metric::dtw).run();
  if (with_dtc_) Retrograde(*this, material, Metric::dtc).run();
}

ReferenceSolver::Entry ReferenceSolver::entry(const Position& position) const {
  if (!variant_.is_in_play(position)) return {variant_.outcome_without_moves()};
  const Table& table = tables_.at(Material::of(position));
  return table.entries[table.place_of(position)];
}

Value ReferenceSolver::value(const Position& position) const {
  const Entry found = entry(position);
  if (found.wdl == Outcome::draw) return {};
  return {found.wdl, found.dtw, with_dtc_ ? std::optional(found.dtc) : std::nullopt};
}

}  // namespace crownhead
