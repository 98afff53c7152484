#include "generator/ruled/ruled_jobs.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "compression/ruled_file.hpp"
#include "crownhead/generator/generate.hpp"
#include "crownhead/platform/parallel.hpp"
#include "generator/plan/estimate.hpp"
#include "generator/ruled/ruled_crossing.hpp"
#include "generator/ruled/ruled_pair.hpp"
#include "indexing/tables_behind.hpp"

namespace crownhead {
namespace {

/// Up to here the needs take so little room that they are not worth asking for.
constexpr int pieces_always_with_needs = 3;

/// For each job, the tables that no later job reads.
std::vector<std::vector<Material>> last_reads(const Plan& plan) {
  std::map<Material, std::size_t> last;
  for (std::size_t nth = 0; nth < plan.ruled_jobs.size(); ++nth) {
    const Material pair = plan.ruled_jobs[nth].pair.material;
    for (const std::set<Material>& tables : {std::set{pair, pair.swapped()}, crowned_tables(plan.variant, pair),
                                             tables_after_captures(plan.variant, {pair, pair.swapped()})}) {
      for (const Material material : tables) last[material] = nth;
    }
  }
  std::vector<std::vector<Material>> done(plan.ruled_jobs.size());
  for (const auto& [material, nth] : last) done[nth].push_back(material);
  return done;
}

double padded_places(const Variant& variant, double places) {
  return places <= variant.board().square_count() ? 128 : places * 1.125 + Axis::wide_strip;
}

double kept_bytes(const Variant& variant, const DrawRules& rules, Material material, bool finished) {
  const bool every =
      finished ? KeptTable::keeps_every_entry(rules, material) : KeptTable::reads_every_entry(rules, material);
  const int entries = every ? KeptTable::entry_count(rules, material) : 1;
  const auto places = [&](Force force) {
    return padded_places(variant, static_cast<double>(Axis::unpadded_size(variant, force)));
  };
  return places(material.mover) * places(material.waiter) / 4 * (entries > 1 ? entries + 2 : 1);
}

/// Rough, and in proportion to the plain cost.
Cost ruled_cost(const Plan& plan, const Job& job) {
  const Variant& variant = plan.variant;
  const Material pair = job.pair.material;
  const Limits limits = limits_of(plan.request.draw_rules, pair);
  const bool with_needs = std::ranges::count(job.writes, Metric::dtc, &TableId::metric) > 0;
  const bool with_outcomes = std::ranges::count(job.writes, Metric::wdl, &TableId::metric) > 0;
  const double planes = RunPlanes(plan.request.draw_rules, pair).count();
  const double layers = has_two_counts(limits, pair) ? limits.quiet + 2 : planes;
  Cost cost = estimate_cost(variant, {pair});
  cost.cpu_seconds *= limits.is_ending() ? 1 + limits.ending * layers / 40 : (0.7 + planes / 2) * (with_needs ? 3 : 1);
  const double outcome_bytes = static_cast<double>(cost.disk) * (planes - 0.9);
  const double need_bytes = static_cast<double>(cost.positions) * (1 + planes) / 16;
  cost.disk = static_cast<std::uint64_t>((with_outcomes ? outcome_bytes : 0) + (with_needs ? need_bytes : 0));

  // Two crossings at once, and the captures of a patch at their worst and their best.
  const auto tile = [&](Force force) {
    const auto slice = static_cast<double>(choose(variant.board().square_count(), force.kings));
    return force.size() == 1 ? 128
                             : std::max(8.0 * Axis::wide_strip * (force.men > 0 ? 1 : 0), slice + Axis::wide_strip);
  };
  const double cells = std::min(tile(pair.mover) * tile(pair.waiter), 2.0 * static_cast<double>(cost.positions));
  const double crossings =
      (pair.mover.men + pair.waiter.men > 0 ? 4 : 2) * cells * (2.5 + layers * (with_needs ? 1.7 : 0.7));
  const double patch = std::min(2e8, 2.0 * static_cast<double>(cost.positions));
  cost.least_memory = uncounted_memory + static_cast<std::uint64_t>(std::min(crossings + patch, 1e18)) + cost.disk;
  return cost;
}

void add_kept_memory(Plan& plan) {
  const Variant& variant = plan.variant;
  const std::vector<std::vector<Material>> done = last_reads(plan);
  double held = 0;
  for (std::size_t nth = 0; nth < done.size(); ++nth) {
    Job& job = plan.ruled_jobs[nth];
    double peak = held;
    for (const Material material : materials_of(job.pair.material)) {
      peak += kept_bytes(variant, plan.request.draw_rules, material, false);
      held += kept_bytes(variant, plan.request.draw_rules, material, true);
    }
    for (const Material material : done[nth]) held -= kept_bytes(variant, plan.request.draw_rules, material, true);
    job.cost.memory = job.cost.least_memory += static_cast<std::uint64_t>(std::min(peak, 1e18));
  }
}

/// Throws CorruptTable for a file that is there but damaged.
std::vector<TableId> missing_files(const Plan& plan, Material pair) {
  const Request& request = plan.request;
  const bool with_needs = request.dtw || request.dtc || pair.piece_count() <= pieces_always_with_needs ||
                          limits_of(request.draw_rules, pair).group != 0;
  std::vector<TableId> missing;
  for (const Material material : materials_of(pair)) {
    for (const TableId table : {TableId{material}, TableId{material, Metric::dtc}}) {
      if (table.metric == Metric::dtc && !with_needs) continue;
      if (const auto file = File::open_to_read(table_path(plan.folder, plan.variant, table, request.draw_rules))) {
        std::ignore = RuledFile(*file, plan.variant, request.draw_rules, table);
      } else {
        missing.push_back(table);
      }
    }
  }
  return missing;
}

}  // namespace

void plan_ruled_jobs(Plan& plan, std::span<const Material> wanted) {
  require_playable(plan.variant, plan.request.draw_rules);
  std::set<Material> read_later;
  for (const Material pair : wanted | std::views::reverse) {
    Job job{.pair = {pair}, .writes = missing_files(plan, pair)};
    if (job.writes.empty() && !read_later.contains(pair)) continue;
    for (const TableId table : tables_behind(plan.variant, {pair})) read_later.insert(pair_of(table.material));
    job.cost = ruled_cost(plan, job);
    plan.ruled_jobs.insert(plan.ruled_jobs.begin(), std::move(job));
  }
  add_kept_memory(plan);
}

void run_ruled_jobs(const Plan& plan, const GenerateOptions& options, ProgressMeter& meter) {
  const DrawRules& rules = plan.request.draw_rules;
  create_folder(variant_folder(plan.folder, plan.variant, rules));
  const std::uint64_t memory = std::min(memory_limit(plan, options), plan.cost().least_memory);
  BuildContext build(plan.folder, plan.variant, options, {memory - uncounted_memory});
  KeptTables kept;
  const std::vector<std::vector<Material>> done = last_reads(plan);
  with_threads(options.threads, [&] {
    for (std::size_t nth = 0; nth < done.size(); ++nth) {
      const Job& job = plan.ruled_jobs[nth];
      solve_ruled_pair(build, rules, job, kept, [&](double share) { meter.advance(job, share, false); });
      for (const Material material : done[nth]) kept.erase(material);
    }
  });
}

}  // namespace crownhead
