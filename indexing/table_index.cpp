#include "indexing/table_index.hpp"

namespace crownhead {

TableIndex::TableIndex(const Variant& variant, Material material) : square_count_(variant.board().square_count()) {
  require_indexable(variant, material);
  rows_ = std::make_shared<Axis>(variant, material.mover);
  columns_ = material.mover == material.waiter ? rows_ : std::make_shared<Axis>(variant, material.waiter);
}

TableIndex::TableIndex(const Variant& variant, std::shared_ptr<const Axis> rows, std::shared_ptr<const Axis> columns)
    : square_count_(variant.board().square_count()), rows_(std::move(rows)), columns_(std::move(columns)) {}

Army TableIndex::turn(const Army& army) const {
  Army result;
  for (const Square square : army.all()) {
    result.of(army.piece_on(square)).insert(Square::at(square_count_ - 1 - square.index));
  }
  return result;
}

std::optional<Position> TableIndex::unrank(TableCell cell, Colour to_move) const {
  const std::optional<Army> mover = rows_->unrank(cell.row);
  const std::optional<Army> waiter = columns_->unrank(cell.column);
  if (!mover || !waiter) return std::nullopt;
  const Position position =
      to_move == Colour::white ? Position{*mover, turn(*waiter), to_move} : Position{*waiter, turn(*mover), to_move};
  if (position.white.all().intersects(position.black.all())) return std::nullopt;
  return position;
}

}  // namespace crownhead
