#include "generator/solver/solved_tables.hpp"

#include <fmt/format.h>

#include "crownhead/platform/parallel.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "generator/solver/arrival_rows.hpp"
#include "generator/solver/footprints.hpp"
#include "indexing/block_grid.hpp"

namespace crownhead {
namespace {

/// A range cut into nearly equal parts of at most `most` places, on multiples of `unit`.
class Parts {
 public:
  Parts(IndexRange range, std::uint64_t most, std::uint64_t unit)
      : range_(range), unit_(unit), count_((range.size() + most - 1) / most) {}

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] IndexRange operator[](std::size_t part) const { return {start(part), start(part + 1)}; }

 private:
  [[nodiscard]] ArmyIndex start(std::size_t part) const {
    return range_.begin + range_.size() / unit_ * part / count_ * unit_;
  }

  IndexRange range_;
  std::uint64_t unit_;
  std::size_t count_;
};

/// Rows this long keep their capture map in the second-level cache, and still dwarf the cost of starting a jump.
constexpr std::uint64_t capture_row_length = 16384;
constexpr std::uint64_t cells_per_capture_task = 1 << 20;
constexpr std::uint64_t cells_per_copy = 1 << 22;

}  // namespace

SolvedTables::SolvedTables(BuildContext& build, Scoring scoring)
    : build_(build), scoring_(scoring), kernels_(build.kernels(scoring)) {}

Workspace::Key SolvedTables::key(Workspace::Kind kind, Material material, ArmyIndex row, ArmyIndex column) const {
  return {kind, {material, scoring_.metric}, chunk_bytes(scoring_.scale), row, column};
}

std::vector<Panel> SolvedTables::panels(const Axis& own, Force opponent) const {
  return cut_into_panels(own, build_.panel_size(opponent, scoring_.metric));
}

std::shared_ptr<const Sheet> SolvedTables::sheet(Material material, IndexRange rows, IndexRange columns,
                                                 const Journal* journal) {
  return build_.workspace().get<Sheet>(key(Workspace::Kind::sheet, material, rows.begin, columns.begin),
                                       [&] { return read_sheet(material, rows, columns, journal); });
}

std::shared_ptr<const Sheet> SolvedTables::arrivals(Material material, IndexRange rows, IndexRange columns) {
  return build_.workspace().get<Sheet>(key(Workspace::Kind::arrivals, material, rows.begin, columns.begin), [&] {
    const std::shared_ptr<const Sheet> whole = sheet(material, rows, columns);
    release_sheet(material, rows, columns);
    return cut_to_arrivals(material, *whole);
  });
}

void SolvedTables::keep(Material material, const std::shared_ptr<const Sheet>& sheet) {
  if (!build_.options().keep_sheets) return;
  const auto place = [&](Workspace::Kind kind) {
    return key(kind, material, sheet->rows().begin, sheet->columns().begin);
  };
  std::ignore = build_.workspace().get<Sheet>(place(Workspace::Kind::sheet), [&] { return sheet; });
  if (!build_.has_reader(Workspace::Kind::arrivals, {material, scoring_.metric})) return;
  std::ignore = build_.workspace().get<Sheet>(place(Workspace::Kind::arrivals),
                                              [&] { return cut_to_arrivals(material, *sheet); });
}

void SolvedTables::release_sheet(Material material, IndexRange rows, IndexRange columns) {
  const Workspace::Key place = key(Workspace::Kind::sheet, material, rows.begin, columns.begin);
  if (build_.has_reader(Workspace::Kind::whole_table, place.table)) return build_.workspace().demote(place);
  build_.workspace().forget(place);
}

void SolvedTables::release_arrivals(Material material, IndexRange rows, IndexRange columns) {
  build_.workspace().forget(key(Workspace::Kind::arrivals, material, rows.begin, columns.begin));
}

std::shared_ptr<const Sheet> SolvedTables::cut_to_arrivals(Material material, const Sheet& sheet) {
  const std::shared_ptr<const Axis> axis = build_.axis(material.waiter);
  const int strip = build_.axis(material.mover)->strip();
  const ArrivalRows arrivals(build_.variant(), *axis);
  const std::span<const Axis::Slice> slices = axis->slices_in(sheet.rows());
  const IndexRange rows{arrivals.begin_of(slices.front()), arrivals.begin_of(slices.back()) + arrivals.height()};
  auto cut = std::make_shared<Sheet>(build_.workspace(), rows, sheet.columns(), chunk_bytes(scoring_.scale));
  const Parts runs({0, slices.size()}, 1 + cells_per_copy / (arrivals.height() * sheet.columns().size()), 1);
  parallel_for(runs.size(), [&](std::size_t run) {
    for (const Axis::Slice& slice : slices.subspan(runs[run].begin, runs[run].size())) {
      cut->copy_rows(sheet, {slice.begin + arrivals.first_rank(), slice.begin + axis->slice_size()},
                     arrivals.begin_of(slice), strip);
    }
  });
  return cut;
}

std::shared_ptr<const Sheet> SolvedTables::read_sheet(Material material, IndexRange rows, IndexRange columns,
                                                      const Journal* journal) {
  const Variant& variant = build_.variant();
  const TableId id{material, scoring_.metric};
  const TableIndex index(variant, build_.axis(material.mover), build_.axis(material.waiter));
  const BlockGrid grid(index);
  std::optional<File> file;
  std::shared_ptr<const TableFile> table;
  if (journal == nullptr) {
    file = File::open_to_read(table_path(build_.folder(), variant, id));
    if (!file) throw MissingTable(build_.folder(), variant, id);
    table = build_.workspace().get<TableFile>({Workspace::Kind::directory, id},
                                              [&] { return std::make_shared<TableFile>(*file, variant, id); });
    if (table->block_count() != grid.block_count()) table->refuse("has the wrong number of blocks");
    if (table->form() != Form::standard) table->refuse("was made compact during the build; run it again, or else");
  }

  const std::unique_ptr<const Captures> plays = captures(material);
  auto sheet = std::make_shared<Sheet>(build_.workspace(), rows, columns, chunk_bytes(scoring_.scale));
  // The sheet's columns are the movers. A few thousand at a time keep the scratch space small.
  const int height = index.rows().strip();
  const int width = index.columns().strip();
  const Parts movers(columns, std::max<std::uint64_t>(2 * height, cells_per_reading / rows.size()), height);
  for (std::size_t part = 0; part < movers.size(); ++part) {
    if (movers[part].size() == 0) continue;
    const CaptureScores played = capture_scores(*plays, movers[part], rows);
    const std::size_t down = movers[part].size() / height;
    parallel_for(down * (rows.size() / width), [&](std::size_t task) {
      const TableCell corner{movers[part].begin + task % down * height, rows.begin + task / down * width};
      const StripPart block{{corner.row, corner.row + height}, corner.column};
      const std::uint64_t number = grid.block_of(corner);
      try {
        kernels_->decode(table ? table->read_block(*file, number) : journal->read_block(material, number), played,
                         block);
      } catch (const MalformedBytes&) {
        if (table) table->refuse(fmt::format("has a malformed block {}", number));
        throw;
      }
      kernels_->hand_over(played.base, nullptr, width, block, nullptr, *sheet, height);
    });
  }
  return sheet;
}

std::shared_ptr<const WholeTable> SolvedTables::whole_table(Material material) {
  return build_.workspace().get<WholeTable>(key(Workspace::Kind::whole_table, material), [&] {
    const std::shared_ptr<const Axis> rows = build_.axis(material.waiter);
    const std::shared_ptr<const Axis> columns = build_.axis(material.mover);
    auto whole =
        std::make_shared<WholeTable>(build_.workspace(), rows->size(), columns->size(), chunk_bytes(scoring_.scale));
    const std::vector<Panel> column_panels = panels(*columns, material.waiter);
    for (const Panel& row_panel : panels(*rows, material.mover)) {
      for (const Panel& column_panel : column_panels) {
        const std::shared_ptr<const Sheet> part = sheet(material, row_panel.places, column_panel.places);
        const Parts bands(row_panel.places, std::max<std::uint64_t>(64, cells_per_copy / column_panel.places.size()),
                          1);
        parallel_for(bands.size(),
                     [&](std::size_t band) { kernels_->copy_rows(*part, columns->strip(), bands[band], *whole); });
        build_.workspace().forget(key(Workspace::Kind::sheet, material, part->rows().begin, part->columns().begin));
      }
    }
    return whole;
  });
}

std::array<CaptureMap::Smaller, 2> SolvedTables::smaller_than(Force force,
                                                              std::vector<std::shared_ptr<const void>>& held) {
  std::array<CaptureMap::Smaller, 2> smaller;
  for (const Piece victim : {Piece::man, Piece::king}) {
    if (force.size() == 1 || force.count(victim) == 0) continue;
    const std::shared_ptr<const Axis> axis = build_.axis(force.without(victim));
    const std::shared_ptr<const CaptureMap> map = whole_map(force.without(victim));
    held.insert(held.end(), {axis, map});
    smaller[static_cast<int>(victim)] = {axis.get(), map.get()};
  }
  return smaller;
}

std::shared_ptr<const CaptureMap> SolvedTables::whole_map(Force force) {
  const auto columns = static_cast<double>(Axis::unpadded_size(build_.variant(), force));
  return build_.workspace().get<CaptureMap>(
      {Workspace::Kind::capture_map, {{force, {}}}},
      [&] {
        std::vector<std::shared_ptr<const void>> held;
        const std::shared_ptr<const Axis> axis = build_.axis(force);
        return std::make_shared<CaptureMap>(build_.variant(), *kernels_, *axis, IndexRange{0, axis->size()},
                                            smaller_than(force, held));
      },
      static_cast<std::size_t>(capture_map_bytes(build_.variant(), force, columns)));
}

std::unique_ptr<const SolvedTables::Captures> SolvedTables::captures(Material material) {
  const auto [mover, waiter] = material;
  std::vector<std::shared_ptr<const void>> held;
  const auto hold = [&](const auto& thing) {
    held.push_back(thing);
    return thing.get();
  };
  CaptureSetting setting{hold(build_.axis(mover)), hold(build_.crowned_axis(mover)), waiter,
                         CaptureRanks(build_.variant(), material)};
  setting.last_piece = {build_.last_piece_targets(Piece::man), build_.last_piece_targets(Piece::king)};
  for (int kings = 0; kings <= waiter.kings; ++kings) {
    for (int men = 0; men <= waiter.men; ++men) {
      const Force left{kings, men};
      if (left == waiter || left.size() == 0) continue;
      setting.rest[kings][men] = {hold(whole_map(left)),
                                  {hold(whole_table({left, mover})),
                                   setting.crowned == nullptr ? nullptr : hold(whole_table({left, mover.crowned()}))}};
    }
  }
  const std::array<CaptureMap::Smaller, 2> smaller = smaller_than(waiter, held);
  return std::make_unique<Captures>(Captures{setting, build_.axis(waiter), smaller, std::move(held)});
}

CaptureScores SolvedTables::capture_scores(const Captures& captures, IndexRange rows, IndexRange columns) {
  const Axis& victims = *captures.victims;
  CaptureScores result(build_.workspace(), rows, columns, victims.strip(), scoring_.scale);
  const Parts runs(columns, capture_row_length, victims.strip());
  parallel_for(runs.size(), [&](std::size_t run) {
    const CaptureMap map(build_.variant(), *kernels_, victims, runs[run], captures.smaller);
    const Parts bands(rows, std::min<std::uint64_t>(cells_per_capture_task / runs[run].size(), 2048), 1);
    parallel_for(bands.size(), [&](std::size_t band) {
      build_.check_stop();
      kernels_->play_captures(captures.setting, map, bands[band], result);
    });
  });
  return result;
}

}  // namespace crownhead
