#include "generator/plan/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "generator/plan/disk_model.hpp"
#include "generator/plan/memory_model.hpp"
#include "generator/ruled/entries.hpp"

namespace crownhead {
namespace {

/// Nanoseconds of CPU time a position, fitted to the rates in docs/performance.md.
double nanoseconds_each(const Variant& variant, TableId pair) {
  const Rules& rules = variant.rules();
  double time = 2.5 + 0.25 * std::max(0, pair.material.piece_count() - 6);
  if (pair.material.piece_count() > 8) time *= 1.8;  // such pairs outgrow a workstation's memory
  if (variant.flies(Piece::king)) time *= 1.1;
  if (rules.precedence != Precedence::free) time *= 1.1;
  time *= std::popcount((rules.king_jumps | rules.king_steps).bits()) / 4.0;
  return pair.metric == Metric::wdl ? time : 6 * time;
}

std::uint64_t whole_bytes(double bytes) { return static_cast<std::uint64_t>(std::min(bytes, 1e18)); }

void add_memory(Cost& cost, const WorkspaceNeed& need) {
  cost.least_memory = whole_bytes(uncounted_memory + need.least);
  cost.memory = whole_bytes(uncounted_memory + need.roomy);
  cost.scratch = whole_bytes(need.paged);
}

}  // namespace

std::set<Material> crowned_tables(const Variant& variant, Material pair) {
  std::set<Material> tables;
  for (const auto& [mover, waiter] : materials_of(pair)) {
    if (mover.men > 0 && variant.has_kings()) tables.insert({waiter, mover.crowned()});
  }
  return tables;
}

std::set<Material> tables_after_captures(const Variant& variant, const std::set<Material>& tables) {
  std::set<Material> smaller;
  for (const auto& [mover, waiter] : tables) {
    for (int kings = 0; kings <= waiter.kings; ++kings) {
      for (int men = 0; men <= waiter.men; ++men) {
        const Force left{kings, men};
        if (left == waiter || left.size() == 0) continue;
        smaller.insert({left, mover});
        if (mover.men > 0 && variant.has_kings()) smaller.insert({left, mover.crowned()});
      }
    }
  }
  return smaller;
}

Cost estimate_cost(const Plan& plan, TableId pair) {
  const Variant& variant = plan.variant;
  Cost cost;
  for (const Material material : materials_of(pair.material)) cost.positions += position_count(variant, material);
  const auto positions = static_cast<double>(cost.positions);
  cost.cpu_seconds = 0.002 + positions * nanoseconds_each(variant, pair) * 1e-9;
  cost.disk = whole_bytes(disk_bytes(variant, plan.sizes, pair));
  // A large journal shrinks while its files grow, though not quite as fast.
  cost.journal = std::min(cost.disk, std::max(GenerateOptions{}.most_copied_bytes, cost.disk / 4));
  add_memory(cost, workspace_need(variant, pair));
  return cost;
}

Cost estimate_upgrade(const Plan& plan, TableId pair, std::uint64_t bytes) {
  Cost cost = estimate_cost(plan, {pair.material});
  cost.memory = cost.least_memory = std::min(cost.least_memory, 4 * uncounted_memory);
  cost.cpu_seconds = 0.002 + static_cast<double>(bytes) * 3e-8;
  cost.disk = bytes;
  return cost;
}

Cost estimate_under_rules(const Plan& plan, const Job& job) {
  const Variant& variant = plan.variant;
  const Material pair = job.pair.material;
  const Limits limits = limits_of(plan.request.draw_rules, pair);
  const bool with_outcomes = std::ranges::count(job.writes, Metric::wdl, &TableId::metric) > 0;
  const double planes = RunPlanes(plan.request.draw_rules, pair).count();
  const double layers = has_two_counts(limits, pair) ? limits.quiet + 2 : planes;
  Cost cost = estimate_cost(plan, {pair});
  cost.cpu_seconds *=
      limits.is_ending() ? 1 + limits.ending * layers / 100 : (0.7 + planes / 2) * (job.with_needs ? 3 : 1);
  // With fresh counts hardly any outcome differs from the plain one. The more planes a king limit has, the more alike.
  const double outcome_bytes = static_cast<double>(cost.disk) * (0.01 + 1.25 * std::sqrt(planes - 1));
  // Under two counts, a position may need several pairs of them.
  const double need_bytes =
      static_cast<double>(cost.positions) * (1 + planes) / (has_two_counts(limits, pair) ? 7 : 16);
  cost.disk = static_cast<std::uint64_t>((with_outcomes ? outcome_bytes : 0) + (job.with_needs ? need_bytes : 0));
  const bool journal_has_needs = job.with_needs || (limits.is_ending() && pair.mover.men + pair.waiter.men > 0);
  cost.journal = whole_bytes(outcome_bytes + (journal_has_needs ? need_bytes : 0));
  add_memory(cost, workspace_need(variant, pair, plan.request.draw_rules, job.with_needs));
  return cost;
}

}  // namespace crownhead
