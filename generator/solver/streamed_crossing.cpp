// A sweep of one strip needs just that strip of the opponent's results, transposed. So no sheet is kept: the strip is
// put together when it is swept, and the rest is read and written a block at a time.

#include <cmath>

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/crossing_solver.hpp"
#include "generator/solver/footprints.hpp"
#include "generator/solver/parts.hpp"
#include "generator/storage/block_store.hpp"

namespace crownhead {
namespace {

/// What all of a streamed crossing shares.
struct Stream {
  BuildContext& build;
  const std::function<void(double)>& listener;
  std::size_t strips_at_once;
  std::uint64_t memory;  ///< still free for blocks
  int sweeps = 0;
};

class StreamedSide {
 public:
  StreamedSide(Stream& stream, const PatchHalf& patch, const Axis::Tile& tile, IndexRange columns)
      : stream_(stream),
        build_(stream.build),
        kernels_(patch.solved.kernels()),
        scale_(patch.solved.scoring().scale),
        patch_(patch),
        tile_(tile),
        columns_(columns),
        height_(patch.axis.strip()),
        strip_(patch.captures.victims->strip()),
        reservation_(build_.workspace(), bookkeeping_bytes()),
        masks_(build_.variant(), *patch.captures.victims, columns),
        marks_(patch.axis, tile, patch.king_moves, patch.man_moves, columns, strip_),
        results_(new_store(chunk_bytes(scale_))),
        open_(new_store(sizeof(std::uint64_t))) {}

  void begin() {
    // Kings alone have nothing in hand where they may step, unless they may also capture there, or win by being stuck.
    const Rules& rules = build_.variant().rules();
    if (patch_.axis.force().men > 0 || !rules.compulsory_capture || rules.losing)
      base_ = new_store(chunk_bytes(scale_));

    const std::uint64_t cells = cells_per_reading(patch_.solved.scoring().metric);
    const Parts runs(columns_, std::max<std::uint64_t>(strip_, cells / 1024), strip_);
    const Parts bands(tile_.places, std::max<std::uint64_t>(height_, cells / runs[0].size()), height_);
    share(runs.size() * bands.size(),
          [&](std::size_t task) { begin(bands[task % bands.size()], runs[task / bands.size()]); });
  }

  bool hand_over(StreamedSide& opponent) {
    const bool changed = marks_.pass_changes(opponent.marks_);
    marks_.forget_changes();
    return changed;
  }

  void sweep(StreamedSide& opponent) {
    stream_.listener(0.9 - 0.7 * std::pow(0.9, stream_.sweeps++));
    share(columns_.size() / strip_, [&](std::size_t strip) {
      if (marks_.find_due(columns_.begin + strip * strip_)) sweep_strip(opponent, columns_.begin + strip * strip_);
    });
  }

  void finish(const StreamedSide& opponent, int turns) {
    share(columns_.size() / strip_, [&](std::size_t strip) {
      for (ArmyIndex row = tile_.places.begin; row < tile_.places.end; row += height_) {
        const Block block(*this, {row, columns_.begin + strip * strip_}, false);
        patch_.write_blocks(block.half, block.part, turns);
        opponent.patch_.keeper.keep_turned(build_, kernels_, scale_, {&block.half.result, 1}, {block.part.column, row});
      }
    });
  }

 private:
  /// One block, as the kernels take it.
  struct Block {
    Block(StreamedSide& side, TableCell corner, bool with_base)
        : part{{corner.row, corner.row + side.height_}, corner.column},
          result(side.read_results(corner)),
          scores(side.build_.workspace(), part.rows, result.columns(), side.strip_, side.scale_),
          half(side.half_of(scores, result)) {
      side.open_->read(side.number_of(corner), side.bytes_of(scores.open, corner));
      if (!with_base) return;
      const std::span<std::uint8_t> base = side.bytes_of(scores.base, corner);
      side.base_ ? side.base_->read(side.number_of(corner), base) : void(std::ranges::fill(base, 0));
    }

    StripPart part;
    Grid result;
    CaptureScores scores;
    CrossingHalf half;
  };

  [[nodiscard]] std::size_t bookkeeping_bytes() const {
    const auto columns = static_cast<double>(columns_.size());
    return static_cast<std::size_t>(column_mask_bytes(build_.variant(), columns) +
                                    RowMarks::bytes_per_row * static_cast<double>(tile_.places.size()) * columns /
                                        strip_);
  }

  [[nodiscard]] std::unique_ptr<BlockStore> new_store(std::size_t bytes_per_chunk) const {
    return std::make_unique<BlockStore>(build_.workspace(), build_.pager().scratch_folder(),
                                        tile_.places.size() / height_ * (columns_.size() / strip_),
                                        bytes_per_chunk * height_ * strip_ / 64, stream_.memory);
  }
  [[nodiscard]] std::uint64_t number_of(TableCell corner) const {
    return ((corner.column - columns_.begin) / strip_ * tile_.places.size() + corner.row - tile_.places.begin) /
           height_;
  }
  [[nodiscard]] std::span<std::uint8_t> bytes_of(const Grid& grid, TableCell corner) const {
    return grid.bytes_of({corner.row, corner.row + height_}, corner.column, strip_);
  }
  [[nodiscard]] CrossingHalf half_of(const CaptureScores& scores, const Grid& result) {
    return {patch_.axis,
            patch_.captures.setting.crowned,
            tile_,
            patch_.king_moves,
            patch_.man_moves,
            masks_,
            scores,
            marks_,
            result};
  }
  [[nodiscard]] Grid read_results(TableCell corner) const {
    Grid block(build_.workspace(), {corner.row, corner.row + height_}, {corner.column, corner.column + strip_},
               chunk_bytes(scale_));
    results_->read(number_of(corner), bytes_of(block, corner));
    return block;
  }

  void share(std::size_t count, const std::function<void(std::size_t)>& work) const {
    run_graph(Reads(count), stream_.strips_at_once, [&](std::size_t task) {
      build_.check_stop();
      work(task);
    });
  }

  void begin(IndexRange rows, IndexRange columns) {
    if (rows.size() == 0 || columns.size() == 0) return;
    const CaptureScores scores = patch_.solved.capture_scores(patch_.captures, rows, columns);
    for (ArmyIndex column = columns.begin; column < columns.end; column += strip_) {
      const Grid result(build_.workspace(), rows, {column, column + strip_}, chunk_bytes(scale_));
      kernels_.begin_crossing(half_of(scores, result), patch_.exits, {rows, column});
      for (TableCell corner{rows.begin, column}; corner.row < rows.end; corner.row += height_) {
        results_->write(number_of(corner), bytes_of(result, corner));
        open_->write(number_of(corner), bytes_of(scores.open, corner));
        if (base_) base_->write(number_of(corner), bytes_of(scores.base, corner));
      }
    }
  }

  void sweep_strip(const StreamedSide& opponent, ArmyIndex column) {
    const auto for_each_marked_block = [&](const std::uint64_t* marks, const auto& visit) {
      for (ArmyIndex row = tile_.places.begin; row < tile_.places.end; row += height_, marks += height_ / 64) {
        if (std::any_of(marks, marks + height_ / 64, [](std::uint64_t word) { return word != 0; })) visit(row);
      }
    };
    const Sheet after(build_.workspace(), tile_.places, {column, column + strip_}, chunk_bytes(scale_));
    for_each_marked_block(marks_.read_by_due(column).data(), [&](ArmyIndex row) {
      kernels_.hand_over(opponent.read_results({column, row}), nullptr, height_, {after.columns(), row}, nullptr, after,
                         strip_);
    });
    for_each_marked_block(marks_.of({tile_.places, column}).due, [&](ArmyIndex row) {
      const Block block(*this, {row, column}, true);
      const Grid changed(build_.workspace(), block.part.rows, after.columns(), sizeof(std::uint64_t));
      kernels_.sweep(block.half, after, changed, block.part);
      const std::span<const Changes> changes(marks_.of(block.part).changes, height_ / 64);
      if (std::ranges::all_of(changes, [](Changes group) { return group.rows == 0; })) return;
      results_->write(number_of({row, column}), bytes_of(block.result, {row, column}));
    });
  }

  Stream& stream_;
  BuildContext& build_;
  const Kernels& kernels_;
  Scale scale_;
  const PatchHalf& patch_;
  const Axis::Tile& tile_;
  IndexRange columns_;
  int height_;
  int strip_;
  Workspace::Reservation reservation_;
  ColumnMasks masks_;
  RowMarks marks_;
  std::unique_ptr<BlockStore> results_;
  std::unique_ptr<BlockStore> open_;
  std::unique_ptr<BlockStore> base_;  ///< null if it is 0 in every open cell
};

}  // namespace

void stream_crossing(BuildContext& build, const Crossing& crossing, const std::function<void(double)>& listener) {
  const Scoring scoring = crossing.first.solved.scoring();
  const auto rows = static_cast<double>(crossing.first_tile.places.size());
  const auto columns = static_cast<double>(crossing.second_tile.places.size());
  const auto each = static_cast<std::uint64_t>(streamed_strip_bytes(scoring.scale, std::max(rows, columns)));
  const std::uint64_t room = build.pager().room();
  const std::uint64_t at_once = std::clamp<std::uint64_t>(room / 8 / each, 1, team_size());
  // The rest is for the marks, and for the blocks of the tables that captures and exits lead to.
  const auto rest = static_cast<std::uint64_t>(2 * RowMarks::bytes_per_row * rows * columns / Axis::wide_strip) +
                    at_once * each + std::max(least_paged_memory(scoring.metric), room / 32);
  // As if nothing fitted but a few blocks, so that tests reach the disk.
  const std::uint64_t for_blocks = build.options().stream_crossings ? 1 << 17 : room - std::min(room, rest);
  Stream stream{build, listener, at_once, for_blocks};

  StreamedSide one(stream, crossing.first, crossing.first_tile, crossing.second_tile.places);
  std::optional<StreamedSide> other;
  if (!crossing.mirrors_itself())
    other.emplace(stream, crossing.second, crossing.second_tile, crossing.first_tile.places);
  one.begin();
  if (other) other->begin();
  const int turns = settle(one, other ? &*other : nullptr);
  one.finish(other ? *other : one, turns);
  if (other) other->finish(one, turns);
}

}  // namespace crownhead
