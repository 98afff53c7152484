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

/// Makes the missing blocks of one sheet.
class SolvedTables::Source {
 public:
  Source(SolvedTables& solved, const SheetName& name) : solved_(solved), name_(name) {}

  void make(PagedSheet& sheet, TableCell cell) {
    BuildContext& build = solved_.build_;
    const std::shared_ptr<const TableReader> reader = open_reader();
    const bool stored_only = reader->stores(name_.known);
    const auto [movers, waiters] = reader->part_with({cell.column, cell.row}, stored_only);
    const std::scoped_lock lock(making_[(movers.begin / 64 * 31 + waiters.begin / 64) % making_.size()]);
    if (sheet.has(cell)) return;
    std::unique_lock turn(solved_.long_readings_[name_.table.material.piece_count()], std::defer_lock);
    if (name_.table.metric != Metric::wdl && movers.size() * waiters.size() > cells_per_reading(name_.table.metric))
      turn.lock();
    const std::shared_ptr<PagedSheet> held = sheet.shared_from_this();
    const SheetKeeper keeper(build.variant(), build.axis(name_.table.material.waiter), name_.arrivals ? nullptr : held,
                             name_.arrivals ? held : nullptr);
    const TableReader::Visitor keep = [&](const CaptureScores& results, StripPart block) {
      keeper.keep_turned(build, solved_.kernels(), solved_.scoring_.scale, results.base,
                         {block.column, block.rows.begin});
    };
    stored_only ? reader->read_stored(movers, waiters, keep) : reader->read(movers, waiters, keep);
  }

  void close_reader() {
    const std::scoped_lock lock(mutex_);
    reader_.reset();
  }

 private:
  std::shared_ptr<const TableReader> open_reader() {
    const std::scoped_lock lock(mutex_);
    const Material material = name_.table.material;
    if (!reader_)
      reader_ = std::make_shared<TableReader>(solved_.build_, solved_, material, solved_.journal_of(material));
    return reader_;
  }

  SolvedTables& solved_;
  SheetName name_;
  std::mutex mutex_;
  std::shared_ptr<const TableReader> reader_;
  std::array<std::mutex, 61> making_;
};

SolvedTables::SolvedTables(BuildContext& build, Scoring scoring, std::unique_ptr<Kernels> kernels)
    : build_(build), scoring_(scoring), kernels_(std::move(kernels)) {}

std::shared_ptr<PagedSheet> SolvedTables::find(const SheetName& name, const Lock& /*held*/) {
  if (const auto entry = sheets_.find(name); entry != sheets_.end()) return entry->second.sheet;
  const TableIndex index = build_.index(name.table.material.swapped());
  const BlockGrid grid(index);
  const std::size_t rows =
      name.arrivals ? ArrivalRows(build_.variant(), index.rows()).most_in_block() : grid.shape().rows();
  const auto source = std::make_shared<Source>(*this, name);
  // Whole cache lines, so that every block begins on one.
  const std::size_t bytes = (rows * grid.shape().words_across() * chunk_bytes(scoring_.scale) + 63) / 64 * 64;
  auto sheet = std::make_shared<PagedSheet>(build_.pager(), grid, bytes,
                                            [source](PagedSheet& own, TableCell cell) { source->make(own, cell); });
  sheets_[name] = {sheet, source};
  return sheet;
}

std::shared_ptr<PagedSheet> SolvedTables::use(const SheetName& name) {
  // Under one lock, or drop_unread() could take the sheet away before it is in use.
  const Lock lock(mutex_);
  const std::shared_ptr<PagedSheet> sheet = find(name, lock);
  return {std::make_shared<PagedSheet::Use>(sheet), sheet.get()};
}

std::shared_ptr<PagedSheet> SolvedTables::sheet(Material material, Known known) {
  return use({{material, scoring_.metric}, false, known});
}

std::shared_ptr<PagedSheet> SolvedTables::arrivals_from(Material material, Known known) {
  if (material.mover.men == 0 || !build_.variant().has_kings()) return nullptr;
  return use({{{material.waiter, material.mover.crowned()}, scoring_.metric}, true, known});
}

SheetKeeper SolvedTables::keeper(Material material) {
  const TableId table{material, scoring_.metric};
  const auto kept = [&](bool arrivals) { return build_.options().keep_sheets && build_.has_reader({table, arrivals}); };
  std::shared_ptr<PagedSheet> arrivals = kept(true) ? find({table, true}, Lock(mutex_)) : nullptr;
  return {build_.variant(), build_.axis(material.waiter),
          material.waiter.men > 0 || kept(false) ? sheet(material) : nullptr, std::move(arrivals)};
}

void SolvedTables::read_from(Material pair, std::shared_ptr<const Journal> journal) {
  std::vector<std::shared_ptr<Source>> sources;
  {
    const std::scoped_lock lock(mutex_);
    journals_[pair] = journals_[pair.swapped()] = std::move(journal);
    for (const auto& [name, entry] : sheets_) {
      if (pair_of(name.table.material) == pair) sources.push_back(entry.source);
    }
  }
  for (const std::shared_ptr<Source>& source : sources) source->close_reader();
}

std::shared_ptr<const Journal> SolvedTables::journal_of(Material material) {
  const std::scoped_lock lock(mutex_);
  return journals_[material];
}

void SolvedTables::forget(Material pair) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(sheets_, [&](const auto& entry) { return pair_of(entry.first.table.material) == pair; });
}

void SolvedTables::drop_unread() {
  std::unique_lock lock(mutex_);
  const std::map<SheetName, Entry> all = sheets_;
  lock.unlock();
  // A reader uses the smaller tables for as long as it is open.
  for (const auto& [name, entry] : all) entry.source->close_reader();
  lock.lock();
  std::erase_if(sheets_,
                [&](const auto& entry) { return !entry.second.sheet->in_use() && !build_.has_reader(entry.first); });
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
  const auto table = [&](Material smaller) {
    if (!find) return hold(sheet(smaller));
    return hold(
        std::make_shared<PagedSheet>(build_.pager(), BlockGrid(build_.index(smaller.swapped())), *hold(find(smaller))));
  };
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
