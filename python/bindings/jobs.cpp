// Builds, and the Control through which Python watches and stops any work that may take long.

#include "crownhead/generator/generate.hpp"
#include "platform/text.hpp"
#include "python/bindings/bindings.hpp"

namespace crownhead::python {
namespace {

py::object latest_progress(Control& control) {
  const std::optional<Progress> progress = [&] {
    const std::scoped_lock lock(control.mutex);
    return control.progress;
  }();
  if (!progress) return py::none();
  return py::make_tuple(file_name(progress->table), progress->positions, progress->total, progress->seconds,
                        progress->positions_per_second, progress->seconds_left, progress->waiting);
}

Plan plan_of(Text folder, const Game& game, const Texts& materials, bool dtw, bool dtc, std::optional<bool> compact,
             Text draw_rules) {
  return after_pilot(make_plan(folder, game.variant,
                               {.materials = materials_named(game.variant, materials),
                                .dtw = dtw,
                                .dtc = dtc,
                                .compact = compact.value_or(false),
                                .standard = compact == false,
                                .draw_rules = RuleChoice(game.variant, draw_rules).for_positions()}));
}

py::tuple describe_plan(const Plan& plan, int threads) {
  Texts tables;
  Texts compactions;
  const std::filesystem::path folder = variant_folder("", plan.variant, plan.request.draw_rules).filename();
  for (const Job& job : plan.jobs) {
    for (const TableId table : job.writes) tables.push_back((folder / file_name(table)).generic_string());
    if (job.kind == JobKind::solve_under_rules) continue;
    for (const Material material : materials_of(job.pair.material)) {
      (job.is_plain() ? tables : compactions).push_back(file_name({material, job.pair.metric}));
    }
  }
  const Cost cost = plan.cost();
  return py::make_tuple(tables, compactions, cost.positions, plan.seconds(threads), cost.disk, cost.memory,
                        cost.least_memory);
}

void run_plan(const Plan& plan, std::uint64_t memory, const Control& control) {
  const Budget& budget = control.budget;
  generate(plan, {.threads = budget.threads, .memory = memory, .on_progress = budget.on_progress, .stop = budget.stop});
}

}  // namespace

Control::Control(std::optional<double> build_seconds, std::optional<double> proof_seconds, int threads)
    : budget{.max_cpu_seconds = build_seconds.value_or(0),
             .most_pieces_built = build_seconds ? max_pieces : 0,
             .proof_seconds = proof_seconds,
             .threads = threads,
             .stop = stop.get_token(),
             .on_progress = [this](const Progress& latest) {
               const std::scoped_lock lock(mutex);
               progress = latest;
             }} {}

void bind_jobs(py::module_& module) {
  py::class_<Control>(module, "Control")
      .def(py::init<std::optional<double>, std::optional<double>, int>())
      .def("is_brief", [](const Control& control) { return !control.budget.builds(2) && !control.budget.searches(); })
      .def("stop", [](Control& control) { control.stop.request_stop(); })
      .def("progress", &latest_progress);
  py::class_<Plan>(module, "Plan")
      .def(py::init(&plan_of))
      .def("describe", &describe_plan)
      .def("run", &run_plan, WithoutGil());
  module.def("parse_bytes", &parse_bytes);
  module.attr("quick_build_seconds") = Budget{}.max_cpu_seconds;
  module.attr("max_proof_seconds") = max_proof_seconds;
}

}  // namespace crownhead::python
