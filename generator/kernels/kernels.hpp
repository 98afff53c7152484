#pragma once

#include <memory>
#include <span>

#include "compression/block.hpp"
#include "compression/table_header.hpp"
#include "crownhead/platform/instruction_set.hpp"
#include "generator/solver/arrival_rows.hpp"
#include "generator/solver/capture_map.hpp"
#include "generator/solver/capture_ranks.hpp"
#include "generator/solver/row_marks.hpp"
#include "generator/storage/paged_sheet.hpp"

// The solver's inner loops. They are written once, in kernels/, and compiled for each instruction set and scale.
// In all of them the rows are the armies of the side to move.

namespace crownhead {

/// All that the captures of one side lead to.
struct CaptureSetting {
  /// What is left of the victims' force after a capture.
  struct Rest {
    const CaptureMap* map = nullptr;
    std::array<PagedSheet*, 2> sheet{};  ///< without and with a man crowned by the capture
  };

  Pager* pager;
  const Axis* movers;
  const Axis* crowned;  ///< null where no crowning leads to a table
  Force victims;
  CaptureRanks ranks;
  std::array<std::array<Rest, max_pieces>, max_pieces> rest{};  ///< by kings and men
  std::array<const LastPieceTargets*, 2> last_piece{};          ///< by its kind
};

/// A rectangle of one side's positions before its steps are looked at.
struct CaptureScores {
  Grid base;  ///< what the mover has in hand; in a cell without a position, a mark that backs up to 0
  Grid open;  ///< a bit a cell: it holds a position in which steps are legal
  int strip;  ///< of the columns

  CaptureScores(Workspace& workspace, IndexRange rows, IndexRange columns, int strip_columns, Scale scale)
      : base(workspace, rows, columns, chunk_bytes(scale)), open(workspace, rows, columns, 8), strip(strip_columns) {}

  /// The open cells of a block, which are those that a file stores.
  [[nodiscard]] StoredCells open_cells(StripPart block) const {
    return {open.words_at(block.rows.begin, block.column, strip), block.rows.size() * strip / 64};
  }
};

/// What the men's steps out of a tile lead to.
struct ExitSheets {
  Pager& pager;
  PagedSheet& stepped;
  PagedSheet* arrivals;  ///< of the crowned table; null where no crowning leads to a table
};

/// One side's half of a crossing: a tile of its armies against a tile of the opponent's.
struct CrossingHalf {
  const Axis& axis;
  const Axis* crowned;
  const Axis::Tile& tile;
  const KingMoves& king_moves;
  const ManMoves& man_moves;
  const ColumnMasks& masks;  ///< of the opponent's tile
  const CaptureScores& capture_scores;
  RowMarks& marks;
  const Grid& result;  ///< this side's positions, as the opponent values them
};

/// How a kernel reads and writes scores.
struct Scoring {
  Scale scale;
  Metric metric;
  int step_limit;  ///< distances from here on do not fit the scale
};

class Kernels {
 public:
  virtual ~Kernels() = default;

  /// The set that these were compiled for.
  [[nodiscard]] virtual InstructionSet instructions() const = 0;

  /// Pairs the columns in `holders` with those of `smaller` that leave the square empty, from `first` on.
  /// The segments lie in `room`.
  virtual std::span<const Segment> pair_columns(std::span<const std::uint64_t> holders, const ColumnMasks& smaller,
                                                Square square, ArmyIndex first, std::vector<Segment>& room) const = 0;

  /// Whether their capture maps must have splices rather than segments.
  [[nodiscard]] virtual bool takes_splices() const = 0;

  /// Fills the scores of these rows, in the map's columns, from the captures, from having no move, and from
  /// crowning where that wins.
  virtual void play_captures(const CaptureSetting& setting, const CaptureMap& map, IndexRange rows,
                             const CaptureScores& capture_scores) const = 0;

  /// Adds the steps that leave the tile to the base, and starts the result with the rest counted as draws.
  virtual void begin_crossing(const CrossingHalf& half, const ExitSheets& exits, StripPart part) const = 0;

  /// One ply: takes each due row's best successor in `after`, which has the tile's rows. Where few cells change,
  /// `changed` gets a bit for each.
  virtual void sweep(const CrossingHalf& half, const Sheet& after, const Grid& changed, StripPart part) const = 0;

  /// Transposes what has changed in a result into the opponent's sheet. With null `changes`, everything.
  virtual void hand_over(const Grid& result, const Grid* changed, int strip, StripPart part, const Changes* changes,
                         const Sheet& sheet, int sheet_strip) const = 0;

  /// Counts the value of each position in one block of the file.
  virtual void count(const CrossingHalf& half, StripPart block, Tally& tally) const = 0;

  /// Compresses one block of the file.
  virtual EncodedBlock encode(const Grid& result, const CaptureScores& capture_scores, StripPart block,
                              Form form) const = 0;

  /// The reverse: turns the block's base into its result, in place. Where the values have a draw, results that were
  /// found `by_steps` take its place, if there are any.
  virtual void decode(const BlockValues& values, const Grid* by_steps, const CaptureScores& capture_scores,
                      StripPart block) const = 0;
};

[[nodiscard]] std::unique_ptr<Kernels> portable_kernels(const Variant& variant, Scoring scoring);
[[nodiscard]] std::unique_ptr<Kernels> avx2_kernels(const Variant& variant, Scoring scoring);
[[nodiscard]] std::unique_ptr<Kernels> avx512_kernels(const Variant& variant, Scoring scoring);

[[nodiscard]] inline std::unique_ptr<Kernels> make_kernels([[maybe_unused]] InstructionSet set, const Variant& variant,
                                                           Scoring scoring) {
#if defined(__x86_64__)
  // Splices need wide strips wherever there are two pieces, which the smallest boards do not have.
  const bool roomy = Axis::unpadded_size(variant, {.kings = 0, .men = 2}) > 2 * Axis::narrow_strip;
  if (set == InstructionSet::avx512 && roomy) return avx512_kernels(variant, scoring);
  if (set != InstructionSet::portable) return avx2_kernels(variant, scoring);
#endif
  return portable_kernels(variant, scoring);
}

}  // namespace crownhead
