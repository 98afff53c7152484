#include "generator/solver/solved_tables.hpp"

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/arrival_rows.hpp"
#include "generator/solver/footprints.hpp"
#include "generator/solver/parts.hpp"
#include "generator/solver/table_reader.hpp"

namespace crownhead {
namespace {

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
  return build_.workspace().get<Sheet>(key(Workspace::Kind::sheet, material, rows.begin, columns.begin), [&] {
    return TableReader(build_, *this, material, journal).sheet(columns, rows, false);
  });
}

std::shared_ptr<const Sheet> SolvedTables::stored_sheet(Material material, IndexRange rows, IndexRange columns,
                                                        const Journal* journal) {
  return build_.workspace().get<Sheet>(key(Workspace::Kind::stored_sheet, material, rows.begin, columns.begin), [&] {
    return TableReader(build_, *this, material, journal).sheet(columns, rows, true);
  });
}

std::shared_ptr<const Sheet> SolvedTables::arrivals(Material material, IndexRange rows, IndexRange columns,
                                                    bool stored_only) {
  if (stored_only) {
    return build_.workspace().get<Sheet>(
        key(Workspace::Kind::stored_arrivals, material, rows.begin, columns.begin),
        [&] { return cut_to_arrivals(material, *stored_sheet(material, rows, columns, nullptr)); });
  }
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

std::unique_ptr<const SolvedTables::Captures> SolvedTables::captures(Material material, const TableFinder& find) {
  const auto [mover, waiter] = material;
  std::vector<std::shared_ptr<const void>> held;
  const auto hold = [&](const auto& thing) {
    held.push_back(thing);
    return thing.get();
  };
  const auto table = [&](Material smaller) { return hold(find ? find(smaller) : whole_table(smaller)); };
  CaptureSetting setting{hold(build_.axis(mover)), hold(build_.crowned_axis(mover)), waiter,
                         CaptureRanks(build_.variant(), material)};
  setting.last_piece = {build_.last_piece_targets(Piece::man), build_.last_piece_targets(Piece::king)};
  for (int kings = 0; kings <= waiter.kings; ++kings) {
    for (int men = 0; men <= waiter.men; ++men) {
      const Force left{kings, men};
      if (left == waiter || left.size() == 0) continue;
      setting.rest[kings][men] = {
          hold(whole_map(left)),
          {table({left, mover}), setting.crowned == nullptr ? nullptr : table({left, mover.crowned()})}};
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
