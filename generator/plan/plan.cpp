#include "crownhead/generator/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>
#include <tuple>

#include "compression/ruled_file.hpp"
#include "compression/table_file.hpp"
#include "crownhead/platform/parallel.hpp"
#include "generator/plan/estimate.hpp"
#include "generator/plan/packing_estimate.hpp"
#include "generator/ruled/entries.hpp"

namespace crownhead {
namespace {

/// The pairs that one capture or one crowning leads to. All others follow from these.
std::set<Material> next_pairs(const Variant& variant, Material pair) {
  std::set<Material> next;
  for (const auto& [own, other] : materials_of(pair)) {
    if (own.men > 0 && variant.has_kings()) next.insert(pair_of({own.crowned(), other}));
    for (const Piece piece : {Piece::man, Piece::king}) {
      if (own.size() > 1 && own.count(piece) > 0) next.insert(pair_of({own.without(piece), other}));
    }
  }
  return next;
}

void add_with_smaller(const Variant& variant, Material pair, std::set<Material>& pairs) {
  if (!pairs.insert(pair).second) return;
  require_indexable(variant, pair);
  for (const Material next : next_pairs(variant, pair)) add_with_smaller(variant, next, pairs);
}

/// How many of a pair's tables are in each state.
struct PairState {
  int missing = 0;  ///< or outdated
  int standard = 0;
  int compact = 0;
  int packed_compact = 0;  ///< the compact ones of an older format
  int outdated = 0;
  std::uint64_t bytes = 0;
  std::uint64_t old_bytes = 0;  ///< of standard ones in an older format

  PairState(const Plan& plan, TableId pair) {
    for (const Material material : materials_of(pair.material)) {
      const std::optional<TableFile> file = find_table_file(plan.folder, plan.variant, {material, pair.metric});
      ++(!file || file->is_outdated() ? missing : file->header().is_compact() ? compact : standard);
      if (!file) continue;
      const TableHeader& header = file->header();
      bytes += file->size();
      if (file->is_outdated()) ++outdated;
      if (header.is_compact() && header.version < compact_format) ++packed_compact;
      if (!header.is_compact() && header.version < standard_format) old_bytes += file->size();
    }
  }
};

void add_job(Plan& plan, TableId pair) {
  plan.jobs.push_back({pair, pairs_before(plan.variant, pair), estimate_cost(plan, pair)});
}

/// Solves a pair if it is missing, and brings it to the form that is asked for.
void plan_pair(Plan& plan, TableId pair) {
  const Request& request = plan.request;
  const PairState state(plan, pair);
  const bool solve = state.missing > 0;
  if (!solve && state.compact == 0 && state.old_bytes == 0) plan.sizes[pair] = state.bytes;
  const bool expand = !solve && request.standard && state.compact > 0;
  if (solve || expand) add_job(plan, pair);
  if (expand) {
    plan.jobs.back().kind = JobKind::expand;
    plan.jobs.back().cost.journal = plan.jobs.back().cost.disk;
    plan.jobs.back().cost.cpu_seconds = expansion_seconds(plan, pair);
  }
  const bool renew = state.packed_compact > 0 && (request.compact || request.upgrade);
  const bool wants_compact = request.compact ? solve || state.standard > 0 : solve && state.compact > 0;
  if (!request.standard && (renew || wants_compact)) {
    plan.jobs.push_back({pair, renew ? pairs_before(plan.variant, pair) : std::vector<TableId>{},
                         estimate_compaction(plan, pair), JobKind::compact});
  }
}

/// Adds a job if the pair lacks a file under the request's rules. Throws CorruptTable for one that is damaged.
void plan_under_rules(Plan& plan, Material pair) {
  // Up to here the dtc tables take so little room that they are not worth asking for.
  constexpr int pieces_always_with_needs = 3;
  const Request& request = plan.request;
  Job job{.pair = {pair}, .rests_on = pairs_before(plan.variant, {pair}), .kind = JobKind::solve_under_rules};
  job.with_needs = request.dtw || request.dtc || pair.piece_count() <= pieces_always_with_needs ||
                   TableEntries(request.draw_rules, pair).is_run_into();
  for (const Material material : materials_of(pair)) {
    for (const TableId table : {TableId{material}, TableId{material, Metric::dtc}}) {
      const std::optional<RuledFile> file = find_ruled_file(plan.folder, plan.variant, request.draw_rules, table);
      if (file ? !file->is_outdated() : table.metric == Metric::dtc && !job.with_needs) continue;
      job.writes.push_back(table);
    }
  }
  if (job.writes.empty()) return;
  job.with_needs = job.with_needs || std::ranges::count(job.writes, Metric::dtc, &TableId::metric) > 0;
  job.cost = estimate_under_rules(plan, job);
  plan.jobs.push_back(std::move(job));
}

/// Within one split, a pair comes soon after its crowned relatives, while their sheets are still in memory.
std::vector<Material> in_solving_order(const std::set<Material>& wanted) {
  std::vector<Material> pairs(wanted.begin(), wanted.end());
  std::ranges::sort(pairs, {}, [](Material pair) {
    const Material large_first = pair.mover.size() >= pair.waiter.size() ? pair : pair.swapped();
    return std::tuple(pair.piece_count(), large_first.mover.size(), large_first.mover.men, large_first.waiter.men);
  });
  return pairs;
}

/// Adds the jobs that convert a pair by itself. The others need the tables behind theirs, so they go into the sets:
/// older compact pairs, and pairs whose dtc is outdated, which no conversion can put right.
void plan_upgrades(Plan& plan, std::set<Material>& wanted, std::set<Material>& with_dtc) {
  for (const Metric metric : {Metric::wdl, Metric::dtw, Metric::dtc}) {
    std::set<Material> present;
    for (const Material material : materials_in(plan.folder, plan.variant, metric)) present.insert(pair_of(material));
    for (const Material pair : in_solving_order(present)) {
      const PairState state(plan, {pair, metric});
      if (state.packed_compact > 0) {
        add_with_smaller(plan.variant, pair, wanted);
      } else if (state.outdated > 0) {
        add_with_smaller(plan.variant, pair, with_dtc);
      } else if (state.old_bytes > 0) {
        const TableId old{pair, metric};
        plan.jobs.push_back({old, {}, estimate_upgrade(plan, old, state.old_bytes), JobKind::upgrade});
      }
    }
  }
}

/// The pairs that have an outdated file under the rules, and all behind those.
std::set<Material> outdated_under(const Plan& plan, const DrawRules& rules) {
  std::set<Material> pairs;
  for (const Metric metric : {Metric::wdl, Metric::dtc}) {
    for (const Material material : materials_in(plan.folder, plan.variant, metric, rules)) {
      const std::optional<RuledFile> file = find_ruled_file(plan.folder, plan.variant, rules, {material, metric});
      if (file && file->is_outdated()) add_with_smaller(plan.variant, pair_of(material), pairs);
    }
  }
  return pairs;
}

void mark_part(Plan& plan) {
  const Request& request = plan.request;
  const auto [row, column, side] = *request.part;
  if (side < 1 || side > PairPart::max_side || row < 1 || row > side || column < 1 || column > side) {
    throw InvalidInput(
        fmt::format("a part's row and column go from 1 to its grid's side, which is at most {}", PairPart::max_side));
  }
  if (request.materials.size() != 1 || request.compact || request.upgrade) {
    throw InvalidInput("a part is of one material, and cannot be made compact or upgraded");
  }
  const bool ruled = request.draw_rules.any();
  const Metric last = request.dtc ? Metric::dtc : request.dtw ? Metric::dtw : Metric::wdl;
  const TableId pair{pair_of(request.materials.front()), ruled ? Metric::wdl : last};
  const JobKind kind = ruled ? JobKind::solve_under_rules : JobKind::solve;
  const auto job =
      std::ranges::find_if(plan.jobs, [&](const Job& one) { return one.pair == pair && one.kind == kind; });
  if (job == plan.jobs.end()) return;
  job->part = request.part;
  const int parts = side * side / (pair.material == pair.material.swapped() && row != column ? 2 : 1);
  job->cost.positions /= parts;
  job->cost.cpu_seconds /= parts;
  job->cost.disk /= parts;
  job->cost.journal /= parts;
  std::erase_if(plan.jobs, [&](const Job& other) { return other.kind == JobKind::compact && other.pair == pair; });
}

}  // namespace

Material pair_of(Material material) {
  const auto key = [](Force force) { return std::tuple(force.men, force.kings); };
  return key(material.mover) >= key(material.waiter) ? material : material.swapped();
}

std::vector<TableId> pairs_before(const Variant& variant, TableId pair) {
  std::vector<TableId> pairs;
  for (const Material next : next_pairs(variant, pair.material)) pairs.push_back({next, pair.metric});
  if (pair.metric != Metric::wdl) pairs.push_back({pair.material, Metric::wdl});
  return pairs;
}

std::vector<Material> materials_of(Material pair) {
  if (pair == pair.swapped()) return {pair};
  return {pair, pair.swapped()};
}

bool is_finished(const std::filesystem::path& folder, const Variant& variant, TableId table, const DrawRules& rules) {
  if (rules.any()) {
    const std::optional<RuledFile> file = find_ruled_file(folder, variant, rules, table);
    return file && !file->is_outdated();
  }
  const std::optional<TableFile> file = find_table_file(folder, variant, table);
  return file && !file->header().is_compact() && !file->is_outdated();
}

Plan make_plan(const std::filesystem::path& folder, const Variant& variant, const Request& request,
               PairSizes measured) {
  if (request.compact && request.standard) throw InvalidInput("tables are compact or standard, not both");
  Plan plan{folder, variant, request, {}, std::move(measured)};
  std::set<Material> wanted;
  for (const Material material : request.materials) add_with_smaller(variant, pair_of(material), wanted);
  const std::set<Material> with_dtw = request.dtw ? wanted : std::set<Material>{};
  std::set<Material> with_dtc = request.dtc && !request.draw_rules.any() ? wanted : std::set<Material>{};
  std::set<Material> under_rules = request.draw_rules.any() ? wanted : std::set<Material>{};
  if (request.upgrade) {
    // Only that set has ever changed.
    const DrawRules rules = request.draw_rules.any() ? request.draw_rules
                                                     : built_in_draw_rules(variant, "lidraughts").value_or(DrawRules{});
    const std::set<Material> outdated = rules.any() ? outdated_under(plan, rules) : std::set<Material>{};
    if (!outdated.empty()) plan.request.draw_rules = rules;
    under_rules.insert(outdated.begin(), outdated.end());
    wanted.insert(outdated.begin(), outdated.end());
  }
  if (!under_rules.empty()) require_playable(variant, plan.request.draw_rules);
  if (request.upgrade) {
    plan_upgrades(plan, wanted, with_dtc);
    wanted.insert(with_dtc.begin(), with_dtc.end());
  }

  for (const Material pair : in_solving_order(wanted)) {
    plan_pair(plan, {pair});
    // Right behind the plain job, whose sheets are then still in memory.
    if (under_rules.contains(pair)) plan_under_rules(plan, pair);
  }
  for (const Metric metric : {Metric::dtw, Metric::dtc}) {
    for (const Material pair : in_solving_order(metric == Metric::dtw ? with_dtw : with_dtc)) {
      plan_pair(plan, {pair, metric});
    }
  }
  std::ranges::stable_sort(plan.jobs, {},
                           [](const Job& job) { return std::max(job.kind, JobKind::solve_under_rules); });
  if (request.part) mark_part(plan);
  return plan;
}

Cost Plan::cost() const {
  Cost sum;
  std::uint64_t largest_journal = 0;
  std::vector<std::uint64_t> packings;
  for (const Job& job : jobs) {
    sum.positions += job.cost.positions;
    sum.cpu_seconds += job.cost.cpu_seconds;
    if (!job.converts()) sum.disk += job.cost.disk;  // a conversion frees at least as much as it takes
    sum.least_memory = std::max(sum.least_memory, job.cost.least_memory);
    sum.memory = std::max(sum.memory, job.cost.memory);
    if (job.kind == JobKind::compact) packings.push_back(job.cost.disk);
    largest_journal = std::max(largest_journal, job.converts() ? job.cost.disk : job.cost.journal);
  }
  // Pairs are made compact side by side, the largest first.
  std::ranges::sort(packings, std::greater{});
  packings.resize(std::min<std::size_t>(packings.size(), available_threads()));
  sum.disk += std::max(largest_journal, std::reduce(packings.begin(), packings.end()));
  return sum;
}

double Plan::seconds(int threads) const {
  return cost().cpu_seconds / std::min(threads_meant(threads), available_threads());
}

double Plan::critical_share() const {
  std::array<std::map<TableId, double>, 2> done_at;  // without and with draw rules
  double longest = 0;
  for (const Job& job : jobs) {
    if (job.converts()) break;
    auto& own = done_at[job.is_plain() ? 0 : 1];
    double start = done_at[0][job.pair];
    for (const TableId earlier : job.rests_on) start = std::max(start, own[earlier]);
    own[job.pair] = start + job.cost.cpu_seconds;
    longest = std::max(longest, own[job.pair]);
  }
  return longest > 0 ? longest / cost().cpu_seconds : 0;
}

}  // namespace crownhead
