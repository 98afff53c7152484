#include "generator/solver/pair_solver.hpp"

#include <fmt/format.h>

#include "generator/solver/crossing_solver.hpp"
#include "generator/solver/footprints.hpp"
#include "generator/solver/solved_tables.hpp"
#include "generator/storage/table_mover.hpp"

namespace crownhead {
namespace {

/// The sheets that one side reads and writes, in one scale.
struct SideSheets {
  std::unique_ptr<const SolvedTables::Captures> captures;
  std::shared_ptr<PagedSheet> stepped;
  std::shared_ptr<PagedSheet> arrivals;
  SheetKeeper keeper;
  ExitCountdown countdown;

  SideSheets(BuildContext& build, SolvedTables& solved, const PairSide& side, const PairSide& opponent)
      : captures(solved.captures(side.material)),
        stepped(solved.sheet(opponent.material)),
        arrivals(solved.arrivals_from(side.material)),
        keeper(solved.keeper(opponent.material)),
        countdown(
            side, opponent, build.has_reader({{opponent.material, solved.scoring().metric}}) ? nullptr : stepped.get(),
            arrivals && build.readers({{{side.material.waiter, side.material.mover.crowned()}, solved.scoring().metric},
                                       true}) > 1
                ? nullptr
                : arrivals.get()) {}
};

/// Thrown when a distance does not fit the scale.
struct TooLong : std::exception {};

class PairSolver {
 public:
  PairSolver(BuildContext& build, const Job& job, std::shared_ptr<Journal> journal, PatchListener listener)
      : build_(build),
        pair_(job.pair),
        is_part_(job.part.has_value()),
        journal_(std::move(journal)),
        patches_(build, job, *journal_, std::move(listener)),
        sides_(patches_.sides()) {}
  PairSolver(const PairSolver&) = delete;
  PairSolver& operator=(const PairSolver&) = delete;
  ~PairSolver() {
    if (solved_ != nullptr) solved_->shelf().read_from(pair_.material, nullptr);
  }

  void solve() {
    try {
      solve_patches(pair_.metric == Metric::wdl ? Scale::outcomes : Scale::short_distances);
    } catch (const TooLong&) {
      solved_->shelf().read_from(pair_.material, nullptr);
      solved_->shelf().forget(pair_.material);
      solve_patches(Scale::long_distances);
    }
    if (is_part_) return;
    patches_.check_totals();
    for (const PairSide& side : sides_) {
      if (pair_.metric != Metric::wdl) check_against_wdl({side.material, pair_.metric}, journal_->tally(side.material));
    }
    was_moving_ = journal_->is_moving();
    if (!was_moving_ && journal_->size() <= build_.options().most_copied_bytes) return;
    journal_->begin_moving();
    for (const PairSide& side : sides_)
      movers_.emplace_back(*journal_, side.material, side.blocks.block_count(), path_of(side));
  }

  void write_files() {
    if (!is_part_) parallel_for(sides_.size(), [&](std::size_t side) { write_file(side); });
  }

 private:
  void solve_patches(Scale scale) {
    solved_ = &build_.solved(pair_.metric, scale);
    solved_->shelf().read_from(pair_.material, journal_);
    std::deque<SideSheets> sheets;
    sheets.emplace_back(build_, *solved_, sides_.front(), sides_.back());
    if (!patches_.symmetric()) sheets.emplace_back(build_, *solved_, sides_.back(), sides_.front());
    patches_.run(footprint(patches_.largest()), sheets.front().countdown, sheets.back().countdown,
                 [&](const Patch& patch) { solve_patch(patch, sheets.front(), sheets.back()); });
  }

  void solve_patch(const Patch& patch, const SideSheets& outer_sheets, const SideSheets& inner_sheets) {
    const Panel& outer = patch.outer;
    const Panel& inner = patch.inner;
    const Footprint size = footprint(patch);
    const bool large =
        is_large_crossing(static_cast<double>(largest_tile(outer.tiles) * largest_tile(inner.tiles)), pair_.metric);
    const double wanted = size.patch + size.crossing + static_cast<double>(least_paged_memory(pair_.metric));
    const bool streamed =
        build_.options().stream_crossings || (large && wanted > static_cast<double>(build_.pager().room()));
    const Workspace::Reservation reservation(build_.workspace(), patches_.man_move_bytes(patch));
    std::vector<PatchOutput> outputs{{sides_.front().material}, {sides_.back().material}};
    if (&outer == &inner) outputs.pop_back();
    std::array<std::unique_ptr<const PatchHalf>, 2> halves;
    parallel_for(outputs.size(), [&](std::size_t nth) {
      halves[nth] = nth == 0 ? begin_half(sides_.front(), outer_sheets, outer, inner.places, outputs[0], streamed)
                             : begin_half(sides_.back(), inner_sheets, inner, outer.places, outputs[1], streamed);
    });

    double reported = 0;
    const std::function<void(double)> listener = [&](double share) {
      if (outer.tiles.size() * inner.tiles.size() > 1 || build_.options().stream_crossings) return;
      patches_.report(patch, share - std::exchange(reported, share));
    };
    patches_.run_crossings(*halves[0], *halves[outputs.size() - 1], !streamed, [&](const auto&... parts) {
      streamed ? stream_crossing(build_, {parts...}, listener) : solve_crossing(build_, {parts...});
    });
    if (!std::ranges::all_of(outputs, [&](const PatchOutput& output) { return fits_scale(output.tally); })) {
      if (solved_->scoring().scale == Scale::long_distances) {
        throw LimitExceeded(fmt::format("{} has distances beyond the limit of {} steps", file_name(pair_),
                                        solved_->scoring().step_limit));
      }
      if (reported > 0) patches_.report(patch, -reported);
      throw TooLong();
    }
    journal_->finish_patch(patch.number, outputs);
    patches_.report(patch, 1 - reported);
    if (build_.options().keep_sheets) return;
    outer_sheets.keeper.release(outer.places, inner.places);
    inner_sheets.keeper.release(inner.places, outer.places);
  }

  [[nodiscard]] std::unique_ptr<const PatchHalf> begin_half(const PairSide& side, const SideSheets& sheets,
                                                            const Panel& panel, IndexRange columns, PatchOutput& output,
                                                            bool streamed) const {
    return std::unique_ptr<const PatchHalf>(new PatchHalf{
        *solved_,
        *sheets.captures,
        *side.axis,
        panel,
        *side.king_moves,
        ManMoves(build_.variant(), *side.axis, side.crowned.get(), panel),
        {build_.pager(), *sheets.stepped, sheets.arrivals.get()},
        sheets.keeper,
        side.blocks,
        side.form,
        side.notes.get(),
        *journal_,
        output,
        streamed ? std::nullopt : std::optional(solved_->capture_scores(*sheets.captures, panel.places, columns))});
  }

  [[nodiscard]] bool fits_scale(const Tally& tally) const {
    return std::ranges::all_of(std::array{Outcome::win, Outcome::loss}, [&](Outcome outcome) {
      const std::optional<Tally::Longest>& longest = tally.longest(outcome);
      return !longest || longest->code.steps() < solved_->scoring().step_limit;
    });
  }

  [[nodiscard]] Footprint footprint(const Patch& patch) const {
    const Panel& one = patch.outer;
    const Panel& other = patch.inner;
    const Scale scale = solved_->scoring().scale;
    const auto rows = static_cast<double>(largest_tile(one.tiles));
    const auto columns = static_cast<double>(largest_tile(other.tiles));
    const double halves = patches_.symmetric() && sides_.front().axis->tiles().size() == 1 ? 0.5 : 1;
    const double cells = static_cast<double>(one.places.size()) * static_cast<double>(other.places.size());
    return {halves * 2 * capture_score_bytes(scale, cells),
            halves * (crossing_bytes(build_.variant(), scale, rows, columns) +
                      crossing_bytes(build_.variant(), scale, columns, rows))};
  }

  [[nodiscard]] std::filesystem::path path_of(const PairSide& side) const {
    return table_path(build_.folder(), build_.variant(), {side.material, pair_.metric});
  }

  void write_file(std::size_t nth) {
    const PairSide& side = sides_[nth];
    const Variant& variant = build_.variant();
    const TableId id{side.material, pair_.metric};
    if (was_moving_ && is_finished(build_.folder(), variant, id)) return;
    if (!movers_.empty()) {
      return movers_[nth].write(variant, id, side.form, build_.options().most_copied_bytes / 4, [&] {
        patches_.report_again();
        build_.check_stop();
      });
    }
    const Tally& tally = journal_->tally(side.material);
    write_table_file(path_of(side), variant, id,
                     {side.form, tally, side.blocks.block_count(),
                      [&](std::uint64_t block) { return journal_->read_block(side.material, block); }});
  }

  /// The two were solved apart and counted in different ways, so this costs nothing and would catch a lot.
  void check_against_wdl(TableId id, const Tally& tally) const {
    const std::optional<TableFile> wdl = find_table_file(build_.folder(), build_.variant(), {id.material, Metric::wdl});
    if (!wdl) return;
    for (const Outcome outcome : {Outcome::win, Outcome::draw, Outcome::loss}) {
      if (wdl->tally().count(outcome) != tally.count(outcome)) {
        journal_->remove();
        wdl->refuse(fmt::format("disagrees with the new {}, which points to faulty memory or a bug", file_name(id)));
      }
    }
  }

  BuildContext& build_;
  TableId pair_;
  bool is_part_;
  std::shared_ptr<Journal> journal_;
  Patches patches_;
  const std::deque<PairSide>& sides_;
  SolvedTables* solved_ = nullptr;
  std::vector<TableMover> movers_;  ///< none if the journal is small enough to be copied
  bool was_moving_ = false;         ///< when an earlier run ended
};

}  // namespace

std::function<void()> solve_pair(BuildContext& build, const Job& job, std::shared_ptr<Journal> journal,
                                 PatchListener listener) {
  const auto solver = std::make_shared<PairSolver>(build, job, std::move(journal), std::move(listener));
  solver->solve();
  return [solver] { solver->write_files(); };
}

}  // namespace crownhead
