#include "generator/solver/table_reader.hpp"

#include <map>

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/footprints.hpp"
#include "generator/solver/parts.hpp"

namespace crownhead {

TableReader::TableReader(BuildContext& build, SolvedTables& solved, Material material, const Journal* journal)
    : build_(build), solved_(solved), material_(material), journal_(journal), index_(build.index(material)) {
  const TableId id{material, solved.scoring().metric};
  if (journal == nullptr) file_.emplace(open_blocks(build, id));
  form_ = file_ ? file_->table().form() : build.form_of(id);
}

std::shared_ptr<const Sheet> TableReader::sheet(IndexRange movers, IndexRange waiters, bool stored_only) const {
  if (stored_only && form_ == Form::implied) file_->table().refuse("is left to its swapped table, and that one to it");
  std::shared_ptr<Sheet> sheet;
  std::once_flag made;
  // It is made at the last moment, since the sheets that one ply of steps reads are gone by then.
  const Visitor hand_over = [&](const CaptureScores& results, StripPart block) {
    std::call_once(made, [&] {
      sheet = std::make_shared<Sheet>(build_.workspace(), waiters, movers, chunk_bytes(solved_.scoring().scale));
    });
    solved_.kernels().hand_over(results.base, nullptr, results.strip, block, nullptr, *sheet, index_.rows().strip());
  };
  stored_only ? read_stored(movers, waiters, hand_over) : read(movers, waiters, hand_over);
  return sheet;
}

void TableReader::read(IndexRange movers, IndexRange waiters, const Visitor& visit) const {
  if (is_complete()) return read_stored(movers, waiters, visit);
  const std::vector<Panel> panels = solved_.panels(index_.rows(), material_.waiter);
  read_with_steps(panel_holding(panels, movers.begin), waiters, visit);
}

// A few thousand movers at a time keep the scratch space small.
void TableReader::read_stored(IndexRange movers, IndexRange waiters, const Visitor& visit) const {
  const std::unique_ptr<const SolvedTables::Captures> captures = solved_.captures(material_);
  const int height = index_.rows().strip();
  const Parts parts(movers, std::max<std::uint64_t>(2 * height, cells_per_reading / waiters.size()), height);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (parts[part].size() > 0) decode(solved_.capture_scores(*captures, parts[part], waiters), nullptr, visit);
  }
}

// What is left out rests on what the swapped table stores: a win on its losses, and a block on its mirror image.
void TableReader::read_with_steps(const Panel& movers, IndexRange waiters, const Visitor& visit) const {
  const Variant& variant = build_.variant();
  const Axis& axis = index_.rows();
  const std::shared_ptr<const Axis> crowned = build_.crowned_axis(material_.mover);
  const std::vector<Panel> panels = solved_.panels(axis, material_.waiter);
  const std::vector<Panel> crowned_panels = crowned ? solved_.panels(*crowned, material_.waiter) : std::vector<Panel>{};
  const auto panel_of = [&](bool crowning, ArmyIndex row) {
    return std::pair(crowning, &panel_holding(crowning ? crowned_panels : panels, row));
  };

  // Crownings first and whole, since reading those may come back here, when nothing large should be held.
  std::map<std::pair<bool, const Panel*>, std::shared_ptr<const Sheet>> targets{
      {panel_of(false, movers.places.begin), {}}};
  std::ignore = ManMoves(variant, axis, crowned.get(), movers,
                         [&](bool crowning, ArmyIndex row) { return targets[panel_of(crowning, row)].get(); });
  for (auto& [target, sheet] : targets) {
    if (target.first)
      sheet = solved_.arrivals({material_.waiter, material_.mover.crowned()}, target.second->places, waiters,
                               form_ == Form::losses);
  }

  const CaptureScores scores = solved_.capture_scores(*solved_.captures(material_), movers.places, waiters);
  const Grid by_steps(build_.workspace(), movers.places, waiters, chunk_bytes(solved_.scoring().scale));
  const std::shared_ptr<const KingMoves> king_moves = build_.king_moves(material_.mover.kings);
  const auto height = static_cast<ArmyIndex>(axis.strip());
  // One of the swapped table's panels at a time. The last is the movers' own, in which the kings move.
  for (auto& [target, sheet] : targets) {
    if (target.first) break;
    const bool own = target.second->places == movers.places;
    sheet = solved_.stored_sheet(material_.swapped(), target.second->places, waiters, journal_);
    const ManMoves man_moves(variant, axis, crowned.get(), movers, [&](bool crowning, ArmyIndex row) {
      return crowning && !own ? nullptr : targets.at(panel_of(crowning, row)).get();
    });
    parallel_for(waiters.size() / scores.strip, [&](std::size_t strip) {
      build_.check_stop();
      const IndexRange columns{waiters.begin + strip * scores.strip, waiters.begin + (strip + 1) * scores.strip};
      const ColumnMasks masks(variant, index_.columns(), columns);
      const Grid changed(build_.workspace(), movers.places, columns, sizeof(std::uint64_t));
      for (const Axis::Tile& tile : movers.tiles) {
        const CrossingHalf half{axis,  crowned.get(), tile,   *king_moves, man_moves,
                                masks, scores,        *sheet, by_steps,    changed};
        for (ArmyIndex row = tile.places.begin; row < tile.places.end; row += height) {
          std::array<Changes, Axis::wide_strip / 64> changes{};
          solved_.kernels().begin_crossing(half, {{row, row + height}, columns.begin});
          if (own) solved_.kernels().sweep(half, {{row, row + height}, columns.begin}, changes.data());
        }
      }
    });
    sheet.reset();
  }
  targets.clear();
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
