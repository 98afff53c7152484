#include <algorithm>
#include <tuple>

#include "compression/ruled_file.hpp"
#include "crownhead/generator/ruled.hpp"
#include "crownhead/platform/parallel.hpp"
#include "generator/plan/estimate.hpp"
#include "generator/plan/progress_meter.hpp"
#include "generator/ruled/ruled_crossing.hpp"
#include "generator/ruled/ruled_pair.hpp"
#include "indexing/needs.hpp"

namespace crownhead {
namespace {

/// Up to here the needs take so little room that they are not worth asking for.
constexpr int pieces_always_with_needs = 3;

std::set<Material> pairs_behind(const Variant& variant, const std::set<Material>& materials) {
  std::set<Material> pairs;
  for (const Material material : materials) {
    require_indexable(variant, material);
    for (const TableId table : tables_behind(variant, {material})) pairs.insert(pair_of(table.material));
  }
  return pairs;
}

/// For each job, the tables that no later job reads.
std::vector<std::vector<Material>> last_reads(const Plan& plan) {
  std::map<Material, std::size_t> last;
  for (std::size_t nth = 0; nth < plan.jobs.size(); ++nth) {
    const Material pair = plan.jobs[nth].pair.material;
    for (const std::set<Material>& tables : {std::set{pair, pair.swapped()}, crowned_tables(plan.variant, pair),
                                             tables_after_captures(plan.variant, {pair, pair.swapped()})}) {
      for (const Material material : tables) last[material] = nth;
    }
  }
  std::vector<std::vector<Material>> done(plan.jobs.size());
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
Cost ruled_cost(const RuledPlan& plan, Material pair) {
  const Variant& variant = plan.plain.variant;
  const Limits limits = limits_of(plan.rules, pair);
  const bool with_needs = plan.missing.contains({pair, Metric::dtc});
  const double planes = RunPlanes(plan.rules, pair).count();
  const double layers = has_two_counts(limits, pair) ? limits.quiet + 2 : planes;
  Cost cost = estimate_cost(variant, {pair});
  cost.cpu_seconds *= limits.is_ending() ? 1 + limits.ending * layers / 40 : (0.7 + planes / 2) * (with_needs ? 3 : 1);
  const double outcome_bytes = static_cast<double>(cost.disk) * (planes - 0.9);
  const double need_bytes = static_cast<double>(cost.positions) * (1 + planes) / 16;
  cost.disk =
      static_cast<std::uint64_t>((plan.missing.contains({pair}) ? outcome_bytes : 0) + (with_needs ? need_bytes : 0));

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

void add_kept_memory(RuledPlan& plan) {
  const Variant& variant = plan.ruled.variant;
  const std::vector<std::vector<Material>> done = last_reads(plan.ruled);
  double held = 0;
  for (std::size_t nth = 0; nth < done.size(); ++nth) {
    Job& job = plan.ruled.jobs[nth];
    double peak = held;
    for (const Material material : materials_of(job.pair.material)) {
      peak += kept_bytes(variant, plan.rules, material, false);
      held += kept_bytes(variant, plan.rules, material, true);
    }
    for (const Material material : done[nth]) held -= kept_bytes(variant, plan.rules, material, true);
    job.cost.memory = job.cost.least_memory += static_cast<std::uint64_t>(std::min(peak, 1e18));
  }
}

void solve_ruled(const RuledPlan& plan, const GenerateOptions& options) {
  const Plan& ruled = plan.ruled;
  create_folder(ruled_folder(ruled.folder, ruled.variant, plan.rules));
  const std::uint64_t memory = std::min(memory_limit(ruled, options), ruled.cost().least_memory);
  BuildContext build(ruled.folder, ruled.variant, options, {memory - uncounted_memory});
  ProgressMeter meter(ruled, options);
  KeptTables kept;
  const std::vector<std::vector<Material>> done = last_reads(ruled);
  with_threads(options.threads, [&] {
    for (std::size_t nth = 0; nth < done.size(); ++nth) {
      const Job& job = ruled.jobs[nth];
      solve_ruled_pair(build, plan, job.pair.material, kept, [&](double share) { meter.advance(job, share, false); });
      for (const Material material : done[nth]) kept.erase(material);
    }
  });
}

}  // namespace

Cost RuledPlan::cost() const {
  const Cost first = plain.cost();
  const Cost second = ruled.cost();
  return {first.positions + second.positions, first.cpu_seconds + second.cpu_seconds, first.disk + second.disk,
          std::max(first.least_memory, second.least_memory), std::max(first.memory, second.memory)};
}

RuledPlan make_ruled_plan(const std::filesystem::path& folder, const Variant& variant, const DrawRules& rules,
                          const Request& request) {
  require_playable(variant, rules);
  Request plain = request;
  plain.keep_forms = request.keep_forms || request.dtw || request.dtc;
  plain.dtc = false;
  RuledPlan plan{rules, make_plan(folder, variant, plain), {folder, variant, request}};
  std::set<Material> unfinished;
  for (const Material pair : pairs_behind(variant, {request.materials.begin(), request.materials.end()})) {
    const bool with_needs = request.dtw || request.dtc || pair.piece_count() <= pieces_always_with_needs ||
                            limits_of(rules, pair).group != 0;
    for (const Material material : materials_of(pair)) {
      for (const TableId table : {TableId{material}, TableId{material, Metric::dtc}}) {
        if (table.metric == Metric::dtc && !with_needs) continue;
        if (std::optional<File> file = File::open_to_read(ruled_path(folder, variant, rules, table))) {
          std::ignore = RuledFile(std::move(*file), variant, rules, table);
          continue;
        }
        plan.missing.insert(table);
        unfinished.insert(pair);
      }
    }
  }
  const std::set<Material> behind = pairs_behind(variant, unfinished);
  std::vector<Material> pairs(behind.begin(), behind.end());
  // Each comes soon after its crowned relatives, so that those need not be kept for long.
  std::ranges::sort(pairs, {}, [](Material pair) {
    const auto [large, small] = pair.mover.size() >= pair.waiter.size() ? pair : pair.swapped();
    return std::tuple(pair.piece_count(), large.size(), large.men, small.men);
  });
  for (const Material pair : pairs) plan.ruled.jobs.push_back({{pair}, {}, ruled_cost(plan, pair)});
  add_kept_memory(plan);
  return plan;
}

void require_room(const RuledPlan& plan, const GenerateOptions& options) {
  for (const Plan* const part : {&plan.plain, &plan.ruled}) {
    if (!part->empty()) require_room(*part, options);
  }
}

void generate(const RuledPlan& plan, const GenerateOptions& options) {
  require_room(plan, options);
  // Differences are taken from the standard form, since the compact one leaves blocks out.
  Plan solving = plan.plain;
  solving.compactions.clear();
  generate(solving, options);
  if (!plan.missing.empty()) solve_ruled(plan, options);
  generate({.folder = solving.folder,
            .variant = solving.variant,
            .request = solving.request,
            .compactions = plan.plain.compactions},
           options);
}

}  // namespace crownhead
