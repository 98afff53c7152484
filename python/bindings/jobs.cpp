// Work that may take long. Python runs it on a thread of its own, and watches and stops it through a Control.

#include "analysis/answer.hpp"
#include "oracle/build_hint.hpp"
#include "analysis/valuer.hpp"
#include "crownhead/analysis/find.hpp"
#include "crownhead/analysis/on_demand.hpp"
#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/generator/generate.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/search/ruled_search.hpp"
#include "platform/text.hpp"
#include "python/bindings/bindings.hpp"
#include "python/bindings/ruled_tables.hpp"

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

GenerateOptions watched_by(Control& control, int threads, std::uint64_t memory) {
  const auto keep = [&control](const Progress& progress) {
    const std::scoped_lock lock(control.mutex);
    control.progress = progress;
  };
  return {.threads = threads, .memory = memory, .on_progress = keep, .stop = control.stop.get_token()};
}

Plan plan_of(std::string_view folder, const Game& game, const std::vector<std::string>& materials, bool dtw, bool dtc,
             std::optional<bool> compact) {
  Request request{.dtw = dtw, .dtc = dtc, .compact = compact.value_or(false), .keep_forms = !compact};
  for (const std::string& name : materials) request.materials.push_back(parse_material(game.variant, name));
  return make_plan(folder, game.variant, request);
}

std::vector<std::string> tables_of(const std::vector<Job>& jobs) {
  std::vector<std::string> tables;
  for (const Job& job : jobs) {
    for (const Material material : materials_of(job.pair.material)) {
      tables.push_back(file_name({material, job.pair.metric}));
    }
  }
  return tables;
}

py::tuple describe_plan(const Plan& plan, int threads) {
  const Cost cost = plan.cost();
  return py::make_tuple(tables_of(plan.jobs), tables_of(plan.compactions), cost.positions, plan.seconds(threads),
                        cost.disk, cost.memory, cost.least_memory);
}

void run_plan(const Plan& plan, int threads, std::uint64_t memory, Control& control) {
  generate(plan, watched_by(control, threads, memory));
}

RuledPlan ruled_plan_of(const Plan& plain, std::string_view set) {
  return make_ruled_plan(plain.folder, plain.variant, load_draw_rules(plain.variant, set).value(), plain.request);
}

py::tuple describe_ruled_plan(const RuledPlan& plan, int threads) {
  std::vector<std::string> tables = tables_of(plan.plain.jobs);
  const std::filesystem::path folder = ruled_folder("", plan.plain.variant, plan.rules).filename();
  for (const TableId table : plan.missing) tables.push_back((folder / file_name(table)).generic_string());
  const Cost cost = plan.cost();
  return py::make_tuple(tables, tables_of(plan.plain.compactions), cost.positions,
                        plan.plain.seconds(threads) + plan.ruled.seconds(threads), cost.disk, cost.memory,
                        cost.least_memory);
}

void run_ruled_plan(const RuledPlan& plan, int threads, std::uint64_t memory, Control& control) {
  generate(plan, watched_by(control, threads, memory));
}

TableId table_named(const Tablebase& tablebase, std::string_view material, std::string_view metric) {
  return {parse_material(tablebase.variant(), material), metric == "wdl" ? Metric::wdl : parse_distance_metric(metric)};
}

std::vector<TableId> tables_for_line(const Tablebase& tablebase, const std::optional<std::string>& fen) {
  return fen ? distance_tables(parse_fen(tablebase.variant(), *fen), {.line = true}) : std::vector<TableId>{};
}

void build_if_small(const Tablebase& tablebase, std::string_view material, std::string_view metric,
                    const std::optional<std::string>& line_from, Control& control) {
  OnDemand(tablebase, {.generate = watched_by(control, 0, 0)})
      .require_table(table_named(tablebase, material, metric), {tables_for_line(tablebase, line_from)});
}

py::bytes describe_missing(const Tablebase& tablebase, std::string_view material, std::string_view metric,
                           const std::optional<std::string>& line_from) {
  return missing_text(tablebase.folder(), tablebase.variant(), table_named(tablebase, material, metric), 0,
                      tables_for_line(tablebase, line_from));
}

/// From the dictionary that crownhead.Tablebase.find makes of its conditions.
Filter filter_of(const Variant& variant, const py::dict& conditions) {
  const auto text = [&](const char* key) { return conditions[key].cast<std::string>(); };
  const auto flag = [&](const char* key) { return conditions[key].cast<bool>(); };
  const auto given = [&](const char* key) { return !conditions[key].is_none(); };
  const auto plies = [&](const char* key) {
    return given(key) ? std::optional(Plies{conditions[key].cast<std::uint16_t>()}) : std::nullopt;
  };
  const auto placements = [&](const char* key) {
    std::vector<Placement> parsed;
    for (const std::string& placement : conditions[key].cast<std::vector<std::string>>()) {
      parsed.push_back(parse_placement(variant, placement));
    }
    return parsed;
  };
  return {.to_move = parse_colour(text("to_move")),
          .wdl = given("wdl") ? std::optional(parse_outcome(text("wdl"))) : std::nullopt,
          .metric = parse_distance_metric(text("metric")),
          .min_plies = plies("min_plies"),
          .max_plies = plies("max_plies"),
          .on = placements("on"),
          .off = placements("off"),
          .within = placements("within"),
          .no_captures = flag("no_captures"),
          .opposition = given("opposition") ? std::optional(flag("opposition")) : std::nullopt,
          .only_move = flag("only_move"),
          .zugzwang = flag("zugzwang"),
          .forces_capture = given("forces_capture") ? std::optional(parse_shot(text("forces_capture"))) : std::nullopt,
          .unique_solution = conditions["unique_solution"].cast<std::optional<int>>(),
          .sacrifice = flag("sacrifice"),
          .full_point_zugzwang = flag("full_point_zugzwang")};
}

FindOrder order_named(std::string_view name) {
  if (name == "table") return FindOrder::table;
  if (name == "longest") return FindOrder::longest_first;
  if (name == "shortest") return FindOrder::shortest_first;
  throw InvalidInput("an order is table, longest or shortest, not " + excerpt(name));
}

/// Hands the matches to `deliver` in lists that start short, so that the first come soon, and then grow.
void find_in(const Tablebase& tablebase, RuledTables* ruled, const std::vector<std::string>& names,
             const py::dict& conditions, std::string_view order, std::optional<std::uint64_t> limit,
             std::optional<std::uint64_t> sample, std::uint64_t seed, int threads, const py::function& deliver,
             Control& control) {
  const Variant& variant = tablebase.variant();
  const Filter filter = filter_of(variant, conditions);
  const FindOptions options{.order = order_named(order),
                            .limit = limit,
                            .threads = threads,
                            .stop = control.stop.get_token(),
                            .sample = sample,
                            .seed = seed,
                            .distinct = conditions["distinct"].cast<bool>()};
  std::vector<Material> materials;
  materials.reserve(names.size());
  for (const std::string& name : names) materials.push_back(parse_material(variant, name));
  std::vector<Probed> found;
  std::size_t list_size = 1;
  const auto visit = [&](const Position& position, const Value& value) {
    found.push_back(probed(variant, position, value));
    if (found.size() < list_size) return true;
    list_size = std::min<std::size_t>(2 * list_size, 4096);
    const py::gil_scoped_acquire locked;
    deliver(std::exchange(found, {}));
    return !options.stop.stop_requested();
  };
  {
    const py::gil_scoped_release unlocked;
    if (ruled == nullptr) {
      find_among(tablebase, materials, filter, visit, options);
    } else {
      ruled->builder().answer([&] { find_among(ruled->tablebase, materials, filter, visit, options); });
    }
  }
  deliver(found);
}

auto count_in(const Tablebase& tablebase, RuledTables* ruled, std::string_view name, const py::dict& conditions,
              int threads, Control& control) {
  const Filter filter = filter_of(tablebase.variant(), conditions);
  const bool distinct = conditions["distinct"].cast<bool>();
  const py::gil_scoped_release unlocked;
  const Material material = parse_material(tablebase.variant(), name);
  const FindOptions options{.threads = threads, .stop = control.stop.get_token(), .distinct = distinct};
  const OutcomeCounts counts =
      ruled == nullptr
          ? count_positions(tablebase, material, filter, options)
          : ruled->builder().answer([&] { return count_positions(ruled->tablebase, material, filter, options); });
  return std::tuple(counts.wins, counts.draws, counts.losses);
}

py::tuple solution_line_tuple(const Variant& variant, const SolutionLine& line) {
  const auto lines = [&](const std::vector<SolutionLine>& branches) {
    py::list list;
    for (const SolutionLine& branch : branches) list.append(solution_line_tuple(variant, branch));
    return list;
  };
  py::list moves;
  for (const SolutionMove& move : line.moves) {
    py::list duals;
    for (const Move& dual : move.duals) duals.append(move_text(variant, move.before, dual));
    moves.append(py::make_tuple(move_text(variant, move.before, move.move),
                                to_fen(variant, play(move.before, move.move)), move.only_move, duals,
                                lines(move.defences), lines(move.tries)));
  }
  return py::make_tuple(line.solver == Colour::white ? "white" : "black",
                        line.value.wdl == Outcome::draw ? "draw" : "win", moves, name_of(line.end),
                        plies_of(line.value.dtw));
}

py::tuple solution_in(const Tablebase& tablebase, std::string_view fen, bool needs_dtw) {
  const Variant& variant = tablebase.variant();
  const Solution solution = [&] {
    const py::gil_scoped_release unlocked;
    return solution_of(tablebase, parse_fen(variant, fen), {.needs_dtw = needs_dtw});
  }();
  return py::make_tuple(solution_line_tuple(variant, solution.main), task_text(solution),
                        solution_text(variant, solution), to_pdn(game_of(variant, solution)));
}

auto search_in(const Tablebase& tablebase, const RuledTables* ruled, std::string_view fen, std::optional<int> depth,
               std::optional<double> seconds, std::optional<std::uint64_t> nodes,
               const std::vector<std::string>& earlier, Control& control) {
  const Variant& variant = tablebase.variant();
  const GameState state =
      ruled == nullptr ? GameState{parse_fen(variant, fen)} : parse_fen(ruled->tablebase.referee(), fen);
  const Position& position = state.position;
  std::vector<Position> history;
  history.reserve(earlier.size());
  for (const std::string& text : earlier) history.push_back(parse_fen(variant, text));
  const SearchLimits limits{.depth = depth, .seconds = seconds, .nodes = nodes, .stop = control.stop.get_token()};
  Searcher searcher(tablebase);
  const RuledSearchResult result = ruled == nullptr ? RuledSearchResult{searcher.search(position, limits, history)}
                                                    : search_under_rules(searcher, ruled->tablebase.referee(),
                                                                         &ruled->tablebase, state, limits, history);
  return std::tuple(result.move ? std::optional(move_text(variant, position, *result.move)) : std::nullopt,
                    result.score, result.wdl ? std::optional(name_of(*result.wdl)) : std::nullopt,
                    line_text(variant, position, result.line), plies_of(result.ends_within), result.depth, result.nodes,
                    result.table_hits, result.seconds);
}

/// The canonical FEN and the bounds, for a position that the tables have refused.
auto prove_in(const Tablebase& tablebase, std::string_view fen, std::optional<double> seconds, int threads,
              bool may_build, Control& control) {
  const Position position = parse_fen(tablebase.variant(), fen);
  OnDemandOptions support{.generate = watched_by(control, threads, 0)};
  if (!may_build) support.max_cpu_seconds = 0;
  Valuer valuer(tablebase, {.seconds = seconds, .threads = threads, .stop = control.stop.get_token()}, support);
  const Proof proof = valuer.prove(position).proof;
  return std::tuple(to_fen(tablebase.variant(), position), name_of(proof.at_least), name_of(proof.at_most));
}

}  // namespace

void bind_jobs(py::module_& module) {
  py::class_<Control>(module, "Control")
      .def(py::init())
      .def("stop", [](Control& control) { control.stop.request_stop(); })
      .def("progress", &latest_progress);
  py::class_<Plan>(module, "Plan")
      .def(py::init(&plan_of))
      .def("describe", &describe_plan)
      .def("run", &run_plan, WithoutGil());
  py::class_<RuledPlan>(module, "RuledPlan")
      .def(py::init(&ruled_plan_of))
      .def("describe", &describe_ruled_plan)
      .def("run", &run_ruled_plan, WithoutGil());
  module.def("parse_bytes", &parse_bytes);
  module.def("build_if_small", &build_if_small, WithoutGil());
  module.def("describe_missing", &describe_missing);
  module.def("find", &find_in);
  module.def("count", &count_in);
  module.def("prove", &prove_in, WithoutGil());
  module.def("solution", &solution_in);
  module.def("search", &search_in, WithoutGil());
}

}  // namespace crownhead::python
