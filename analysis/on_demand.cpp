#include "crownhead/analysis/on_demand.hpp"

#include <algorithm>

#include "analysis/build_hint.hpp"
#include "crownhead/generator/generate.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "platform/file.hpp"

namespace crownhead {

TablesNeeded::TablesNeeded(const Plan& plan, TableId missing, int threads)
    : MissingTable(plan.folder, plan.variant, missing) {
  const BuildHint hint = build_hint(plan, threads);
  command = hint.command;
  cost = hint.cost;
  seconds = hint.seconds;
  message = missing_text(table_path(plan.folder, plan.variant, missing), hint);
}

/// The right to build, while it lives.
class BuildQueue::Turn {
 public:
  Turn(BuildQueue& queue, BuildTerms::Clock::time_point deadline) : queue_(queue) {
    std::unique_lock lock(queue.mutex_);
    if (!queue.turn_over_.wait_until(lock, deadline, [&] { return !queue.building_; })) {
      throw OutOfTime("other tables are being built; ask again shortly");
    }
    queue.building_ = true;
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    const std::scoped_lock lock(queue_.mutex_);
    queue_.building_ = false;
    queue_.turn_over_.notify_all();
  }

  void spend(double cpu_seconds) const {
    const std::scoped_lock lock(queue_.mutex_);
    queue_.cpu_seconds_left_ -= cpu_seconds;
  }

 private:
  BuildQueue& queue_;
};

double BuildQueue::cpu_seconds_left() {
  const std::scoped_lock lock(mutex_);
  return cpu_seconds_left_;
}

void OnDemand::require(const Request& wanted) {
  Request request = wanted;
  request.keep_forms = true;
  supply(request, {});
}

void OnDemand::require_table(TableId table, const BuildTerms& terms) { supply(request_for({&table, 1}), terms); }

void OnDemand::require_table(const DrawRules& rules, TableId table, const BuildTerms& terms) {
  const auto affordable = [&] {
    RuledPlan plan =
        make_ruled_plan(tablebase_.folder(), tablebase_.variant(), rules,
                        {.materials = {table.material}, .dtc = table.metric != Metric::wdl, .keep_forms = true});
    if (plan.empty() || affords(plan.cost(), terms)) return plan;
    throw MissingRuledTable("the value under draw rules is unknown, as " +
                                missing_text(ruled_path(tablebase_.folder(), tablebase_.variant(), rules, table),
                                             build_hint(plan, table, options_.generate.threads)),
                            table);
  };
  if (!affordable().empty()) {
    const BuildQueue::Turn turn(*queue_, terms.deadline);
    const RuledPlan plan = affordable();
    turn.spend(plan.cost().cpu_seconds);
    for (const Plan* const part : {&plan.plain, &plan.ruled}) {
      if (options_.on_build && !part->jobs.empty()) options_.on_build(*part);
    }
    generate(plan, options_until(terms.deadline));
  }
  tablebase_.refresh();
}

bool OnDemand::affords(const Cost& cost, const BuildTerms& terms) const {
  return terms.may_build && cost.cpu_seconds < std::min(options_.max_cpu_seconds, queue_->cpu_seconds_left()) &&
         may_write_in(variant_folder(tablebase_.folder(), tablebase_.variant()));
}

void OnDemand::supply(const Request& request, const BuildTerms& terms) {
  // A refusal need not wait for someone else's build, but what is left to do is known only after it.
  if (!affordable_plan(request, terms).jobs.empty()) {
    const BuildQueue::Turn turn(*queue_, terms.deadline);
    const Plan plan = affordable_plan(request, terms);
    turn.spend(plan.cost().cpu_seconds);
    build(plan, terms.deadline);
  }
  tablebase_.refresh();
}

Plan OnDemand::affordable_plan(const Request& request, const BuildTerms& terms) const {
  const std::filesystem::path& folder = tablebase_.folder();
  const Variant& variant = tablebase_.variant();
  Plan plan = make_plan(folder, variant, request);
  if (plan.jobs.empty() || affords(plan.cost(), terms)) return plan;

  std::vector<TableId> tables = tables_of(request);
  const auto absent = std::ranges::find_if(tables, [&](TableId table) { return !tablebase_.has(table); });
  const TableId missing = absent != tables.end() ? *absent : plan.jobs.back().pair;
  if (terms.also_needed.empty()) throw TablesNeeded(plan, missing, options_.generate.threads);
  tables.insert(tables.end(), terms.also_needed.begin(), terms.also_needed.end());
  throw TablesNeeded(make_plan(folder, variant, request_for(tables)), missing, options_.generate.threads);
}

void OnDemand::build(const Plan& plan, BuildTerms::Clock::time_point deadline) const {
  if (options_.on_build && !plan.jobs.empty()) options_.on_build(plan);
  generate(plan, options_until(deadline));
}

GenerateOptions OnDemand::options_until(BuildTerms::Clock::time_point deadline) const {
  GenerateOptions options = options_.generate;
  options.on_progress = [this, deadline](const Progress& progress) {
    if (BuildTerms::Clock::now() > deadline) throw OutOfTime("the tables are not finished yet; ask again to carry on");
    if (options_.generate.on_progress) options_.generate.on_progress(progress);
  };
  return options;
}

}  // namespace crownhead
