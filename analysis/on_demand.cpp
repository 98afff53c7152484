#include "crownhead/analysis/on_demand.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/text.hpp"
#include "probe/generate_command.hpp"

namespace crownhead {
namespace {

std::vector<TableId> requested_tables(const Request& request) {
  std::vector<TableId> tables;
  for (const Material material : request.materials) {
    if (request.dtw) tables.push_back({material, Metric::dtw});
    if (request.dtc) tables.push_back({material, Metric::dtc});
    tables.push_back({material, Metric::wdl});
  }
  return tables;
}

}  // namespace

TablesNeeded::TablesNeeded(const Plan& plan, TableId missing, int threads)
    : MissingTable(plan.folder, plan.variant, missing),
      command(generate_command(plan.folder, plan.variant, requested_tables(plan.request))),
      cost(plan.cost()),
      seconds(plan.seconds(threads)),
      message(fmt::format("{} is missing; it takes about {}, {} of memory and {} of disk to build with: {}",
                          table_path(plan.folder, plan.variant, missing).string(), duration_text(seconds),
                          bytes_text(cost.memory), bytes_text(cost.disk), command)) {}

void OnDemand::require(const Request& wanted) {
  Request request = wanted;
  request.keep_forms = true;
  const auto affordable_plan = [&] {
    Plan plan = make_plan(tablebase_.folder(), tablebase_.variant(), request);
    if (plan.cost().cpu_seconds > options_.max_cpu_seconds) {
      const std::vector<TableId> tables = requested_tables(request);
      const auto absent = std::ranges::find_if(tables, [&](TableId table) { return !tablebase_.has(table); });
      throw TablesNeeded(plan, absent != tables.end() ? *absent : plan.jobs.back().pair, options_.generate.threads);
    }
    return plan;
  };
  // A refusal need not wait for someone else's build, but what is left to do is known only after it.
  if (!affordable_plan().jobs.empty()) {
    const std::scoped_lock lock(building_);
    const Plan plan = affordable_plan();
    if (options_.on_build && !plan.jobs.empty()) options_.on_build(plan);
    generate(plan, options_.generate);
  }
  tablebase_.refresh();
}

}  // namespace crownhead
