#include <algorithm>

#include "crownhead/generator/generate.hpp"
#include "crownhead/rules/errors.hpp"
#include "generator/plan/disk_model.hpp"
#include "platform/temporary_folder.hpp"

namespace crownhead {
namespace {

constexpr double most_pilot_seconds = 0.7;
constexpr double most_pilot_share = 0.05;

/// The plan's own smallest pairs, as many pieces as can be solved in passing. Empty if that would tell nothing new.
Request pilot_request(const Plan& plan) {
  std::map<int, double> seconds;
  double all = 0;
  for (const Job& job : plan.jobs) {
    all += job.cost.cpu_seconds;
    if (job.kind == JobKind::solve) seconds[job.pair.material.piece_count()] += job.cost.cpu_seconds;
  }
  int pieces = 0;
  for (double left = std::min(most_pilot_seconds, most_pilot_share * all); const auto& [count, cost] : seconds) {
    left -= cost;
    if (left >= 0) pieces = count;
  }
  Request request;
  if (pieces < least_telling_pieces) return request;
  for (const Job& job : plan.jobs) {
    if (job.kind != JobKind::solve || job.pair.material.piece_count() > pieces) continue;
    request.materials.push_back(job.pair.material);
    request.dtw = request.dtw || job.pair.metric == Metric::dtw;
    request.dtc = request.dtc || job.pair.metric == Metric::dtc;
  }
  return request;
}

}  // namespace

Plan after_pilot(const Plan& plan, const GenerateOptions& options) {
  const Request request = pilot_request(plan);
  if (request.materials.empty()) return plan;
  PairSizes sizes;
  try {
    const TemporaryFolder folder("pilot");
    const Plan pilot = make_plan(folder.path(), plan.variant, request);
    generate(pilot, {.threads = options.threads, .memory = pilot.cost().least_memory, .stop = options.stop});
    sizes = make_plan(folder.path(), plan.variant, request).sizes;
  } catch (const StorageError&) {
    return plan;  // an estimate is not worth a failed build
  }
  return make_plan(plan.folder, plan.variant, plan.request, std::move(sizes));
}

}  // namespace crownhead
