#pragma once

#include "generator/ruled/ruled_block.hpp"
#include "generator/ruled/ruled_side.hpp"

namespace crownhead {

/// Turns what one side of a crossing has settled into planes of its table's files, and puts those in the journal.
class CrossingOutput {
 public:
  /// The mirror image of a crossing against itself has nothing to add, and is not `wanted`.
  CrossingOutput(const RuledSide& side, bool wanted) : side_(side), wanted_(wanted) {}

  [[nodiscard]] bool wants_needs() const { return wanted_ && side_.table().with_needs; }

  /// Without an ending count: the layer's changes need so many quiet plies.
  void note_quiet_need(const Layer& layer, int plane, int plies);
  /// With one: they have this need, unless they are decided in `lesser`, which has one quiet ply fewer.
  /// Cells that are not `uncapped` need less by their limit's shortfall.
  void note_need(const Layer& layer, const Layer* lesser, Need need, const Grid* uncapped = nullptr);

  /// The pair's own men read the first of those needs, so that goes to the journal even where no file is to have it.
  void note_first_need(const Layer& top, int ending);

  /// Takes the results at fresh counts, by plane, and a need that none exceeds.
  void finish(std::span<const Layer* const> layers, Need most);

 private:
  [[nodiscard]] std::size_t cell_count() const { return side_.rows().size() * side_.columns().size(); }
  [[nodiscard]] std::size_t cell_at(std::size_t strip, std::size_t row, std::size_t word) const {
    return (strip * side_.rows().size() + row) * side_.strip() + 64 * word;
  }
  [[nodiscard]] std::uint8_t* needs(std::size_t plane);
  [[nodiscard]] Buffer new_plane() const;
  void note_changes(const Layer& layer, int plane, int plies);
  void count(const Layer& layer, Tally& tally) const;
  [[nodiscard]] bool compare_with_plain(const Tally& tally) const;
  void add_outcomes(std::span<const Layer* const> layers, std::uint64_t number, std::size_t strip, std::size_t row,
                    RuledBlock& block) const;
  void add_needs(std::size_t first_cell, RuledBlock& block) const;

  const RuledSide& side_;
  bool wanted_;
  std::vector<Buffer> needs_;          ///< by plane, a byte a cell
  std::optional<Buffer> needs_noted_;  ///< how many each cell has
};

}  // namespace crownhead
