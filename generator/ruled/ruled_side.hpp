#pragma once

#include "generator/ruled/ruled_half.hpp"
#include "generator/ruled/sweep.hpp"

namespace crownhead {

/// What all crossings of a pair share.
struct RuledBuild {
  BuildContext& build;
  const Kernels& kernels;
  const KeptTables& kept;
};

/// The layers of one side for each run of its own kings, and the strips in which their sheets have changed.
struct Stack {
  std::vector<Layer> layers;
  std::vector<char> stale;
};

/// One side of a crossing under draw rules: a tile of its armies, to move, against a tile of the opponent's.
/// It knows the board and the moves. What the layers stand for is up to its user.
class RuledSide {
 public:
  RuledSide(const RuledBuild& job, const RuledHalf& half, const Axis::Tile& tile, IndexRange columns);

  [[nodiscard]] TableInProgress& table() const { return half_.table; }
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
  /// The captures and the steps out of the tile, at an ending count or a run of the waiter's.
  void fill_base(const Grid& base, int entry) const;
  /// Adds the steps within the tile that a sweep with `swept` leaves out. False if there are none.
  bool add_inner_steps(const Grid& base, const Sheet& after, InnerSteps swept) const;

  /// One ply, in the strips in which `after` is stale.
  void sweep(Stack& after, Stack& stack, const Grid& base, const Grid& watched, InnerSteps inner) const;
  /// Shows the opponent what has changed in a layer. False if nothing has.
  bool hand_over(Layer& layer, const RuledSide& opponent, Stack& stack, std::size_t run) const;
  void keep(const Layer& layer, int entry) const;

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
  /// A cell whose captures are worth more in some entries than in others.
  struct VaryingCell {
    std::size_t strip;
    std::size_t row;
    unsigned column;
  };

  template <class Visit>
  void for_each_army(Visit visit) const;
  template <class Work>
  void for_each_strip(Work work) const;
  [[nodiscard]] Grid new_bits() const;
  /// A bit for each column that has a piece on one of the squares.
  [[nodiscard]] std::vector<std::uint64_t> columns_on(SquareSet squares) const;
  [[nodiscard]] const std::uint64_t* captures_row(const Grid& grid, int planes, std::size_t strip) const;
  [[nodiscard]] Position position_at(std::size_t strip, std::size_t row, unsigned column) const;
  void play_varying_captures();
  void score_captures(const Position& position, std::span<std::uint8_t> by_entry) const;

  const RuledBuild& job_;
  const RuledHalf& half_;
  const Axis& axis_;
  const Axis::Tile& tile_;
  int strip_;
  std::size_t width_;  ///< of a strip, in words
  std::size_t strips_;
  ColumnMasks masks_;
  Grid positions_;
  Grid open_;
  std::size_t entries_;
  std::vector<VaryingCell> varying_;
  std::vector<std::uint8_t> varying_scores_;  ///< for each of those, by entry
};

}  // namespace crownhead
