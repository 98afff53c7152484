#include "generator/solver/pair_solver.hpp"

#include <fmt/format.h>

#include <deque>
#include <map>

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/crossing_solver.hpp"
#include "generator/solver/footprints.hpp"
#include "generator/solver/solved_tables.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

std::size_t man_move_bytes(const Variant& variant, const Axis& axis, std::span<const Panel> panels) {
  std::size_t slices = 0;
  for (const Panel& panel : panels) {
    slices = std::max(slices, panel.tiles.back().end_slice - panel.tiles.front().first_slice);
  }
  return slices * ManMoves::bytes_per_slice(variant, axis.force().men);
}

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
  /// For the blocks' places, and for the men's moves in a patch or its mirror image.
  Workspace::Reservation reservation;
  LastReaders last_readers;
  std::unique_ptr<const SolvedTables::Captures> captures;

  PairSide(BuildContext& build, const SolvedTables& solved, Material of)
      : material(of),
        axis(build.axis(of.mover)),
        crowned(build.crowned_axis(of.mover)),
        king_moves(build.king_moves(of.mover.kings)),
        panels(solved.panels(*axis, of.waiter)),
        crowned_panels(crowned ? solved.panels(*crowned, of.waiter) : std::vector<Panel>{}),
        blocks(build.index(of)),
        form(build.form_of({of, solved.scoring().metric})),
        reservation(build.workspace(),
                    blocks.block_count() * bookkeeping_per_block +
                        (of == of.swapped() ? 2 : 1) * man_move_bytes(build.variant(), *axis, panels)),
        last_readers(build.variant(), *axis, crowned.get(), panels, crowned_panels) {}
};

/// All that one half of a patch owns, or holds in memory, while the patch is solved.
class HalfInProgress {
 public:
  HalfInProgress(BuildContext& build, SolvedTables& solved, Journal& journal, const PairSide& side, const Panel& panel,
                 IndexRange columns, PatchOutput& output)
      : after_(std::make_shared<Sheet>(build.workspace(), panel.places, columns, chunk_bytes(solved.scoring().scale))),
        man_moves_(build.variant(), *side.axis, side.crowned.get(), panel,
                   [&](bool crowned, ArmyIndex row) { return sheet_with(solved, journal, side, crowned, row); }),
        capture_scores_(solved.capture_scores(*side.captures, panel.places, columns)),
        half_{*side.axis, side.crowned.get(), panel,     *side.king_moves, man_moves_, capture_scores_,
              *after_,    side.blocks,        side.form, journal,          output,     tally_mutex_} {
    output.blocks.resize(panel.places.size() * columns.size() / side.blocks.cells_per_block());
  }

  [[nodiscard]] const PatchHalf& half() const { return half_; }
  [[nodiscard]] const std::shared_ptr<Sheet>& after() const { return after_; }

 private:
  const Sheet* sheet_with(SolvedTables& solved, const Journal& journal, const PairSide& side, bool crowned,
                          ArmyIndex row) {
    if (!crowned && after_->rows().contains(row)) return after_.get();
    const IndexRange rows = panel_holding(crowned ? side.crowned_panels : side.panels, row).places;
    std::shared_ptr<const Sheet>& sheet = read_[{crowned, rows.begin}];
    if (!sheet) {
      const auto [mover, waiter] = side.material;
      sheet = crowned ? solved.arrivals({waiter, mover.crowned()}, rows, after_->columns())
                      : solved.sheet({waiter, mover}, rows, after_->columns(), &journal);
    }
    return sheet.get();
  }

  std::shared_ptr<Sheet> after_;
  std::map<std::pair<bool, ArmyIndex>, std::shared_ptr<const Sheet>> read_;
  ManMoves man_moves_;
  CaptureScores capture_scores_;
  std::mutex tally_mutex_;
  PatchHalf half_;
};

class PairSolver {
 public:
  PairSolver(BuildContext& build, TableId pair, Journal& journal) : build_(build), pair_(pair), journal_(journal) {
    solved_.emplace(build,
                    build.scoring(pair.metric, pair.metric == Metric::wdl ? Scale::outcomes : Scale::short_distances));
    sides_.emplace_back(build, *solved_, pair.material);
    if (pair.material != pair.material.swapped()) sides_.emplace_back(build, *solved_, pair.material.swapped());
  }

  void solve(const PatchListener& listener) {
    const PairSide& outer = sides_.front();
    const PairSide& inner = sides_.back();
    const std::uint64_t layout = build_.panel_size(pair_.material.mover, pair_.metric) << 32 |
                                 build_.panel_size(pair_.material.waiter, pair_.metric) << 2 |
                                 static_cast<std::uint64_t>(outer.form);
    journal_.resume(layout, {outer.blocks.block_count(), inner.blocks.block_count()});

    const double all_cells = static_cast<double>(outer.axis->size()) * static_cast<double>(inner.axis->size());
    double cells = 0;
    std::size_t patch = 0;
    for (std::size_t a = 0; a < outer.panels.size(); ++a) {
      // Between equal forces, a patch and its mirror image are solved together.
      for (std::size_t b = symmetric() ? a : 0; b < inner.panels.size(); ++b) {
        const bool resumed = patch++ < journal_.patch_count();
        while (!resumed && !solve_patch(outer.panels[a], inner.panels[b])) widen();
        cells += static_cast<double>(outer.panels[a].places.size() * inner.panels[b].places.size()) *
                 (symmetric() && a != b ? 2 : 1);
        listener(cells / all_cells, resumed);
      }
    }
    for (PairSide& side : sides_) side.captures.reset();
    parallel_for(sides_.size(), [&](std::size_t side) { write_file(sides_[side]); });
  }

 private:
  [[nodiscard]] bool symmetric() const { return sides_.size() == 1; }

  /// False if a distance does not fit the scale.
  bool solve_patch(const Panel& outer, const Panel& inner) {
    for (PairSide& side : sides_) {
      if (!side.captures) side.captures = solved_->captures(side.material);
    }
    journal_.begin_patch();
    std::vector<PatchOutput> outputs{{sides_.front().material}, {sides_.back().material}};
    if (&outer == &inner) outputs.pop_back();
    std::deque<HalfInProgress> halves;
    halves.emplace_back(build_, *solved_, journal_, sides_.front(), outer, inner.places, outputs.front());
    if (&outer != &inner)
      halves.emplace_back(build_, *solved_, journal_, sides_.back(), inner, outer.places, outputs.back());
    solve_wavefront(halves.front().half(), halves.back().half());

    for (const PatchOutput& output : outputs) {
      for (const Outcome outcome : {Outcome::win, Outcome::loss}) {
        const std::optional<Tally::Longest>& longest = output.tally.longest(outcome);
        if (longest && longest->code.steps() >= solved_->scoring().step_limit) return false;
      }
    }
    journal_.finish_patch(outputs);
    for (const HalfInProgress& half : halves) solved_->keep(half.half().output.material.swapped(), half.after());
    release(sides_.front(), outer, inner.places);
    release(sides_.back(), inner, outer.places);
    return true;
  }

  /// Lets go of the sheets that a panel was the last to read.
  void release(const PairSide& side, const Panel& panel, IndexRange columns) {
    const auto [mover, waiter] = side.material;
    for (std::size_t read = 0; read < side.panels.size(); ++read) {
      if (side.last_readers.own[read] == &panel)
        solved_->release_sheet({waiter, mover}, side.panels[read].places, columns);
    }
    for (std::size_t read = 0; read < side.crowned_panels.size(); ++read) {
      if (side.last_readers.crowned[read] != &panel) continue;
      solved_->release_arrivals({waiter, mover.crowned()}, side.crowned_panels[read].places, columns);
    }
  }

  /// Crossings whose tiles' levels add up to the same number do not depend on each other.
  void solve_wavefront(const PatchHalf& one, const PatchHalf& other) {
    const bool one_is_smaller = one.axis.force().size() <= other.axis.force().size();
    const PatchHalf& first = one_is_smaller ? one : other;
    const PatchHalf& second = one_is_smaller ? other : one;
    std::map<int, std::vector<std::pair<std::size_t, std::size_t>>> fronts;
    for (std::size_t a = 0; a < first.panel.tiles.size(); ++a) {
      for (std::size_t b = &first == &second ? a : 0; b < second.panel.tiles.size(); ++b) {
        fronts[first.man_moves.levels()[a] + second.man_moves.levels()[b]].emplace_back(a, b);
      }
    }
    const double each = crossing_size(first.panel, second.panel);
    const auto at_once = 1 + static_cast<std::size_t>(static_cast<double>(build_.crossing_memory()) / each);
    for (const auto& front : fronts) {
      std::atomic<std::size_t> next = 0;
      parallel_for(std::min(at_once, front.second.size()), [&](std::size_t) {
        for (std::size_t crossing = next++; crossing < front.second.size(); crossing = next++) {
          const auto [a, b] = front.second[crossing];
          solve_crossing(build_, solved_->kernels(), solved_->scoring().scale, first, first.panel.tiles[a], second,
                         second.panel.tiles[b]);
        }
      });
    }
  }

  /// The bytes of the largest crossing of two panels.
  [[nodiscard]] double crossing_size(const Panel& one, const Panel& other) const {
    const auto largest_tile = [](const Panel& panel) {
      const auto size = [](const Axis::Tile& tile) { return tile.places.size(); };
      return static_cast<double>(size(std::ranges::max(panel.tiles, {}, size)));
    };
    const Scale scale = solved_->scoring().scale;
    return crossing_bytes(build_.variant(), scale, largest_tile(one), largest_tile(other)) +
           crossing_bytes(build_.variant(), scale, largest_tile(other), largest_tile(one));
  }

  void widen() {
    if (solved_->scoring().scale == Scale::long_distances) {
      throw LimitExceeded(fmt::format("{} has distances beyond the limit of {} steps", file_name(pair_),
                                      solved_->scoring().step_limit));
    }
    for (PairSide& side : sides_) side.captures.reset();
    solved_.emplace(build_, build_.scoring(pair_.metric, Scale::long_distances));
  }

  void write_file(const PairSide& side) const {
    const Variant& variant = build_.variant();
    const TableId id{side.material, pair_.metric};
    const Tally& tally = journal_.tally(side.material);
    check_total(id, tally);
    if (id.metric != Metric::wdl) check_against_wdl(id, tally);
    write_table_file(table_path(build_.folder(), variant, id), variant, id, side.form, tally, side.blocks.block_count(),
                     [&](std::uint64_t block) { return journal_.read_block(side.material, block); });
  }

  /// The kernels count the values that they encode, while the number of positions comes from a formula.
  void check_total(TableId id, const Tally& tally) const {
    const std::uint64_t positions = position_count(build_.variant(), id.material);
    if (tally.total() == positions) return;
    journal_.remove();
    throw CorruptTable(
        fmt::format("the new {} has {} values for {} positions, which points to faulty memory or a bug; it was not "
                    "written, and the same command solves it again",
                    file_name(id), count_text(tally.total()), count_text(positions)));
  }

  /// The two were solved apart and counted in different ways, so this costs nothing and would catch a lot.
  void check_against_wdl(TableId id, const Tally& tally) const {
    const TableId wdl{id.material, Metric::wdl};
    const std::optional<File> file = File::open_to_read(table_path(build_.folder(), build_.variant(), wdl));
    if (!file) return;
    const TableFile table(*file, build_.variant(), wdl);
    for (const Outcome outcome : {Outcome::win, Outcome::draw, Outcome::loss}) {
      if (table.tally().count(outcome) != tally.count(outcome)) {
        journal_.remove();
        table.refuse(fmt::format("disagrees with the new {}, which points to faulty memory or a bug", file_name(id)));
      }
    }
  }

  BuildContext& build_;
  TableId pair_;
  Journal& journal_;
  std::optional<SolvedTables> solved_;
  std::deque<PairSide> sides_;
};

}  // namespace

void solve_pair(BuildContext& build, TableId pair, Journal& journal, const PatchListener& listener) {
  PairSolver(build, pair, journal).solve(listener);
}

}  // namespace crownhead
