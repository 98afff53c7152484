#include "generator/solver/crossing_solver.hpp"

#include <algorithm>
#include <optional>

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/footprints.hpp"

namespace crownhead {
namespace {

constexpr std::uint64_t rows_per_part = 2048;

/// One side of a crossing while it settles.
class CrossingSide {
 public:
  CrossingSide(BuildContext& build, const PatchHalf& patch, const Axis::Tile& tile, IndexRange columns)
      : build_(build),
        kernels_(patch.solved.kernels()),
        patch_(patch),
        rows_(tile.places),
        columns_(columns),
        strip_(patch.capture_scores->strip),
        reservation_(build.workspace(),
                     static_cast<std::size_t>(column_mask_bytes(build.variant(), static_cast<double>(columns.size())))),
        masks_(build.variant(), *patch.captures.victims, columns),
        result_(build.workspace(), rows_, columns, chunk_bytes(patch.solved.scoring().scale)),
        after_(build.workspace(), rows_, columns, chunk_bytes(patch.solved.scoring().scale)),
        changed_(build.workspace(), rows_, columns, sizeof(std::uint64_t)),
        marks_(patch.axis, tile, patch.king_moves, patch.man_moves, columns, strip_),
        half_{patch.axis, patch.captures.setting.crowned, tile,   patch.king_moves, patch.man_moves,
              masks_,     *patch.capture_scores,          marks_, result_} {
    for_each_part([&](StripPart part) { kernels_.begin_crossing(half_, patch_.exits, part); });
  }

  /// One ply, in the rows whose successors have changed.
  void sweep(const CrossingSide& /*opponent*/) {
    build_.check_stop();
    share(columns_.size() / strip_, [&](std::size_t strip) { marks_.find_due(columns_.begin + strip * strip_); });
    for_each_part([&](StripPart part) { kernels_.sweep(half_, after_, changed_, part); });
  }

  /// Shows the opponent what has changed. False if nothing has.
  bool hand_over(CrossingSide& opponent) {
    if (!marks_.pass_changes(opponent.marks_)) return false;
    for_each_part([&](StripPart part) {
      kernels_.hand_over(result_, &changed_, strip_, part, marks_.of(part).changes, opponent.after_, opponent.strip_);
    });
    marks_.forget_changes();
    return true;
  }

  void finish(int turns) {
    for_each_part([&](StripPart part) {
      patch_.keeper.keep(after_, strip_, part);
      patch_.write_blocks(half_, part, turns);
    });
  }

 private:
  template <class Work>
  void share(std::size_t count, Work work) const {
    if (rows_.size() * columns_.size() >= min_parallel_cells) return parallel_for(count, work);
    for (std::size_t task = 0; task < count; ++task) work(task);
  }

  template <class Work>
  void for_each_part(Work work) const {
    const std::size_t down = (rows_.size() + rows_per_part - 1) / rows_per_part;
    share(down * (columns_.size() / strip_), [&](std::size_t task) {
      const ArmyIndex row = rows_.begin + task % down * rows_per_part;
      work(StripPart{{row, std::min(rows_.end, row + rows_per_part)}, columns_.begin + task / down * strip_});
    });
  }

  BuildContext& build_;
  const Kernels& kernels_;
  const PatchHalf& patch_;
  IndexRange rows_;
  IndexRange columns_;
  int strip_;
  Workspace::Reservation reservation_;
  ColumnMasks masks_;
  Grid result_;
  Sheet after_;
  Grid changed_;
  RowMarks marks_;
  CrossingHalf half_;
};

}  // namespace

void PatchHalf::write_blocks(const CrossingHalf& half, StripPart part, int turns) const {
  PatchOutput own;
  for (ArmyIndex row = part.rows.begin; row < part.rows.end; row += axis.strip()) {
    const StripPart block{{row, row + axis.strip()}, part.column};
    Tally tally;
    solved.kernels().count(half, block, notes != nullptr ? tally : own.tally);
    if (notes != nullptr) {
      const auto count = [&](Outcome outcome) { return static_cast<std::uint32_t>(tally.count(outcome)); };
      notes->at({row, part.column}) = {count(Outcome::win), count(Outcome::draw), count(Outcome::loss),
                                       static_cast<std::uint16_t>(std::min(turns, 65535))};
      own.tally.merge(tally);
    }
    own.blocks.emplace_back(blocks.block_of({row, part.column}),
                            journal.store(solved.kernels().encode(half.result, half.capture_scores, block, form)));
  }
  const std::scoped_lock lock(output_mutex);
  output.add(own);
}

void solve_crossing(BuildContext& build, const Crossing& crossing) {
  std::optional<CrossingSide> other;
  if (!crossing.mirrors_itself()) {
    other.emplace(build, crossing.second, crossing.second_tile, crossing.first_tile.places);
  }
  CrossingSide one(build, crossing.first, crossing.first_tile, crossing.second_tile.places);
  const int turns = settle(one, other ? &*other : nullptr);
  one.finish(turns);
  if (other) other->finish(turns);
}

}  // namespace crownhead
