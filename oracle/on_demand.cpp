#include "crownhead/oracle/on_demand.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crownhead/generator/generate.hpp"
#include "crownhead/search/learning.hpp"
#include "oracle/build_hint.hpp"
#include "oracle/build_queue.hpp"
#include "platform/file.hpp"

namespace crownhead {
namespace {

/// From fewer, an evaluation is no better than the one that the rules give.
constexpr std::uint64_t least_positions_learned = 500'000;

/// A quick build comes unasked, so it does without the memory that would only make it quicker. 0 is the usual share.
std::uint64_t memory_for(const Plan& plan) {
  constexpr std::uint64_t modest = std::uint64_t{400} << 20;
  const Cost cost = plan.cost();
  const std::uint64_t limit = std::max(modest, cost.least_memory);
  return cost.cpu_seconds <= Budget{}.max_cpu_seconds && limit < memory_limit(plan, {}) ? limit : 0;
}

}  // namespace

TablesNeeded::TablesNeeded(const Plan& plan, const MissingTable& missing, int threads) : MissingTable(missing) {
  const BuildHint hint = build_hint(plan, threads);
  command = hint.command;
  cost = hint.cost;
  seconds = hint.seconds;
  message = missing_text(plan.folder, plan.variant, missing, hint);
}

OnDemand::OnDemand(Tablebase tablebase, Budget budget) : tablebase_(std::move(tablebase)), budget_(std::move(budget)) {
  if (!budget_.queue) budget_.queue = std::make_shared<BuildQueue>();
}

bool OnDemand::affords(const Plan& plan) const {
  return plan.cost().cpu_seconds < std::min(budget_.max_cpu_seconds, budget_.queue->cpu_seconds_left()) &&
         may_write_in(variant_folder(plan.folder, plan.variant, plan.request.draw_rules));
}

bool OnDemand::try_for(const Request& request) const {
  const auto planned = [&] { return make_plan(tablebase_.folder(), tablebase_.variant(), request); };
  Plan plan = planned();
  // A refusal need not wait for someone else's build, but what is left to do is known only after it.
  if (!plan.empty()) {
    if (!affords(plan)) return false;
    if (budget_.before_long_work) budget_.before_long_work();
    budget_.queue->in_turn(budget_, [&] {
      plan = planned();
      if (plan.empty() || !affords(plan)) return 0.0;
      const auto on_progress = [&](const Progress& progress) {
        budget_.require_time();
        if (budget_.on_progress) budget_.on_progress(progress);
      };
      const GenerateOptions options{
          .threads = budget_.threads, .memory = memory_for(plan), .on_progress = on_progress, .stop = budget_.stop};
      require_room(plan, options);
      if (budget_.on_build) budget_.on_build(plan);
      generate(plan, options);
      return std::exchange(plan, planned()).cost().cpu_seconds;
    });
  }
  tablebase_.refresh();
  return plan.empty();
}

bool OnDemand::try_for(TableId table) const {
  if (tablebase_.has(table)) return true;
  if (!budget_.builds(table.material.piece_count())) return false;
  const auto supplied = [&] {
    supply(tablebase_.missing(table), {});
    return tablebase_.has(table);
  };
  return within_tables(supplied).value_or(false);
}

bool OnDemand::try_to_learn(double cpu_seconds_searched) const {
  LearningOptions options{
      .threads = budget_.threads, .stop = budget_.stop, .on_progress = [&](double) { budget_.require_time(); }};
  const double usual = learning_cpu_seconds(tablebase_.variant(), options.positions);
  const double cost = std::min(usual, budget_.max_cpu_seconds);
  if (cpu_seconds_searched < cost) return true;
  options.positions = static_cast<std::uint64_t>(static_cast<double>(options.positions) * (cost / usual));
  const auto pays = [&] {
    return options.positions >= least_positions_learned && cost < budget_.queue->cpu_seconds_left() &&
           has_more_to_learn(tablebase_, options);
  };
  if (!pays()) return false;
  budget_.queue->in_turn(budget_, [&] {
    if (!pays()) return 0.0;
    if (budget_.on_learn) budget_.on_learn(cost);
    learn_evaluation(tablebase_, options);
    return cost;
  });
  return false;
}

void OnDemand::supply(const MissingTable& missing, const std::vector<TableId>& also_needed) const {
  const DrawRules& rules = missing.draw_rules;
  const std::filesystem::path path = table_path(tablebase_.folder(), tablebase_.variant(), missing.table, rules);
  if (std::error_code unknown; std::filesystem::exists(path, unknown)) {
    tablebase_.refresh();
    if ((rules.any() ? tablebase_ : tablebase_.plain()).has(missing.table)) return;
  }
  if (missing.table.material.piece_count() > budget_.most_pieces_built) throw MissingTable(missing);

  std::string request = fmt::format("{} {} {}", path.string(), tablebase_.rules().name, budget_.max_cpu_seconds);
  for (const TableId table : also_needed) request += file_name(table);
  if (const std::exception_ptr refusal = budget_.queue->refusal_of(request)) std::rethrow_exception(refusal);
  try {
    // Under draw rules the needs come with the outcomes, so one build does for both if there is time for it.
    if (rules.any() && try_for(Request{.materials = {missing.table.material}, .dtc = true, .draw_rules = rules}))
      return;
    if (try_for(request_for({&missing.table, 1}, rules))) return;
    // The command is to give the whole answer, and that is under the tablebase's rules.
    std::vector<TableId> tables = also_needed;
    tables.insert(tables.begin(), missing.table);
    const bool lacks_only_dtw = missing.table.metric == Metric::dtw && tablebase_.has({missing.table.material});
    const Request whole = request_for(tables, lacks_only_dtw ? rules : tablebase_.rules());
    throw TablesNeeded(make_plan(tablebase_.folder(), tablebase_.variant(), whole), missing, budget_.threads);
  } catch (const TablesNeeded&) {
    budget_.queue->note_refusal(request, std::current_exception());
    throw;
  } catch (const LimitExceeded&) {
    budget_.queue->note_refusal(request, std::current_exception());
    throw;
  }
}

}  // namespace crownhead
