#pragma once

#include <span>
#include <vector>

#include "indexing/axis.hpp"

namespace crownhead {

/// Every step of one force's armies, as a jump of index. Unlike the plain solver's lists, these tell which king moves.
class ArmyMoves {
 public:
  struct KingStep {
    std::uint32_t target;  ///< a king rank
    std::uint8_t passed;   ///< where the step before, along the same line, ended; or KingMoves::nothing_passed
    std::uint8_t nth_after;
  };

  enum class Kind : std::uint8_t { crowns, leaves_tile, advances, sideways };

  struct ManStep {
    ArmyIndex slice_begin;  ///< on the crowned axis, if it crowns
    Square from;
    Square to;
    Kind kind;
  };

  /// `crowned` is null where no man can be crowned.
  ArmyMoves(const Variant& variant, const Axis& axis, const Axis* crowned);

  [[nodiscard]] SquareSet kings(std::uint32_t rank) const { return king_sets_[rank]; }
  [[nodiscard]] std::span<const KingStep> of_king(std::size_t rank, int nth) const {
    const std::size_t* const first = &first_king_step_[rank * king_count_ + nth];
    return {king_steps_.data() + first[0], king_steps_.data() + first[1]};
  }
  [[nodiscard]] std::span<const KingStep> of_kings(std::size_t rank) const {
    const std::size_t* const first = &first_king_step_[rank * king_count_];
    return {king_steps_.data() + first[0], king_steps_.data() + first[king_count_]};
  }
  [[nodiscard]] std::span<const ManStep> of_men(std::size_t slice) const {
    return {man_steps_.data() + first_man_step_[slice], man_steps_.data() + first_man_step_[slice + 1]};
  }

  /// The longest chain of tiles that the tile's men can step through.
  [[nodiscard]] int level(std::size_t tile) const { return levels_[tile]; }

 private:
  void list_king_steps(const Variant& variant, const Axis& axis);
  void list_man_steps(const Variant& variant, const Axis& axis, const Axis* crowned);

  std::size_t king_count_;
  std::vector<SquareSet> king_sets_;
  std::vector<std::size_t> first_king_step_{0};
  std::vector<KingStep> king_steps_;
  std::vector<std::size_t> first_man_step_{0};
  std::vector<ManStep> man_steps_;
  std::vector<int> levels_;
};

}  // namespace crownhead
