// Questions about single positions.

#include <nlohmann/json.hpp>

#include "analysis/solutions/solution_json.hpp"
#include "crownhead/analysis/reasons.hpp"
#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/notation/move_text.hpp"
#include "python/bindings/bindings.hpp"

namespace crownhead::python {
namespace {

std::optional<int> plies_of(std::optional<Plies> plies) {
  return plies ? std::optional<int>(plies->count) : std::nullopt;
}

py::list move_tuples(const Tablebase& tablebase, const Answer& answer) {
  py::list moves;
  for (const AnsweredMove& move : *answer.moves) {
    std::optional<DrawRule> rule;
    if (move.value && move.without_rules && move.value->wdl != move.without_rules->wdl) {
      rule = answer.source == ValueSource::table && tablebase.find_wdl(move.after)
                 ? deciding_rule(tablebase, move.after)
                 : DrawRule::unnamed;
    }
    moves.append(py::make_tuple(rated(tablebase.referee(), move.after, move, rule),
                                move_text(tablebase.variant(), answer.state.position, move.move), move.only_move,
                                name_of(move.proof.at_least), name_of(move.proof.at_most),
                                move.reasons ? json_text(reasons_json(*move.reasons)) : ""));
  }
  return moves;
}

py::tuple line_tuple(const Referee& referee, GameState state, const Line& line) {
  const Texts moves = line_text(referee.variant(), state.position, line.moves);
  for (const Move& move : line.moves) state = referee.after(state, move);
  return py::make_tuple(name_of(line.outcome), moves, plies_of(line.drawn_by_rule_at), to_fen(referee, state),
                        referee.rules().name);
}

/// The value, its source, and the moves or the line if they were asked for. An answer with an obstacle becomes an error
/// that carries whatever is known.
py::tuple answer_tuple(const Tablebase& tablebase, const Answer& answer) {
  const Rated value = rated(tablebase.referee(), answer.state, answer, answer.rule);
  if (answer.obstacle) {
    const py::object error = error_for(answer.obstacle->fault);
    error.attr("at_least") = name_of(answer.proof.at_least);
    error.attr("at_most") = name_of(answer.proof.at_most);
    error.attr("draw_rules") = std::get<4>(value);
    error.attr("wdl_without_rules") = std::get<5>(value);
    error.attr("dtw_without_rules") = std::get<6>(value);
    PyErr_SetObject(py::type::of(error).ptr(), error.ptr());
    throw py::error_already_set();
  }
  py::object more = py::none();
  if (answer.moves) more = move_tuples(tablebase, answer);
  if (answer.line) more = line_tuple(tablebase.referee(), answer.state, *answer.line);
  return py::make_tuple(value, name_of(answer.source.value_or(ValueSource::table)), more);
}

py::tuple ask(Tables& tables, Text fen, Text stated, bool moves, bool line, const Control& control) {
  const Asked asked = tables.read(fen, stated);
  Oracle oracle = tables.oracle(*asked.tablebase, control);
  return answer_tuple(*asked.tablebase, without_gil([&] { return oracle.ask(asked.state, {moves, line}); }));
}

py::tuple ask_why(Tables& tables, Text fen, Text stated, const Control& control) {
  const Asked asked = tables.read(fen, stated);
  Oracle oracle = tables.oracle(*asked.tablebase, control);
  return answer_tuple(*asked.tablebase, without_gil([&] {
    Answer answer = oracle.ask(asked.state, {.moves = true});
    Reasoner(oracle).add_to(answer);
    return answer;
  }));
}

/// As ask(), where the tables give it at once, so that it is not worth a job; else None.
py::object ask_at_once(Tables& tables, Text fen, Text stated, bool moves, bool line, bool may_build) {
  const auto [tablebase, state] = tables.read(fen, stated);
  // Under draw rules an oracle that may build would add the dtc table, for the plies to spare.
  if (may_build && tablebase->rules().any() && tablebase->variant().is_in_play(state.position) &&
      !tablebase->has({Material::of(state.position), Metric::dtc})) {
    return py::none();
  }
  tablebase->refresh(std::chrono::seconds(1));
  const auto from_tables = [&]() -> py::object {
    // A mere probe is so short that giving the GIL away would cost more, and far more if another thread took it.
    std::optional<py::gil_scoped_release> unlocked;
    if (moves || line) unlocked.emplace();
    const Answer answer = look_up(*tablebase, state, {moves, line});
    unlocked.reset();
    if (may_build && answer.rule == DrawRule::unnamed) return py::none();
    return answer_tuple(*tablebase, answer);
  };
  return within_tables(from_tables).value_or(py::none());
}

/// The solution as JSON, and as PDN.
py::tuple solve(Tables& tables, Text fen, Text stated, const Control& control) {
  const Asked asked = tables.read(fen, stated);
  Oracle oracle = tables.oracle(*asked.tablebase, control);
  const SolvedAnswer solved = without_gil([&] { return solve_on_demand(oracle, asked.state); });
  if (!solved.solution) return answer_tuple(*asked.tablebase, solved.answer);
  return py::make_tuple(json_text(solution_json(tables.variant(), *solved.solution)),
                        to_pdn(game_of(tables.variant(), *solved.solution)));
}

std::string search(Tables& tables, Text fen, Text stated, std::optional<int> depth, std::optional<double> seconds,
                   std::optional<std::uint64_t> nodes, const Texts& earlier, const Control& control) {
  const auto [tablebase, state] = tables.read(fen, stated);
  const py::gil_scoped_release unlocked;
  std::vector<Position> history;
  for (const std::string& text : earlier) history.push_back(parse_fen(tables.variant(), text));
  tablebase->refresh();
  const SearchLimits limits{.depth = depth, .seconds = seconds, .nodes = nodes, .stop = control.budget.stop};
  return json_text(
      search_json(tablebase->referee(), state, Searcher(*tablebase).search(state, limits, history), false));
}

std::optional<Text> cached_wdl_of(Tables& tables, Text fen, Text stated) {
  const auto [tablebase, state] = tables.read(fen, stated);
  const std::optional<Outcome> outcome = tablebase->cached_wdl(state);
  return outcome ? std::optional(name_of(*outcome)) : std::nullopt;
}

void preload(Tables& tables, int pieces) {
  const Tablebase& tablebase = tables.for_games();  // it reads the plain tables too
  without_gil([&] { tablebase.preload(pieces); });
}

auto counters_of(const Tables& tables) {
  const ProbeCounters counters = tables.for_positions().counters();
  return std::tuple(counters.probes, counters.hits, counters.reads, counters.bytes_held);
}

}  // namespace

Tables::Tables(Text folder, const Game& game, std::size_t cache_bytes, const std::string& draw_rules)
    : oracles_(Library(folder, {.cache_bytes = cache_bytes}), {}, draw_rules),
      for_positions_(&oracles_.library().open(game.variant, oracles_.choice(game.variant).for_positions())),
      rows_(game.rows),
      is_auto_(draw_rules == "auto") {}

Asked Tables::read(Text fen, Text stated) {
  const DrawRules& rules = oracles_.choice(variant(), stated).for_fen(variant(), fen);
  const Tablebase& tablebase =
      rules.name == for_positions_->rules().name ? *for_positions_ : oracles_.library().open(variant(), rules);
  return {&tablebase, parse_fen(tablebase.referee(), fen)};
}

Rated rated(const Referee& referee, const GameState& state, const Rating& rating, std::optional<DrawRule> rule) {
  const auto wdl_of = [](const std::optional<Value>& value) {
    return value ? std::optional(name_of(value->wdl)) : std::nullopt;
  };
  const std::optional<Value>& plain = referee.rules().any() ? rating.without_rules : rating.value;
  const Value value = rating.value.value_or(Value{});
  return {to_fen(referee, state),
          wdl_of(rating.value),
          plies_of(value.dtw),
          plies_of(value.dtc),
          referee.rules().name,
          wdl_of(plain),
          plies_of(plain.value_or(Value{}).dtw),
          plies_of(value.plies_to_spare),
          rule ? std::optional(name_of(*rule)) : std::nullopt};
}

void bind_tables(py::module_& module) {
  py::class_<Tables>(module, "Tables")
      .def(py::init<Text, const Game&, std::size_t, const std::string&>())
      .def("draw_rules", [](const Tables& tables) { return tables.for_positions().rules().name; })
      .def("ask", &ask)
      .def("ask_why", &ask_why)
      .def("ask_at_once", &ask_at_once)
      .def("solve", &solve)
      .def("search", &search)
      .def("cached_wdl", &cached_wdl_of)
      .def("preload", &preload)
      .def("counters", &counters_of)
      .def("refresh", [](const Tables& tables) { tables.for_positions().refresh(); });
}

}  // namespace crownhead::python
