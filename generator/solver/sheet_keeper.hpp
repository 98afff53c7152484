#pragma once

#include "generator/solver/build_context.hpp"

namespace crownhead {

/// Puts solved blocks into a table's paged sheets.
class SheetKeeper {
 public:
  /// Either sheet may be null. `rows` is the axis of the table's waiter.
  SheetKeeper(const Variant& variant, std::shared_ptr<const Axis> rows, std::shared_ptr<PagedSheet> whole,
              std::shared_ptr<PagedSheet> arrivals);

  /// Keeps the blocks of a part of a sheet, whose strips have that width. Each sheet takes as many layers as it has.
  void keep(std::span<const Sheet* const> layers, int strip, StripPart part) const;
  void keep(const Sheet& sheet, int strip, StripPart part) const { keep(std::array{&sheet}, strip, part); }
  /// The same for the one block of results that is turned into the sheet's block at `corner`.
  void keep_turned(BuildContext& build, const Kernels& kernels, Scale scale, std::span<const Grid> results,
                   TableCell corner) const;

  void release(IndexRange rows, IndexRange columns) const;

 private:
  /// Calls `visit(rows, first place)` for each run of arrivals in the rows of a block.
  template <class Visit>
  void for_each_arrival_run(IndexRange block, Visit visit) const;
  [[nodiscard]] bool has_arrivals(IndexRange block) const;

  std::shared_ptr<const Axis> rows_;
  ArrivalRows arrival_rows_;
  std::shared_ptr<PagedSheet> whole_;
  std::shared_ptr<PagedSheet> arrivals_;
};

}  // namespace crownhead
