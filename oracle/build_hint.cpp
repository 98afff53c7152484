#include "oracle/build_hint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "crownhead/generator/generate.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "indexing/tables_behind.hpp"
#include "platform/file.hpp"
#include "platform/machine.hpp"
#include "platform/text.hpp"
#include "probe/generate_command.hpp"

namespace crownhead {
namespace {

/// Empty if the plan fits.
std::string lack_of_room(const Plan& plan, const GenerateOptions& options) {
  try {
    require_room(plan, options);
    return "";
  } catch (const LimitExceeded& limit) {
    return limit.what();
  }
}

/// A command need not name a material that is built for the sake of another.
Request without_implied(const Variant& variant, Request request) {
  std::set<Material> implied;
  for (const Material material : request.materials) {
    for (const TableId behind : tables_behind(variant, {material})) {
      if (pair_of(behind.material) != pair_of(material)) implied.insert(behind.material);
    }
  }
  std::erase_if(request.materials, [&](Material material) { return implied.contains(material); });
  return request;
}

std::vector<TableId> tables_of(const Request& request) {
  std::vector<TableId> tables;
  for (const Material material : request.materials) {
    if (request.dtw) tables.push_back({material, Metric::dtw});
    if (request.dtc) tables.push_back({material, Metric::dtc});
    tables.push_back({material, Metric::wdl});
  }
  return tables;
}

}  // namespace

std::string price_text(const Cost& cost, double seconds) {
  constexpr double least_shown = 0.1;
  return fmt::format("about {}, {} of memory and {} of disk", duration_text(std::max(seconds, least_shown)),
                     bytes_text(cost.memory), bytes_text(cost.disk));
}

std::string BuildHint::text() const {
  if (!obstacle.empty()) return "it cannot be built here: " + obstacle;
  const std::string proviso =
      read_only_folder.empty() ? ""
                               : fmt::format("{} is read-only, but for those who may write there ", read_only_folder);
  return fmt::format("{}it takes {} to build with: {}", proviso, price_text(cost, seconds), command);
}

Request request_for(std::span<const TableId> tables, const DrawRules& rules) {
  Request request{.draw_rules = rules};
  for (const TableId table : tables) {
    request.materials.push_back(table.material);
    request.dtw |= table.metric == Metric::dtw;
    request.dtc |= table.metric == Metric::dtc;
  }
  return request;
}

BuildHint build_hint(const Plan& plan, int threads) {
  BuildHint hint{.obstacle = lack_of_room(plan, {.memory = machine_memory()}),
                 .cost = plan.cost(),
                 .seconds = plan.seconds(threads)};
  if (!hint.obstacle.empty()) return hint;
  hint.cost.memory = expected_memory(plan, {.threads = threads});
  hint.command = generate_command(plan.folder, plan.variant, tables_of(without_implied(plan.variant, plan.request)),
                                  plan.request.draw_rules);
  if (!lack_of_room(plan, {}).empty()) hint.command += fmt::format(" --memory {}M", (hint.cost.least_memory >> 20) + 1);
  if (const std::filesystem::path folder = variant_folder(plan.folder, plan.variant); !may_write_in(folder)) {
    hint.read_only_folder = folder.string();
  }
  return hint;
}

BuildHint build_hint(const Tablebase& tablebase, std::span<const TableId> tables, int threads) {
  try {
    return build_hint(make_plan(tablebase.folder(), tablebase.variant(), request_for(tables, tablebase.rules())),
                      threads);
  } catch (const Error& fault) {
    return {.obstacle = fault.what()};
  }
}

std::string missing_text(const std::filesystem::path& folder, const Variant& variant, const MissingTable& missing,
                         const BuildHint& hint) {
  return fmt::format("{}{}; {}", missing.draw_rules.any() ? "the value under draw rules is unknown, as " : "",
                     absence_text(folder, variant, missing.table, missing.draw_rules), hint.text());
}

std::string missing_text(const Tablebase& tablebase, const MissingTable& missing, int threads) {
  const Tablebase& tables = missing.table.metric == Metric::dtw ? tablebase.plain() : tablebase;
  return missing_text(tables.folder(), tables.variant(), missing, build_hint(tables, {&missing.table, 1}, threads));
}

std::string no_tables_text(const Tablebase& tablebase, int threads) {
  constexpr int pieces = 4;
  const std::filesystem::path& folder = tablebase.folder();
  const Variant& variant = tablebase.variant();
  const Plan plan =
      make_plan(folder, variant, {.materials = materials_up_to(variant, pieces), .draw_rules = tablebase.rules()});
  return fmt::format("no tables in {} yet; the smallest take {} to build with: crownhead generate --pieces {}{}",
                     variant_folder(folder, variant, tablebase.rules()).string(),
                     price_text(plan.cost(), plan.seconds(threads)), pieces,
                     place_options(folder, variant, tablebase.rules()));
}

}  // namespace crownhead
