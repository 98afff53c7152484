#include "generator/ruled/army_moves.hpp"

#include "generator/solver/king_moves.hpp"
#include "generator/solver/man_moves.hpp"
#include "rules/conversion.hpp"

namespace crownhead {

ArmyMoves::ArmyMoves(const Variant& variant, const Axis& axis, const Axis* crowned) : king_count_(axis.force().kings) {
  list_king_steps(variant, axis);
  list_man_steps(variant, axis, crowned);
}

void ArmyMoves::list_king_steps(const Variant& variant, const Axis& axis) {
  SquareSet kings = SquareSet::first_squares(axis.force().kings);
  for (std::uint32_t rank = 0; rank < axis.slice_size(); ++rank) {
    king_sets_.push_back(kings);
    for (const Square from : kings) {
      const SquareSet others = kings.without(from);
      for_each_king_step(variant, others, from, [&](Square to, std::uint8_t passed) {
        const auto nth = static_cast<std::uint8_t>((others & SquareSet::first_squares(to.index)).size());
        king_steps_.push_back({axis.king_rank(others.with(to)), passed, nth});
      });
      first_king_step_.push_back(king_steps_.size());
    }
    if (king_count_ > 0) kings = next_subset(kings);
  }
}

void ArmyMoves::list_man_steps(const Variant& variant, const Axis& axis, const Axis* crowned) {
  const SquareSet crowning = variant.crowning_squares(Colour::white);
  std::vector<int> level_of_strip;
  for (const Axis::Tile& tile : axis.tiles()) {
    int level = 0;
    for (std::size_t slice = tile.first_slice; slice < tile.end_slice; ++slice) {
      const SquareSet men = axis.slices()[slice].men;
      for_each_man_step(variant, men, [&](Square from, Square to) {
        if (crowning.contains(to))
          return man_steps_.push_back({crowned->slice_begin(men.without(from)), from, to, Kind::crowns});
        const ArmyIndex target = axis.slice_begin(men.without(from).with(to));
        const Kind kind = !tile.places.contains(target)         ? Kind::leaves_tile
                          : advances(variant.board(), from, to) ? Kind::advances
                                                                : Kind::sideways;
        if (kind == Kind::leaves_tile) level = std::max(level, level_of_strip[target / axis.strip()] + 1);
        man_steps_.push_back({target, from, to, kind});
      });
      first_man_step_.push_back(man_steps_.size());
    }
    levels_.push_back(level);
    level_of_strip.resize(tile.places.end / axis.strip(), level);
  }
}

}  // namespace crownhead
