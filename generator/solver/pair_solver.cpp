#include "generator/solver/pair_solver.hpp"

#include <fmt/format.h>

#include <cmath>
#include <deque>

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/crossing_solver.hpp"
#include "generator/solver/footprints.hpp"
#include "generator/solver/solved_tables.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

std::size_t man_move_bytes(const Variant& variant, const Axis& axis, const Panel& panel) {
  return (panel.tiles.back().end_slice - panel.tiles.front().first_slice) *
         ManMoves::bytes_per_slice(variant, axis.force().men);
}

/// Lets go of each rectangle of a sheet when the last patch that reads it is done.
class Countdown {
 public:
  /// `reads` names the panels of rows that each panel reads.
  Countdown(std::span<const Panel> rows, std::span<const Panel> columns, Reads reads)
      : rows_(rows), columns_(columns), reads_(std::move(reads)), left_(rows.size() * columns.size()) {
    for (const std::vector<std::size_t>& panels : reads_) {
      for (const std::size_t read : panels) {
        for (std::size_t column = 0; column < columns.size(); ++column) ++left_[read * columns.size() + column];
      }
    }
  }

  void finish(std::size_t panel, std::size_t column, PagedSheet& sheet) {
    for (const std::size_t read : reads_[panel]) {
      if (--left_[read * columns_.size() + column] == 0) sheet.release(rows_[read].places, columns_[column].places);
    }
  }

 private:
  std::span<const Panel> rows_;
  std::span<const Panel> columns_;
  Reads reads_;
  std::vector<std::atomic<int>> left_;
};

/// One side of a pair, as the side to move.
struct PairSide {
  Material material;
  std::shared_ptr<const Axis> axis;
  std::shared_ptr<const Axis> crowned;
  std::shared_ptr<const KingMoves> king_moves;
  std::vector<Panel> panels;
  std::vector<Panel> crowned_panels;
  BlockGrid blocks;
  Form form;
  Workspace::Reservation reservation;
  PanelReads reads;

  PairSide(BuildContext& build, TableId table)
      : material(table.material),
        axis(build.axis(material.mover)),
        crowned(build.crowned_axis(material.mover)),
        king_moves(build.king_moves(material.mover.kings)),
        panels(build.panels(*axis, material.waiter, table.metric)),
        crowned_panels(crowned ? build.panels(*crowned, material.waiter, table.metric) : std::vector<Panel>{}),
        blocks(build.index(material)),
        form(build.form_of(table)),
        reservation(build.workspace(), blocks.block_count() * bookkeeping_per_block),
        reads(build.variant(), *axis, crowned.get(), panels, crowned_panels) {}
};

/// The sheets that one side reads and writes, in one scale.
struct SideSheets {
  std::unique_ptr<const SolvedTables::Captures> captures;
  std::shared_ptr<PagedSheet> stepped;
  std::shared_ptr<PagedSheet> arrivals;
  SheetKeeper keeper;
  bool read_later;
  Countdown own;
  Countdown crowned;

  SideSheets(BuildContext& build, SolvedTables& solved, const PairSide& side, const PairSide& opponent)
      : captures(solved.captures(side.material)),
        stepped(solved.sheet(opponent.material)),
        arrivals(solved.arrivals_from(side.material)),
        keeper(solved.keeper(opponent.material)),
        read_later(build.has_reader({{opponent.material, solved.scoring().metric}})),
        own(side.panels, opponent.panels, with_itself(side.reads.own)),
        crowned(side.crowned_panels, opponent.panels, side.reads.crowned) {}

  static Reads with_itself(Reads reads) {
    for (std::size_t panel = 0; panel < reads.size(); ++panel) reads[panel].push_back(panel);
    return reads;
  }

  void finish(std::size_t panel, std::size_t column) {
    if (!read_later) own.finish(panel, column, *stepped);
    if (arrivals) crowned.finish(panel, column, *arrivals);
  }
};

/// Thrown when a distance does not fit the scale.
struct TooLong : std::exception {};

class PairSolver {
 public:
  PairSolver(BuildContext& build, const Job& job, std::shared_ptr<Journal> journal, PatchListener listener)
      : build_(build), pair_(job.pair), part_(job.part), journal_(std::move(journal)), listener_(std::move(listener)) {
    for (const Material material : materials_of(pair_.material))
      sides_.emplace_back(build, TableId{material, pair_.metric});
  }
  PairSolver(const PairSolver&) = delete;
  PairSolver& operator=(const PairSolver&) = delete;
  ~PairSolver() {
    if (solved_ != nullptr) solved_->read_from(pair_.material, nullptr);
  }

  void solve() {
    const PairSide& outer = sides_.front();
    const PairSide& inner = sides_.back();
    const std::uint64_t layout = build_.panel_size(pair_.material.mover, pair_.metric) << 32 |
                                 build_.panel_size(pair_.material.waiter, pair_.metric) << 2 |
                                 static_cast<std::uint64_t>(outer.form);
    journal_->resume(layout, {outer.blocks.block_count(), inner.blocks.block_count()});
    // Between equal forces, a patch and its mirror image are solved together.
    const RectangleGraph graph(outer.reads.own, inner.reads.own);
    choose_patches(graph);
    try {
      solve_patches(graph, pair_.metric == Metric::wdl ? Scale::outcomes : Scale::short_distances);
    } catch (const TooLong&) {
      solved_->read_from(pair_.material, nullptr);
      solved_->forget(pair_.material);
      solve_patches(graph, Scale::long_distances);
    }
    if (part_) return;
    for (const PairSide& side : sides_) {
      const TableId id{side.material, pair_.metric};
      check_total(id, journal_->tally(side.material));
      if (id.metric != Metric::wdl) check_against_wdl(id, journal_->tally(side.material));
    }
  }

  void write_files() const {
    if (!part_) parallel_for(sides_.size(), [&](std::size_t side) { write_file(sides_[side]); });
  }

 private:
  [[nodiscard]] bool symmetric() const { return sides_.size() == 1; }

  /// Gives each patch its share of the work: those of the part, and any that they need and no other part has left.
  void choose_patches(const RectangleGraph& graph) {
    const auto in_part = [&](std::size_t a, std::size_t b) {
      const auto place = [&](std::size_t panel, const PairSide& side) {
        return 1 + static_cast<int>(panel * part_->side / side.panels.size());
      };
      return place(a, sides_.front()) == part_->row && place(b, sides_.back()) == part_->column;
    };
    shares_.resize(graph.rectangles.size());
    std::vector<bool> needed(shares_.size(), !part_);
    double all = 0;
    for (std::size_t patch = shares_.size(); patch-- > 0;) {
      const auto [a, b] = graph.rectangles[patch];
      if (!needed[patch] && !in_part(a, b) && !(symmetric() && in_part(b, a))) continue;
      all += shares_[patch] = static_cast<double>(sides_.front().panels[a].places.size()) *
                              static_cast<double>(sides_.back().panels[b].places.size()) *
                              (symmetric() && a != b ? 2 : 1);
      for (const std::size_t earlier : graph.comes_after[patch])
        needed[earlier] = needed[earlier] || !journal_->has_patch(earlier);
    }
    for (std::size_t patch = 0; patch < shares_.size() && all > 0; ++patch) {
      shares_[patch] /= all;
      if (shares_[patch] > 0 && journal_->has_patch(patch)) report(shares_[patch], true);
    }
  }

  void report(double gain, bool resumed) {
    const std::scoped_lock lock(mutex_);
    listener_(share_done_ += gain, resumed);
  }

  void solve_patches(const RectangleGraph& graph, Scale scale) {
    solved_ = &build_.solved(pair_.metric, scale);
    solved_->read_from(pair_.material, journal_);
    std::deque<SideSheets> sheets;
    sheets.emplace_back(build_, *solved_, sides_.front(), sides_.back());
    if (!symmetric()) sheets.emplace_back(build_, *solved_, sides_.back(), sides_.front());

    const Footprint largest = footprint(largest_panel(sides_.front()), largest_panel(sides_.back()));
    const auto spare = static_cast<double>(build_.allowance().side_by_side);
    const double patches = std::min<double>(1 + std::floor(spare / (largest.patch + largest.crossing)), team_size());
    const double for_crossings = (spare - (patches - 1) * (largest.patch + largest.crossing)) / patches;
    crossings_at_once_ = static_cast<std::size_t>(std::min<double>(1 + for_crossings / largest.crossing, team_size()));

    run_graph(graph.comes_after, static_cast<std::size_t>(patches), [&](std::size_t patch) {
      const auto [a, b] = graph.rectangles[patch];
      if (shares_[patch] > 0 && !journal_->has_patch(patch)) solve_patch(patch, a, b, sheets.front(), sheets.back());
      sheets.front().finish(a, b);
      if (!symmetric() || a != b) sheets.back().finish(b, a);
    });
  }

  void solve_patch(std::size_t patch, std::size_t a, std::size_t b, const SideSheets& outer_sheets,
                   const SideSheets& inner_sheets) {
    const Panel& outer = sides_.front().panels[a];
    const Panel& inner = sides_.back().panels[b];
    const Footprint size = footprint(outer, inner);
    const bool large =
        is_large_crossing(static_cast<double>(largest_tile(outer.tiles) * largest_tile(inner.tiles)), pair_.metric);
    const double wanted = size.patch + size.crossing + static_cast<double>(least_paged_memory(pair_.metric));
    const bool streamed =
        build_.options().stream_crossings || (large && wanted > static_cast<double>(build_.pager().room()));
    const Workspace::Reservation reservation(build_.workspace(),
                                             man_move_bytes(build_.variant(), *sides_.front().axis, outer) +
                                                 man_move_bytes(build_.variant(), *sides_.back().axis, inner));
    std::vector<PatchOutput> outputs{{sides_.front().material}, {sides_.back().material}};
    if (&outer == &inner) outputs.pop_back();
    std::array<std::unique_ptr<const PatchHalf>, 2> halves;
    parallel_for(outputs.size(), [&](std::size_t nth) {
      halves[nth] = nth == 0 ? begin_half(sides_.front(), outer_sheets, outer, inner.places, outputs[0], streamed)
                             : begin_half(sides_.back(), inner_sheets, inner, outer.places, outputs[1], streamed);
    });

    double reported = 0;
    solve_crossings(*halves[0], *halves[outputs.size() - 1], [&](double share) {
      if (outer.tiles.size() * inner.tiles.size() > 1 || build_.options().stream_crossings) return;
      report(shares_[patch] * (share - std::exchange(reported, share)), false);
    });
    if (!std::ranges::all_of(outputs, [&](const PatchOutput& output) { return fits_scale(output.tally); })) {
      if (solved_->scoring().scale == Scale::long_distances) {
        throw LimitExceeded(fmt::format("{} has distances beyond the limit of {} steps", file_name(pair_),
                                        solved_->scoring().step_limit));
      }
      if (reported > 0) report(-shares_[patch] * reported, false);
      throw TooLong();
    }
    journal_->finish_patch(patch, outputs);
    report(shares_[patch] * (1 - reported), false);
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
        *journal_,
        output,
        streamed ? std::nullopt : std::optional(solved_->capture_scores(*sheets.captures, panel.places, columns))});
  }

  void solve_crossings(const PatchHalf& one, const PatchHalf& other,
                       const std::function<void(double)>& listener) const {
    const bool one_is_smaller = one.axis.force().size() <= other.axis.force().size();
    const PatchHalf& first = one_is_smaller ? one : other;
    const PatchHalf& second = one_is_smaller ? other : one;
    const RectangleGraph graph(first.man_moves.tile_reads(), second.man_moves.tile_reads());
    run_graph(graph.comes_after, one.capture_scores ? crossings_at_once_ : 1, [&](std::size_t nth) {
      const auto [a, b] = graph.rectangles[nth];
      const Crossing crossing{first, first.panel.tiles[a], second, second.panel.tiles[b]};
      one.capture_scores ? solve_crossing(build_, crossing) : stream_crossing(build_, crossing, listener);
    });
  }

  [[nodiscard]] bool fits_scale(const Tally& tally) const {
    return std::ranges::all_of(std::array{Outcome::win, Outcome::loss}, [&](Outcome outcome) {
      const std::optional<Tally::Longest>& longest = tally.longest(outcome);
      return !longest || longest->code.steps() < solved_->scoring().step_limit;
    });
  }

  struct Footprint {
    double patch;
    double crossing;  ///< its largest
  };

  [[nodiscard]] static const Panel& largest_panel(const PairSide& side) {
    return *std::ranges::max_element(side.panels, {}, [](const Panel& panel) { return panel.places.size(); });
  }

  [[nodiscard]] Footprint footprint(const Panel& one, const Panel& other) const {
    const Scale scale = solved_->scoring().scale;
    const auto rows = static_cast<double>(largest_tile(one.tiles));
    const auto columns = static_cast<double>(largest_tile(other.tiles));
    const double halves = symmetric() && sides_.front().axis->tiles().size() == 1 ? 0.5 : 1;
    const double cells = static_cast<double>(one.places.size()) * static_cast<double>(other.places.size());
    return {halves * 2 * capture_score_bytes(scale, cells),
            halves * (crossing_bytes(build_.variant(), scale, rows, columns) +
                      crossing_bytes(build_.variant(), scale, columns, rows))};
  }

  void write_file(const PairSide& side) const {
    const Variant& variant = build_.variant();
    const TableId id{side.material, pair_.metric};
    const Tally& tally = journal_->tally(side.material);
    write_table_file(table_path(build_.folder(), variant, id), variant, id,
                     {side.form, tally, side.blocks.block_count(),
                      [&](std::uint64_t block) { return journal_->read_block(side.material, block); }});
  }

  /// The kernels count the values that they encode, while the number of positions comes from a formula.
  void check_total(TableId id, const Tally& tally) const {
    const std::uint64_t positions = position_count(build_.variant(), id.material);
    if (tally.total() == positions) return;
    journal_->remove();
    throw CorruptTable(
        fmt::format("the new {} has {} values for {} positions, which points to faulty memory or a bug; it was not "
                    "written, and the same command solves it again",
                    file_name(id), count_text(tally.total()), count_text(positions)));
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
  std::optional<PairPart> part_;
  std::shared_ptr<Journal> journal_;
  PatchListener listener_;
  SolvedTables* solved_ = nullptr;
  std::deque<PairSide> sides_;
  std::vector<double> shares_;  ///< by patch; 0 for those that are left to other parts
  std::size_t crossings_at_once_ = 1;
  std::mutex mutex_;
  double share_done_ = 0;
};

}  // namespace

std::function<void()> solve_pair(BuildContext& build, const Job& job, std::shared_ptr<Journal> journal,
                                 PatchListener listener) {
  const auto solver = std::make_shared<PairSolver>(build, job, std::move(journal), std::move(listener));
  solver->solve();
  return [solver] { solver->write_files(); };
}

}  // namespace crownhead
