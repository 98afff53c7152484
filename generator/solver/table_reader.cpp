#include "generator/solver/table_reader.hpp"

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/footprints.hpp"
#include "generator/solver/parts.hpp"

namespace crownhead {

TableReader::TableReader(BuildContext& build, SolvedTables& solved, Material material,
                         std::shared_ptr<const Journal> journal)
    : build_(build),
      solved_(solved),
      material_(material),
      journal_(std::move(journal)),
      index_(build.index(material)),
      mover_panels_(solved.panels(index_.rows(), material.waiter)),
      waiter_panels_(solved.panels(index_.columns(), material.mover)),
      captures_(solved.captures(material)) {
  const TableId id{material, solved.scoring().metric};
  if (!journal_) file_.emplace(open_blocks(build, id));
  form_ = file_ ? file_->table().form() : build.form_of(id);
}

std::pair<IndexRange, IndexRange> TableReader::part_with(TableCell cell, bool stored_only) const {
  constexpr std::uint64_t row_length = 8192;
  const std::uint64_t cells = cells_per_reading(solved_.scoring().metric);
  const IndexRange movers = panel_holding(mover_panels_, cell.row).places;
  const IndexRange patch = panel_holding(waiter_panels_, cell.column).places;
  const int strip = index_.columns().strip();
  if (!stored_only && !is_complete()) return {movers, run_holding(patch, cells / movers.size(), strip, cell.column)};
  const IndexRange waiters =
      run_holding(patch, std::min(row_length, cells / index_.rows().strip()), strip, cell.column);
  return {run_holding(movers, cells / waiters.size(), index_.rows().strip(), cell.row), waiters};
}

void TableReader::read(IndexRange movers, IndexRange waiters, const Visitor& visit) const {
  if (is_complete()) return read_stored(movers, waiters, visit);
  for (IndexRange run{0, waiters.begin}; run.end < waiters.end;) {
    run = run_holding(waiters, cells_per_reading(solved_.scoring().metric) / movers.size(), index_.columns().strip(),
                      run.end);
    read_with_steps(panel_holding(mover_panels_, movers.begin), run, visit);
  }
}

// A few strips of movers at a time keep the scratch space small.
void TableReader::read_stored(IndexRange movers, IndexRange waiters, const Visitor& visit) const {
  for (IndexRange run{0, movers.begin}; run.end < movers.end;) {
    run = run_holding(movers, cells_per_reading(solved_.scoring().metric) / waiters.size(), index_.rows().strip(),
                      run.end);
    decode(solved_.capture_scores(*captures_, run, waiters), nullptr, visit);
  }
}

// What is left out rests on what the swapped table stores: a win on its losses, and a block on its mirror image.
void TableReader::read_with_steps(const Panel& movers, IndexRange waiters, const Visitor& visit) const {
  if (form_ == Form::implied) {
    const Form swapped = table_of(build_, {material_.swapped()}).form();
    if (swapped == Form::implied || swapped == Form::losses) {
      if (!file_->is_still_there())
        throw StorageError(file_->table().path().string() + " was replaced while in use; run the command again");
      file_->table().refuse("is left to its swapped table, and that one to it");
    }
  }
  const Variant& variant = build_.variant();
  const Axis& axis = index_.rows();
  const Kernels& kernels = solved_.kernels();
  const int bytes = chunk_bytes(solved_.scoring().scale);
  const Known onward = form_ == Form::losses ? Known::losses : Known::all;
  const std::shared_ptr<PagedSheet> stepped =
      solved_.sheet(material_.swapped(), form_ == Form::kept ? Known::kept_half : onward);
  const std::shared_ptr<PagedSheet> arrivals = solved_.arrivals_from(material_, onward);
  const std::shared_ptr<const KingMoves> king_moves = build_.king_moves(material_.mover.kings);
  const ManMoves man_moves(variant, axis, captures_->setting.crowned, movers);
  const CaptureScores scores = solved_.capture_scores(*captures_, movers.places, waiters);
  const Grid by_steps(build_.workspace(), movers.places, waiters, bytes);

  parallel_for(waiters.size() / scores.strip, [&](std::size_t strip) {
    build_.check_stop();
    const IndexRange columns{waiters.begin + strip * scores.strip, waiters.begin + (strip + 1) * scores.strip};
    const ColumnMasks masks(variant, index_.columns(), columns);
    for (const Axis::Tile& tile : movers.tiles) {
      const Sheet after(build_.workspace(), tile.places, columns, bytes);
      const Grid changed(build_.workspace(), tile.places, columns, sizeof(std::uint64_t));
      for (ArmyIndex row = tile.places.begin; row < tile.places.end; row += axis.strip()) {
        const std::span<std::uint8_t> rows = after.bytes_of({row, row + axis.strip()}, columns.begin, scores.strip);
        Pager::Lease lease(build_.pager());
        std::copy_n(lease.block(*stepped, stepped->grid().block_of({row, columns.begin})), rows.size(), rows.begin());
      }
      RowMarks marks(axis, tile, *king_moves, man_moves, columns, scores.strip);
      const CrossingHalf half{axis,    captures_->setting.crowned, tile, *king_moves, man_moves, masks, scores, marks,
                              by_steps};
      kernels.begin_crossing(half, {build_.pager(), *stepped, arrivals.get()}, {tile.places, columns.begin});
      marks.make_all_due();
      kernels.sweep(half, after, changed, {tile.places, columns.begin});
    }
  });
  decode(scores, &by_steps, visit);
}

void TableReader::decode(const CaptureScores& scores, const Grid* by_steps, const Visitor& visit) const {
  const BlockGrid grid(index_);
  const BlockShape shape = grid.shape();
  const IndexRange movers = scores.base.rows();
  const IndexRange waiters = scores.base.columns();
  const std::size_t down = movers.size() / shape.rows();
  parallel_for(down * (waiters.size() / shape.columns()), [&](std::size_t task) {
    const TableCell corner{movers.begin + task % down * shape.rows(), waiters.begin + task / down * shape.columns()};
    const StripPart block{{corner.row, corner.row + shape.rows()}, corner.column};
    const std::uint64_t number = grid.block_of(corner);
    const EncodedBlock encoded = file_ ? file_->read(number) : journal_->read_block(material_, number);
    const StoredCells stored = scores.open_cells(block);
    const BlockValues values =
        file_ ? file_->decode(encoded, number, stored) : decode_block(encoded, solved_.scoring().metric, shape, stored);
    const bool by_one_ply = form_ == Form::losses || (encoded.bytes.empty() && encoded.uniform == left_out);
    solved_.kernels().decode(values, by_one_ply ? by_steps : nullptr, scores, block);
    visit(scores, block);
  });
}

}  // namespace crownhead
