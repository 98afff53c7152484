#include "generator/solver/patches.hpp"

#include <fmt/format.h>

#include <cmath>

#include "generator/solver/footprints.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

Reads with_itself(Reads reads) {
  for (std::size_t panel = 0; panel < reads.size(); ++panel) reads[panel].push_back(panel);
  return reads;
}

std::deque<PairSide> sides_of(BuildContext& build, TableId pair) {
  std::deque<PairSide> sides;
  for (const Material material : materials_of(pair.material)) sides.emplace_back(build, TableId{material, pair.metric});
  return sides;
}

}  // namespace

PairSide::PairSide(BuildContext& build, TableId table)
    : material(table.material),
      axis(build.axis(material.mover)),
      crowned(build.crowned_axis(material.mover)),
      king_moves(build.king_moves(material.mover.kings)),
      panels(build.panels(*axis, material.waiter, table.metric)),
      crowned_panels(crowned ? build.panels(*crowned, material.waiter, table.metric) : std::vector<Panel>{}),
      blocks(build.index(material)),
      form(build.form_of(table)),
      notes(table.metric == Metric::wdl ? build.notes(material) : nullptr),
      reservation(build.workspace(), blocks.block_count() * bookkeeping_per_block),
      reads(build.variant(), *axis, crowned.get(), panels, crowned_panels) {}

Countdown::Countdown(PagedSheet* sheet, std::span<const Panel> rows, std::span<const Panel> columns, Reads reads)
    : sheet_(sheet), rows_(rows), columns_(columns), reads_(std::move(reads)), left_(rows.size() * columns.size()) {
  for (const std::vector<std::size_t>& panels : reads_) {
    for (const std::size_t read : panels) {
      for (std::size_t column = 0; column < columns.size(); ++column) ++left_[read * columns.size() + column];
    }
  }
}

void Countdown::finish(std::size_t panel, std::size_t column) {
  if (sheet_ == nullptr) return;
  for (const std::size_t read : reads_[panel]) {
    if (--left_[read * columns_.size() + column] == 0) sheet_->release(rows_[read].places, columns_[column].places);
  }
}

ExitCountdown::ExitCountdown(const PairSide& side, const PairSide& opponent, PagedSheet* stepped, PagedSheet* arrivals)
    : own_(stepped, side.panels, opponent.panels, with_itself(side.reads.own)),
      crowned_(arrivals, side.crowned_panels, opponent.panels, side.reads.crowned) {}

Patches::Patches(BuildContext& build, const Job& job, Journal& journal, PatchListener listener, std::uint64_t kind)
    : build_(build),
      pair_(job.pair),
      journal_(journal),
      listener_(std::move(listener)),
      sides_(sides_of(build, job.pair)),
      graph_(sides_.front().reads.own, sides_.back().reads.own) {
  const std::uint64_t layout = build.panel_size(pair_.material.mover, pair_.metric) << 32 |
                               build.panel_size(pair_.material.waiter, pair_.metric) << 2 |
                               static_cast<std::uint64_t>(sides_.front().form);
  journal.resume(layout ^ kind, {sides_.front().blocks.block_count(), sides_.back().blocks.block_count()});
  choose(job.part);
}

void Patches::choose(std::optional<PairPart> part) {
  const auto in_part = [&](std::size_t a, std::size_t b) {
    const auto place = [&](std::size_t panel, const PairSide& side) {
      return 1 + static_cast<int>(panel * part->side / side.panels.size());
    };
    return place(a, sides_.front()) == part->row && place(b, sides_.back()) == part->column;
  };
  shares_.resize(graph_.rectangles.size());
  std::vector<bool> needed(shares_.size(), !part);
  double all = 0;
  for (std::size_t patch = shares_.size(); patch-- > 0;) {
    const auto [a, b] = graph_.rectangles[patch];
    if (!needed[patch] && !in_part(a, b) && !(symmetric() && in_part(b, a))) continue;
    all += shares_[patch] = static_cast<double>(sides_.front().panels[a].places.size()) *
                            static_cast<double>(sides_.back().panels[b].places.size()) *
                            (symmetric() && a != b ? 2 : 1);
    for (const std::size_t earlier : graph_.comes_after[patch])
      needed[earlier] = needed[earlier] || !journal_.has_patch(earlier);
  }
  for (std::size_t patch = 0; patch < shares_.size() && all > 0; ++patch) {
    shares_[patch] /= all;
    if (shares_[patch] > 0 && journal_.has_patch(patch)) report(shares_[patch], true);
  }
}

void Patches::report(double gain, bool resumed) {
  const std::scoped_lock lock(mutex_);
  listener_(share_done_ += gain, resumed);
}

Patch Patches::largest() const {
  const auto largest_of = [](const PairSide& side) {
    return std::ranges::max_element(side.panels, {}, [](const Panel& panel) { return panel.places.size(); });
  };
  return {0, *largest_of(sides_.front()), *largest_of(sides_.back())};
}

std::size_t Patches::man_move_bytes(const Patch& patch) const {
  const auto bytes = [&](const PairSide& side, const Panel& panel) {
    return (panel.tiles.back().end_slice - panel.tiles.front().first_slice) *
           ManMoves::bytes_per_slice(build_.variant(), side.material.mover.men);
  };
  return bytes(sides_.front(), patch.outer) + bytes(sides_.back(), patch.inner);
}

void Patches::run(Footprint largest, ExitCountdown& outer, ExitCountdown& inner,
                  const std::function<void(const Patch&)>& solve) {
  const auto spare = static_cast<double>(build_.allowance().side_by_side);
  const double patches = std::min<double>(1 + std::floor(spare / (largest.patch + largest.crossing)), team_size());
  const double for_crossings = (spare - (patches - 1) * (largest.patch + largest.crossing)) / patches;
  crossings_at_once_ = static_cast<std::size_t>(std::min<double>(1 + for_crossings / largest.crossing, team_size()));

  run_graph(graph_.comes_after, static_cast<std::size_t>(patches), [&](std::size_t patch) {
    const auto [a, b] = graph_.rectangles[patch];
    if (shares_[patch] > 0 && !journal_.has_patch(patch))
      solve({patch, sides_.front().panels[a], sides_.back().panels[b]});
    outer.finish(a, b);
    if (!symmetric() || a != b) inner.finish(b, a);
  });
}

void Patches::check_totals() const {
  for (const PairSide& side : sides_) {
    const std::uint64_t values = journal_.tally(side.material).total();
    const std::uint64_t positions = position_count(build_.variant(), side.material);
    if (values == positions) continue;
    journal_.remove();
    throw CorruptTable(
        fmt::format("the new {} has {} values for {} positions, which points to faulty memory or a bug; it was not "
                    "written, and the same command solves it again",
                    file_name({side.material, pair_.metric}), count_text(values), count_text(positions)));
  }
}

}  // namespace crownhead
