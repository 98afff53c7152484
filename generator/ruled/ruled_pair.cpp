#include "generator/ruled/ruled_pair.hpp"

#include <fmt/format.h>

#include <deque>
#include <thread>

#include "crownhead/platform/parallel.hpp"
#include "generator/ruled/ruled_crossing.hpp"
#include "generator/solver/solved_tables.hpp"

namespace crownhead {

TableInProgress::TableInProgress(BuildContext& build, const DrawRules& rules, KeptTables& kept, Material of)
    : material(of),
      limits(limits_of(rules, of)),
      planes(rules, of),
      index(build.index(of)),
      crowned(build.crowned_axis(of.mover)),
      moves(build.variant(), index.rows(), crowned.get()),
      after_steps(kept.at(of.swapped())),
      after_crowning(crowned ? &kept.at({of.waiter, of.mover.crowned()}) : nullptr) {}

namespace {

class RuledPairSolver {
 public:
  RuledPairSolver(BuildContext& build, const DrawRules& rules, const Job& job, KeptTables& kept)
      : rules_(rules), solved_(build.solved()), job_{build, solved_.kernels(), kept} {
    const Material pair = job.pair.material;
    for (const Material material : materials_of(pair)) kept.try_emplace(material, build, rules, material);
    for (const Material material : materials_of(pair)) {
      TableInProgress& table = sides_.emplace_back(build, rules, kept, material).table;
      if (std::ranges::count(job.writes, TableId{material}) > 0) {
        table.plain.emplace(open_blocks(build, {material}));
        table.outcomes.emplace();
      }
      if (std::ranges::count(job.writes, TableId{material, Metric::dtc}) > 0) table.needs.emplace();
      find_captures(sides_.back(), kept);
    }
  }

  void solve(const ShareListener& listener) {
    Side& outer = sides_.front();
    Side& inner = sides_.back();
    const std::vector<Panel> rows = solved_.panels(outer.table.index.rows(), outer.table.material.waiter);
    const std::vector<Panel> columns = solved_.panels(inner.table.index.rows(), inner.table.material.waiter);
    const bool symmetric = sides_.size() == 1;
    const std::size_t patches = symmetric ? rows.size() * (rows.size() + 1) / 2 : rows.size() * columns.size();
    std::size_t done = 0;
    for (std::size_t a = 0; a < rows.size(); ++a) {
      for (std::size_t b = symmetric ? a : 0; b < columns.size(); ++b) {
        const PatchCaptures first(solved_, outer, rows[a].places, columns[b].places);
        if (symmetric && a == b) {
          solve_patch(first.half, rows[a], first.half, rows[a]);
        } else {
          solve_patch(first.half, rows[a], PatchCaptures(solved_, inner, columns[b].places, rows[a].places).half,
                      columns[b]);
        }
        listener(static_cast<double>(++done) / static_cast<double>(patches));
      }
    }
    for (Side& side : sides_) write_files(side.table);
  }

 private:
  struct Side {
    Side(BuildContext& build, const DrawRules& rules, KeptTables& kept, Material material)
        : table(build, rules, kept, material) {}

    TableInProgress table;
    std::unique_ptr<const SolvedTables::Captures> worst;
    std::unique_ptr<const SolvedTables::Captures> best;  ///< null if no capture's worth depends on the entry
  };

  struct PatchCaptures {
    PatchCaptures(SolvedTables& solved, Side& side, IndexRange rows, IndexRange columns)
        : worst(solved.capture_scores(*side.worst, rows, columns)),
          best(side.best ? std::optional(solved.capture_scores(*side.best, rows, columns)) : std::nullopt),
          half{side.table, worst, best ? &*best : nullptr} {}

    CaptureScores worst;
    std::optional<CaptureScores> best;
    RuledHalf half;
  };

  void find_captures(Side& side, KeptTables& kept) {
    bool varies = false;
    const auto captures = [&](bool best) {
      return solved_.captures(side.table.material, [&](Material smaller) {
        KeptTable& table = kept.at(smaller);
        if (!table.varies(side.table.limits)) return table.sheet(table.fresh_entry());
        varies = true;
        return table.bound(best);
      });
    };
    side.worst = captures(false);
    if (varies) side.best = captures(true);
  }

  /// Crossings whose tiles' levels add up to the same number do not depend on each other.
  void solve_patch(const RuledHalf& first, const Panel& rows, const RuledHalf& second, const Panel& columns) {
    const auto level = [](const TableInProgress& table, const Axis::Tile& tile) {
      return table.moves.level(&tile - table.index.rows().tiles().data());
    };
    const bool mirrored = &first == &second;
    std::map<int, std::vector<std::pair<const Axis::Tile*, const Axis::Tile*>>> fronts;
    for (std::size_t a = 0; a < rows.tiles.size(); ++a) {
      for (const Axis::Tile& tile : columns.tiles.subspan(mirrored ? a : 0)) {
        fronts[level(first.table, rows.tiles[a]) + level(second.table, tile)].emplace_back(&rows.tiles[a], &tile);
      }
    }
    for (const auto& front : fronts) {
      parallel_for(front.second.size(), [&](std::size_t nth) {
        const auto [a, b] = front.second[nth];
        CrossingSides crossing{
            {RuledSide(job_, first, *a, b->places), RuledSide(job_, second, *b, a->places)},
            {CrossingOutput(crossing.sides[0], true), CrossingOutput(crossing.sides[1], !mirrored || a != b)}};
        first.table.limits.is_ending() ? solve_ending_crossing(crossing) : solve_quiet_crossing(crossing);
      });
    }
  }

  void write_files(const TableInProgress& table) const {
    if (!table.outcomes && !table.needs) return;
    const Variant& variant = job_.build.variant();
    if (table.counts.total() != position_count(variant, table.material)) {
      throw CorruptTable(
          fmt::format("the new {} under draw rules has the wrong number of values, which points to "
                      "faulty memory or a bug; it was not written",
                      name_of(table.material)));
    }
    const std::filesystem::path folder = variant_folder(job_.build.folder(), variant, rules_);
    const File lock = File::open_to_write(folder / "lock");
    while (!lock.try_lock()) {
      job_.build.check_stop();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    for (const auto& [metric, writer] : {std::pair(Metric::dtc, &table.needs), {Metric::wdl, &table.outcomes}}) {
      if (!*writer) continue;
      RuledHeader header = RuledHeader::of(variant, rules_, {table.material, metric});
      header.most_ending = static_cast<std::uint8_t>(table.most.ending);
      header.most_quiet = static_cast<std::uint8_t>(table.most.quiet);
      header.wins = table.counts.wins;
      header.draws = table.counts.draws;
      header.losses = table.counts.losses;
      (*writer)->write(folder / file_name({table.material, metric}), header);
    }
  }

  const DrawRules& rules_;
  SolvedTables& solved_;
  RuledBuild job_;
  std::deque<Side> sides_;
};

}  // namespace

void solve_ruled_pair(BuildContext& build, const DrawRules& rules, const Job& job, KeptTables& kept,
                      const ShareListener& listener) {
  RuledPairSolver(build, rules, job, kept).solve(listener);
  for (const Material material : materials_of(job.pair.material)) kept.at(material).finish();
}

}  // namespace crownhead
