#pragma once

#include <memory>
#include <optional>

#include "indexing/axis.hpp"

namespace crownhead {

/// A place in a table: the row is the army of the side to move, and the column the other.
struct TableCell {
  ArmyIndex row = 0;
  ArmyIndex column = 0;

  friend constexpr auto operator<=>(TableCell, TableCell) = default;
};

/// Numbers the positions of one material. Cheap to copy, and safe to share between threads.
class TableIndex {
 public:
  /// Throws LimitExceeded for a material beyond the index's limits.
  TableIndex(const Variant& variant, Material material);
  TableIndex(const Variant& variant, std::shared_ptr<const Axis> rows, std::shared_ptr<const Axis> columns);

  [[nodiscard]] const Axis& rows() const { return *rows_; }
  [[nodiscard]] const Axis& columns() const { return *columns_; }
  [[nodiscard]] Material material() const { return {rows_->force(), columns_->force()}; }

  /// The cell of a legal position of this material, with either colour to move.
  [[nodiscard]] TableCell rank(const Position& position) const {
    return {rows_->rank(position.mover(), position.to_move),
            columns_->rank(position.waiter(), opponent(position.to_move))};
  }

  /// The position in a cell; nothing for padding, or where two pieces would share a square.
  [[nodiscard]] std::optional<Position> unrank(TableCell cell, Colour to_move = Colour::white) const;

  /// Calls `visit(cell, position)`, with White to move, for every position in a rectangle, row by row.
  template <class Visit>
  void for_each(IndexRange rows, IndexRange columns, Visit visit) const {
    std::vector<std::pair<ArmyIndex, Army>> blacks;
    columns_->for_each(columns, [&](ArmyIndex column, const Army& army) { blacks.emplace_back(column, turn(army)); });
    rows_->for_each(rows, [&](ArmyIndex row, const Army& white) {
      for (const auto& [column, black] : blacks) {
        if (!white.all().intersects(black.all())) visit(TableCell{row, column}, Position{white, black, Colour::white});
      }
    });
  }

  /// The same for the whole table, a strip of columns at a time, so that it needs little memory.
  template <class Visit>
  void for_each(Visit visit) const {
    for (ArmyIndex column = 0; column < columns_->size(); column += columns_->strip()) {
      for_each({0, rows_->size()}, {column, column + columns_->strip()}, std::ref(visit));
    }
  }

  /// One of the material's positions, each equally likely, with White to move. `random()` gives 64 random bits.
  template <class Random>
  [[nodiscard]] Position sample(Random& random) const {
    while (true) {
      if (const auto position = unrank({random() % rows_->size(), random() % columns_->size()})) return *position;
    }
  }

 private:
  [[nodiscard]] Army turn(const Army& army) const;

  int square_count_;
  std::shared_ptr<const Axis> rows_;
  std::shared_ptr<const Axis> columns_;
};

}  // namespace crownhead
