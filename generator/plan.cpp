#include "crownhead/generator/plan.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "crownhead/compression/table_file.hpp"
#include "crownhead/generator/estimate.hpp"
#include "crownhead/generator/parallel.hpp"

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

void add_with_needs(const Variant& variant, Material pair, std::set<Material>& pairs) {
  if (!pairs.insert(pair).second) return;
  require_indexable(variant, pair);
  for (const Material next : next_pairs(variant, pair)) add_with_needs(variant, next, pairs);
}

}  // namespace

Material pair_of(Material material) {
  const auto key = [](Force force) { return std::tuple(force.men, force.kings); };
  return key(material.mover) >= key(material.waiter) ? material : material.swapped();
}

std::vector<Material> materials_of(Material pair) {
  if (pair == pair.swapped()) return {pair};
  return {pair, pair.swapped()};
}

bool is_finished(const std::filesystem::path& folder, const Variant& variant, TableId table) {
  const std::optional<File> file = File::open_to_read(table_path(folder, variant, table));
  return file && TableFile(*file, variant, table).form() == Form::standard;
}

Plan make_plan(const std::filesystem::path& folder, const Variant& variant, const Request& request) {
  std::set<Material> wanted;
  for (const Material material : request.materials) add_with_needs(variant, pair_of(material), wanted);
  // Within one split, a pair comes soon after its crowned relatives, while their sheets are still in memory.
  std::vector<Material> pairs(wanted.begin(), wanted.end());
  std::ranges::sort(pairs, {}, [](Material pair) {
    const Material large_first = pair.mover.size() >= pair.waiter.size() ? pair : pair.swapped();
    return std::tuple(pair.piece_count(), large_first.mover.size(), large_first.mover.men, large_first.waiter.men);
  });

  Plan plan{folder, variant, request, {}};
  for (const Metric metric : {Metric::wdl, Metric::dtw, Metric::dtc}) {
    if ((metric == Metric::dtw && !request.dtw) || (metric == Metric::dtc && !request.dtc)) continue;
    for (const Material pair : pairs) {
      bool finished = true;
      for (const Material material : materials_of(pair)) finished &= is_finished(folder, variant, {material, metric});
      if (finished) continue;
      Job job{{pair, metric}, {}, estimate_cost(variant, {pair, metric})};
      for (const Material next : next_pairs(variant, pair)) job.needs.push_back({next, metric});
      if (metric != Metric::wdl) job.needs.push_back({pair, Metric::wdl});
      plan.jobs.push_back(std::move(job));
    }
  }
  return plan;
}

Cost Plan::cost() const {
  Cost sum;
  std::uint64_t largest_journal = 0;
  for (const Job& job : jobs) {
    sum.positions += job.cost.positions;
    sum.cpu_seconds += job.cost.cpu_seconds;
    sum.disk += job.cost.disk;
    sum.least_memory = std::max(sum.least_memory, job.cost.least_memory);
    sum.memory = std::max(sum.memory, job.cost.memory);
    largest_journal = std::max(largest_journal, job.cost.disk);
  }
  sum.disk += largest_journal;
  return sum;
}

double Plan::seconds(int threads) const {
  return cost().cpu_seconds / (threads > 0 ? std::min(threads, available_threads()) : available_threads());
}

double Plan::critical_share() const {
  std::map<TableId, double> done_at;
  double longest = 0;
  for (const Job& job : jobs) {
    double start = 0;
    for (const TableId need : job.needs) start = std::max(start, done_at[need]);
    done_at[job.pair] = start + job.cost.cpu_seconds;
    longest = std::max(longest, done_at[job.pair]);
  }
  return jobs.empty() ? 0 : longest / cost().cpu_seconds;
}

}  // namespace crownhead
