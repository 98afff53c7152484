#include "generator/solver/solved_tables.hpp"

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/footprints.hpp"
#include "generator/solver/parts.hpp"
#include "generator/solver/table_reader.hpp"

namespace crownhead {
namespace {

/// Rows this long keep their capture map in the second-level cache, and still dwarf the cost of starting a jump.
constexpr std::uint64_t capture_row_length = 16384;
constexpr std::uint64_t cells_per_capture_task = 1 << 21;
/// Flying kings share their work along lines, and it takes many rows to have a second one on every square.
constexpr std::uint64_t cells_with_flying_kings = 1 << 23;

}  // namespace

class SolvedTables::Source final : public SheetSource {
 public:
  Source(SolvedTables& solved, const SheetName& name, std::shared_ptr<const Journal> journal)
      : solved_(solved),
        table_(name.table),
        reader_(solved.build_, solved, name.table.material, std::move(journal)),
        stored_only_(reader_.stores(name.known)) {}

  [[nodiscard]] std::pair<IndexRange, IndexRange> part_with(TableCell cell) const override {
    return reader_.part_with(cell, stored_only_);
  }

  void make(IndexRange movers, IndexRange waiters, PagedSheet& /*sheet*/, const SheetKeeper& keeper) const override {
    std::unique_lock turn(solved_.long_readings_[table_.material.piece_count()], std::defer_lock);
    if (table_.metric != Metric::wdl && movers.size() * waiters.size() > cells_per_reading(table_.metric)) turn.lock();
    const TableReader::Visitor keep = [&](const CaptureScores& results, StripPart block) {
      keeper.keep_turned(solved_.build_, solved_.kernels(), solved_.scoring_.scale, {&results.base, 1},
                         {block.column, block.rows.begin});
    };
    stored_only_ ? reader_.read_stored(movers, waiters, keep) : reader_.read(movers, waiters, keep);
  }

 private:
  SolvedTables& solved_;
  TableId table_;
  TableReader reader_;
  bool stored_only_;
};

SolvedTables::SolvedTables(BuildContext& build, Scoring scoring, std::unique_ptr<Kernels> kernels)
    : build_(build),
      scoring_(scoring),
      kernels_(std::move(kernels)),
      shelf_(build, scoring.scale, [this](const SheetName& name, std::shared_ptr<const Journal> journal) {
        return std::make_unique<Source>(*this, name, std::move(journal));
      }) {}

std::shared_ptr<PagedSheet> SolvedTables::sheet(Material material, Known known) {
  return shelf_.use({{material, scoring_.metric}, false, known});
}

std::shared_ptr<PagedSheet> SolvedTables::arrivals_from(Material material, Known known) {
  if (material.mover.men == 0 || !build_.variant().has_kings()) return nullptr;
  return shelf_.use({{{material.waiter, material.mover.crowned()}, scoring_.metric}, true, known});
}

SheetKeeper SolvedTables::keeper(Material material) {
  const TableId table{material, scoring_.metric};
  const auto kept = [&](bool arrivals) { return build_.options().keep_sheets && build_.has_reader({table, arrivals}); };
  std::shared_ptr<PagedSheet> arrivals = kept(true) ? shelf_.find({table, true}) : nullptr;
  return {build_.variant(), build_.axis(material.waiter),
          material.waiter.men > 0 || kept(false) ? sheet(material) : nullptr, std::move(arrivals)};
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
      {kernels_->takes_splices() ? Workspace::Kind::spliced_capture_map : Workspace::Kind::capture_map, force},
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
  const auto table = [&](Material smaller) { return hold(find ? find(smaller) : sheet(smaller)); };
  CaptureSetting setting{&build_.pager(), hold(build_.axis(mover)), hold(build_.crowned_axis(mover)), waiter,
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
  const bool flying = captures.setting.movers->force().kings > 1 && build_.variant().flies(Piece::king);
  const std::uint64_t task_cells = flying ? cells_with_flying_kings : cells_per_capture_task;
  parallel_for(runs.size(), [&](std::size_t run) {
    const CaptureMap map(build_.variant(), *kernels_, victims, runs[run], captures.smaller);
    const Parts bands(rows, std::min<std::uint64_t>(task_cells / runs[run].size(), 4096), 1);
    parallel_for(bands.size(), [&](std::size_t band) {
      build_.check_stop();
      kernels_->play_captures(captures.setting, map, bands[band], result);
    });
  });
  return result;
}

}  // namespace crownhead
