#pragma once

#include "generator/ruled/grid_words.hpp"
#include "generator/ruled/ruled_half.hpp"
#include "generator/ruled/sweep.hpp"

namespace crownhead {

/// The layers of one side for each run of its own kings, and the strips in which their sheets have changed.
struct Stack {
  std::vector<Layer> layers;
  std::vector<char> stale;
};

/// One side of a crossing under draw rules: a tile of its armies, to move, against a tile of the opponent's.
/// It knows the board and the moves. What the layers stand for is up to its user.
class RuledSide {
 public:
  RuledSide(const RuledHalf& half, const Axis::Tile& tile, IndexRange columns);

  [[nodiscard]] const RuledHalf& half() const { return half_; }
  [[nodiscard]] const TableInProgress& table() const { return half_.table; }
  [[nodiscard]] IndexRange rows() const { return tile_.places; }
  [[nodiscard]] IndexRange columns() const { return masks_.columns(); }
  [[nodiscard]] int strip() const { return strip_; }
  /// A bit a cell: it holds a position; one in which steps are legal.
  [[nodiscard]] const Grid& positions() const { return positions_; }
  [[nodiscard]] const Grid& open() const { return open_; }
  [[nodiscard]] GridWords bits(const Grid& grid) const { return {grid, strip_, 1}; }
  [[nodiscard]] GridWords scores(const Grid& grid) const { return {grid, strip_, 2}; }

  [[nodiscard]] Grid new_scores() const;
  /// Every position is a draw in it.
  [[nodiscard]] Stack new_stack() const;
  void reset(Stack& stack) const;
  /// The positions whose ending count is not capped.
  [[nodiscard]] Grid uncapped() const;

  /// Decides the positions without a move, which are all that a count of 0 leaves.
  void mark_stuck(Stack& stack) const;
  /// The captures and the steps out of the tile, at an ending count or a run of the waiter's. False if no higher ending
  /// count would give another base.
  bool fill_base(const Grid& base, int entry) const;
  /// Decides what the base alone does, as the plain solver begins.
  void begin(Stack& stack, const Grid& base) const;
  /// Adds the steps within the tile that a sweep with `swept` leaves out. False if there are none.
  bool add_inner_steps(const Grid& base, const Sheet& after, InnerSteps swept) const;

  /// One ply, in the strips in which `after` is stale.
  void sweep(Stack& after, Stack& stack, const Grid& base, const Grid& watched, InnerSteps inner) const;
  /// Shows the opponent what has changed in a layer. False if nothing has.
  bool hand_over(Layer& layer, const RuledSide& opponent, Stack& stack, std::size_t run) const;
  /// Keeps the sheet of the swapped table, as the layers of all its entries.
  void keep(std::span<const Sheet* const> layers) const;

  void for_each_strip(const std::function<void(std::size_t)>& work) const;

  /// Calls `visit(strip, row, word, cells)` for the cells that have changed and are not yet handed over.
  template <class Visit>
  void for_each_change(const Layer& layer, Visit visit) const {
    const GridWords changed = bits(layer.changed);
    for (std::size_t group = 0, down = rows().size() / 64; group < layer.changes.size(); ++group) {
      for (std::uint64_t rest = layer.changes[group].rows; rest != 0; rest &= rest - 1) {
        const std::size_t row = group % down * 64 + std::countr_zero(rest);
        const std::uint64_t* const words = changed.row(group / down, row);
        for (std::size_t word = 0; word < width_; ++word) {
          if (words[word] != 0) visit(group / down, row, word, words[word]);
        }
      }
    }
  }

 private:
  template <class Visit>
  void for_each_army(Visit visit) const;
  [[nodiscard]] Grid new_bits() const;
  /// A bit for each column that has a piece on one of the squares.
  [[nodiscard]] std::vector<std::uint64_t> columns_on(SquareSet squares) const;
  template <std::size_t Width>
  bool take_exits(const Grid& base, int entry, std::size_t strip) const;
  template <std::size_t Width>
  bool take_crowning(const Grid& base, int entry, std::size_t strip, std::size_t slice, const ManMoves::Exit& exit,
                     Pager::Lease& lease) const;

  BuildContext& build_;
  const RuledHalf& half_;
  const Axis& axis_;
  const Axis::Tile& tile_;
  int strip_;
  std::size_t width_;  ///< of a strip, in words
  std::size_t strips_;
  std::optional<RuledCaptures::Scores> own_captures_;  ///< if its half has none
  const RuledCaptures::Scores& captures_;
  RuledCaptures::Varying varying_;
  ColumnMasks masks_;
  Grid positions_;
  Grid open_;
};

}  // namespace crownhead
