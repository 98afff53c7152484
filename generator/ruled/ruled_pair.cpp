#include "generator/ruled/ruled_pair.hpp"

#include <thread>

#include "generator/ruled/ruled_crossing.hpp"
#include "generator/ruled/ruled_footprints.hpp"
#include "generator/storage/conversion.hpp"

namespace crownhead {
namespace {

std::shared_ptr<const RunMoves> run_moves_of(BuildContext& build, const PairSide& side) {
  const int kings = side.material.mover.kings;
  return build.workspace().get<RunMoves>({Workspace::Kind::run_moves, {.kings = kings}}, [&] {
    return std::make_shared<RunMoves>(build.variant(), *side.king_moves, kings, side.axis->slice_size());
  });
}

}  // namespace

TableInProgress::TableInProgress(RuledTables& tables, const PairSide& own, const PairSide& opponent, bool wants_needs)
    : build(tables.build()),
      kernels(build.solved().kernels()),
      side(own),
      material(own.material),
      limits(limits_of(tables.rules(), material)),
      planes(tables.rules(), material),
      index(build.index(material)),
      with_needs(wants_needs),
      run_moves(planes.mover.limit() > 0 ? run_moves_of(build, own) : nullptr),
      plain(open_blocks(build, {material})),
      captures(tables, material, true),
      stepped(tables.in_progress(opponent.material)),
      arrivals(own.crowned ? std::optional(tables.finished({material.waiter, material.mover.crowned()}, true))
                           : std::nullopt),
      keepers(tables.keepers(opponent.material)),
      countdown(
          own, opponent,
          build.has_reader({.table = {opponent.material}, .entries = Entries::all}) ? nullptr : stepped.sheet.get(),
          arrivals ? arrivals->sheet.get() : nullptr) {
  if (own.notes && !limits.is_ending() && !with_needs) reach.emplace(tables, own, opponent);
}

namespace {

class RuledPairSolver {
 public:
  RuledPairSolver(RuledTables& tables, const Job& job, std::shared_ptr<Journal> journal, PatchListener listener)
      : tables_(tables),
        build_(tables.build()),
        job_(job),
        journal_(std::move(journal)),
        patches_(build_, job, *journal_, std::move(listener), fingerprint_of(tables.rules())) {
    tables.shelf().read_from(job.pair.material, journal_);
  }
  RuledPairSolver(const RuledPairSolver&) = delete;
  RuledPairSolver& operator=(const RuledPairSolver&) = delete;
  ~RuledPairSolver() { tables_.shelf().read_from(job_.pair.material, nullptr); }

  void solve() {
    const PairSide& outer = patches_.sides().front();
    const PairSide& inner = patches_.sides().back();
    std::deque<TableInProgress> sides;
    sides.emplace_back(tables_, outer, inner, job_.with_needs);
    if (!patches_.symmetric()) sides.emplace_back(tables_, inner, outer, job_.with_needs);
    patches_.run(footprint(patches_.largest()), sides.front().countdown, sides.back().countdown,
                 [&](const Patch& patch) { solve_patch(patch, sides.front(), sides.back()); });
    if (!job_.part) patches_.check_totals();
  }

  void write_files() const {
    if (job_.part) return;
    // A job that writes the needs too has a journal of another name, which does not keep this one out.
    const File lock = File::open_to_write(variant_folder(build_.folder(), build_.variant(), tables_.rules()) / "lock");
    while (!lock.try_lock()) {
      build_.check_stop();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    for (const Metric metric : {Metric::dtc, Metric::wdl}) {
      for (const PairSide& side : patches_.sides()) {
        if (std::ranges::count(job_.writes, TableId{side.material, metric}) > 0) write_file(side, metric);
      }
    }
  }

 private:
  [[nodiscard]] Footprint footprint(const Patch& patch) const {
    const RuledFootprints bytes(tables_.rules(), job_.pair.material, job_.with_needs);
    return {bytes.patch(static_cast<double>(patch.outer.places.size() * patch.inner.places.size())),
            bytes.crossing(build_.variant(), static_cast<double>(largest_tile(patch.outer.tiles)),
                           static_cast<double>(largest_tile(patch.inner.tiles)))};
  }

  void solve_patch(const Patch& patch, const TableInProgress& outer, const TableInProgress& inner) {
    const Workspace::Reservation reservation(build_.workspace(), patches_.man_move_bytes(patch));
    std::vector<PatchOutput> outputs{{outer.material}, {inner.material}};
    if (&patch.outer == &patch.inner) outputs.pop_back();
    const bool plays_all = must_solve_most(patch, outer, inner);
    std::array<std::unique_ptr<const RuledHalf>, 2> halves;
    parallel_for(outputs.size(), [&](std::size_t nth) {
      const TableInProgress& table = nth == 0 ? outer : inner;
      const Panel& panel = nth == 0 ? patch.outer : patch.inner;
      const IndexRange columns = (nth == 0 ? patch.inner : patch.outer).places;
      halves[nth] = std::unique_ptr<const RuledHalf>(new RuledHalf{
          table, *table.side.axis, panel, ManMoves(build_.variant(), *table.side.axis, table.side.crowned.get(), panel),
          *journal_, outputs[nth],
          plays_all ? std::optional(table.captures.play(panel.places, columns)) : std::nullopt});
    });
    patches_.run_crossings(*halves[0], *halves[outputs.size() - 1], true, solve_or_pass_over);
    journal_->finish_patch(patch.number, outputs);
    patches_.report(patch, 1);
    if (build_.options().keep_sheets) return;
    outer.keepers.front().release(patch.outer.places, patch.inner.places);
    inner.keepers.front().release(patch.inner.places, patch.outer.places);
  }

  /// Whether the crossing has the plain values, provided that its men's steps lead to none but those.
  static bool may_be_plain(const TableInProgress& one, const Axis::Tile& a, const TableInProgress& other,
                           const Axis::Tile& b) {
    if (!one.reach) return false;
    const int turns = one.side.notes->at({a.places.begin, b.places.begin}).turns;
    return turns > 0 && (turns < one.limits.quiet || one.limits.quiet == no_count) && !one.reach->by_capture(a, b) &&
           !other.reach->by_capture(b, a);
  }

  /// Then the captures are played for the whole patch, which is quicker than for each crossing.
  static bool must_solve_most(const Patch& patch, const TableInProgress& outer, const TableInProgress& inner) {
    std::size_t plain = 0;
    for (const Axis::Tile& a : patch.outer.tiles) {
      for (const Axis::Tile& b : patch.inner.tiles) plain += may_be_plain(outer, a, inner, b) ? 1 : 0;
    }
    return 2 * plain < patch.outer.tiles.size() * patch.inner.tiles.size();
  }

  static void solve_or_pass_over(const RuledHalf& first, const Axis::Tile& a, const RuledHalf& second,
                                 const Axis::Tile& b) {
    const bool mirrors_itself = &first == &second && &a == &b;
    if (may_be_plain(first.table, a, second.table, b) && !first.table.reach->by_step(first.man_moves, a, b) &&
        !second.table.reach->by_step(second.man_moves, b, a)) {
      pass_over(first, a.places, b.places);
      if (!mirrors_itself) pass_over(second, b.places, a.places);
      return;
    }
    CrossingSides crossing{
        {RuledSide(first, a, b.places), RuledSide(second, b, a.places)},
        {CrossingOutput(crossing.sides[0], true), CrossingOutput(crossing.sides[1], !mirrors_itself)}};
    first.table.limits.is_ending() ? solve_ending_crossing(crossing) : solve_quiet_crossing(crossing);
  }

  static void pass_over(const RuledHalf& half, IndexRange rows, IndexRange columns) {
    PatchOutput output;
    half.table.side.notes->for_each(rows, columns, [&](std::uint64_t number, BlockNotes::Note& note) {
      note.is_plain = true;
      output.tally.add(Code::of(Outcome::win), note.wins);
      output.tally.add(Code::of(Outcome::draw), note.draws);
      output.tally.add(Code::of(Outcome::loss), note.losses);
      const RuledBlock block{{0, half.table.limits.quiet == no_count ? 0 : note.turns}};
      output.blocks.emplace_back(number, half.journal.store(block.encoded()));
    });
    half.hand_in(output);
  }

  void write_file(const PairSide& side, Metric metric) const {
    const TableId table{side.material, metric};
    const auto block_at = [&](std::uint64_t number) {
      return RuledBlock::of(journal_->read_block(side.material, number));
    };
    RuledHeader header = RuledHeader::of(build_.variant(), tables_.rules(), table);
    const Tally& tally = journal_->tally(side.material);
    header.wins = tally.count(Outcome::win);
    header.draws = tally.count(Outcome::draw);
    header.losses = tally.count(Outcome::loss);
    for (std::uint64_t number = 0; number < side.blocks.block_count(); ++number) {
      const Need most = block_at(number).most;
      header.most_ending = std::max(header.most_ending, static_cast<std::uint8_t>(most.ending));
      header.most_quiet = std::max(header.most_quiet, static_cast<std::uint8_t>(most.quiet));
    }
    write_ruled_file(table_path(build_.folder(), build_.variant(), table, tables_.rules()), header,
                     [&](const FrameVisitor& visit) {
                       for (std::uint64_t number = 0; number < side.blocks.block_count(); ++number) {
                         const RuledBlock block = block_at(number);
                         for (const RuledBlock::Plane& plane : block.planes) {
                           if (plane.metric == metric) visit({number, plane.number}, plane.frame);
                         }
                       }
                     });
  }

  RuledTables& tables_;
  BuildContext& build_;
  const Job& job_;
  std::shared_ptr<Journal> journal_;
  Patches patches_;
};

}  // namespace

std::function<void()> solve_ruled_pair(RuledTables& tables, const Job& job, std::shared_ptr<Journal> journal,
                                       PatchListener listener) {
  const auto solver = std::make_shared<RuledPairSolver>(tables, job, std::move(journal), std::move(listener));
  solver->solve();
  return [solver] { solver->write_files(); };
}

}  // namespace crownhead
