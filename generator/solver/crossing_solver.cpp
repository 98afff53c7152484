#include "generator/solver/crossing_solver.hpp"

#include <algorithm>
#include <optional>

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/footprints.hpp"

namespace crownhead {
namespace {

constexpr std::uint64_t rows_per_part = 4096;

/// One side of a crossing while it settles.
class CrossingSide {
 public:
  CrossingSide(BuildContext& build, const Kernels& kernels, Scale scale, const PatchHalf& patch, const Axis::Tile& tile,
               const PatchHalf& opponent, IndexRange columns)
      : kernels_(kernels),
        patch_(patch),
        opponent_(opponent),
        rows_(tile.places),
        columns_(columns),
        strip_(opponent.axis.strip()),
        reservation_(build.workspace(),
                     static_cast<std::size_t>(column_mask_bytes(build.variant(), static_cast<double>(columns.size())))),
        masks_(build.variant(), opponent.axis, columns),
        result_(build.workspace(), rows_, columns, chunk_bytes(scale)),
        changed_(build.workspace(), rows_, columns, sizeof(std::uint64_t)),
        half_{patch.axis, patch.crowned,        tile,        patch.king_moves, patch.man_moves,
              masks_,     patch.capture_scores, patch.after, result_,          changed_},
        changes_(rows_.size() / 64 * (columns.size() / strip_)),
        stale_(columns.size() / strip_) {}

  void begin() {
    for_each_part([&](StripPart part) { kernels_.begin_crossing(half_, part); });
    std::ranges::fill(changes_, Changes{1, Changes::everything});
  }

  /// One ply, in the strips whose successors have changed.
  void sweep() {
    for_each_part([&](StripPart part) {
      if (stale_[strip_of(part.column)]) kernels_.sweep(half_, part, changes_of(part));
    });
    stale_.assign(stale_.size(), false);
  }

  /// Shows the opponent what has changed. False if nothing has.
  bool hand_over(CrossingSide& opponent) {
    bool any = false;
    for (std::size_t first = 0, groups = rows_.size() / 64; first < changes_.size(); first += groups) {
      for (std::size_t group = 0; group < groups; ++group) {
        if (changes_[first + group].rows != 0) opponent.stale_[64 * group / opponent.strip_] = any = true;
      }
    }
    if (!any) return false;
    for_each_part([&](StripPart part) {
      kernels_.hand_over(result_, &changed_, strip_, part, changes_of(part), opponent_.after, opponent.strip_);
    });
    std::ranges::fill(changes_, Changes{});
    return true;
  }

  void encode() {
    const std::uint64_t height = patch_.axis.strip();
    const IndexRange all_columns = opponent_.panel.places;
    for_each_part([&](StripPart part) {
      Tally tally;
      for (ArmyIndex row = part.rows.begin; row < part.rows.end; row += height) {
        const std::size_t slot = (row - patch_.panel.places.begin) / height * (all_columns.size() / strip_) +
                                 (part.column - all_columns.begin) / strip_;
        const StripPart block{{row, row + height}, part.column};
        kernels_.count(half_, block, tally);
        patch_.output.blocks[slot] = {
            patch_.blocks.block_of({row, part.column}),
            patch_.journal.store(kernels_.encode(result_, patch_.capture_scores, block, patch_.form))};
      }
      const std::scoped_lock lock(patch_.tally_mutex);
      patch_.output.tally.merge(tally);
    });
  }

 private:
  [[nodiscard]] std::size_t strip_of(ArmyIndex column) const { return (column - columns_.begin) / strip_; }
  [[nodiscard]] Changes* changes_of(StripPart part) {
    return &changes_[(strip_of(part.column) * rows_.size() + part.rows.begin - rows_.begin) / 64];
  }

  template <class Work>
  void for_each_part(Work work) {
    const std::size_t down = (rows_.size() + rows_per_part - 1) / rows_per_part;
    const auto run = [&](std::size_t task) {
      const ArmyIndex row = rows_.begin + task % down * rows_per_part;
      work(StripPart{{row, std::min(rows_.end, row + rows_per_part)}, columns_.begin + task / down * strip_});
    };
    if (rows_.size() * columns_.size() >= min_parallel_cells) return parallel_for(down * stale_.size(), run);
    for (std::size_t task = 0; task < down * stale_.size(); ++task) run(task);
  }

  const Kernels& kernels_;
  const PatchHalf& patch_;
  const PatchHalf& opponent_;
  IndexRange rows_;
  IndexRange columns_;
  int strip_;
  Workspace::Reservation reservation_;
  ColumnMasks masks_;
  Grid result_;
  Grid changed_;
  CrossingHalf half_;
  std::vector<Changes> changes_;  ///< strip by strip
  std::vector<bool> stale_;
};

}  // namespace

void solve_crossing(BuildContext& build, const Kernels& kernels, Scale scale, const PatchHalf& first,
                    const Axis::Tile& first_tile, const PatchHalf& second, const Axis::Tile& second_tile) {
  CrossingSide one(build, kernels, scale, first, first_tile, second, second_tile.places);
  std::optional<CrossingSide> other;
  if (&first != &second || &first_tile != &second_tile) {
    other.emplace(build, kernels, scale, second, second_tile, first, first_tile.places);
    other->begin();
  }
  one.begin();

  CrossingSide* moved = &one;
  CrossingSide* to_move = other ? &*other : &one;
  while (moved->hand_over(*to_move)) {
    build.check_stop();
    to_move->sweep();
    std::swap(moved, to_move);
  }
  one.encode();
  if (other) other->encode();
}

}  // namespace crownhead
