// Questions about many positions: whole materials, batches and samples.

#include <nlohmann/json.hpp>

#include "analysis/explain/explanation_text.hpp"
#include "analysis/statistics/material_stats.hpp"
#include "crownhead/analysis/count_by.hpp"
#include "crownhead/analysis/on_demand.hpp"
#include "platform/text.hpp"
#include "python/bindings/bindings.hpp"

namespace crownhead::python {
namespace {

bool is_set(const py::dict& conditions, const char* key) { return py::bool_(conditions.attr("get")(key)); }

/// From the dictionary that crownhead.Tablebase.find makes of its conditions.
Filter filter_of(const Variant& variant, const py::dict& conditions) {
  const auto given = [&](const char* key) { return conditions.contains(key) && !conditions[key].is_none(); };
  const auto flag = [&](const char* key) { return is_set(conditions, key); };
  const auto parsed = [&](const char* key, auto parse) {
    return given(key) ? std::optional(parse(std::string(py::str(conditions[key])))) : std::nullopt;
  };
  const auto plies = [&](const char* key) {
    return given(key) ? std::optional(Plies{conditions[key].cast<std::uint16_t>()}) : std::nullopt;
  };
  const auto placements = [&](const char* key) {
    std::vector<Placement> list;
    for (const std::string& text : conditions[key].cast<Texts>()) list.push_back(parse_placement(variant, text));
    return list;
  };
  return {.to_move = parsed("to_move", parse_colour).value_or(Colour::white),
          .wdl = parsed("wdl", parse_outcome),
          .metric = parsed("metric", parse_distance_metric).value_or(Metric::dtw),
          .min_plies = plies("min_plies"),
          .max_plies = plies("max_plies"),
          .on = placements("on"),
          .off = placements("off"),
          .within = placements("within"),
          .no_captures = flag("no_captures"),
          .opposition = given("opposition") ? std::optional(flag("opposition")) : std::nullopt,
          .only_move = flag("only_move"),
          .zugzwang = flag("zugzwang"),
          .forces_capture = parsed("forces_capture", parse_shot),
          .unique_solution = conditions.attr("get")("unique_solution").cast<std::optional<int>>(),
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
void find_in(const Tables& tables, const Texts& names, const py::dict& conditions, Text order,
             std::optional<std::uint64_t> limit, std::optional<std::uint64_t> sample, std::uint64_t seed,
             const py::function& deliver, const Control& control) {
  const Filter filter = filter_of(tables.variant(), conditions);
  const FindOptions options{.order = order_named(order),
                            .limit = limit,
                            .threads = control.budget.threads,
                            .stop = control.budget.stop,
                            .sample = sample,
                            .seed = seed,
                            .distinct = is_set(conditions, "distinct")};
  const Oracle oracle = tables.oracle(tables.for_positions(), control);
  std::vector<Rated> found;
  std::size_t list_size = 1;
  const auto visit = [&](const SolvedAnswer& match) {
    found.push_back(rated(tables.for_positions().referee(), match.answer.state, match.answer, match.answer.rule));
    if (found.size() < list_size) return true;
    list_size = std::min<std::size_t>(2 * list_size, 4096);
    const py::gil_scoped_acquire locked;
    deliver(std::exchange(found, {}));
    return !options.stop.stop_requested();
  };
  without_gil([&] {
    find_on_demand(oracle.on_demand(), materials_named(tables.variant(), names), filter, {}, visit, options);
  });
  deliver(found);
}

/// One group, unless `by` names a grouping.
auto count_in(const Tables& tables, Text name, const py::dict& conditions, std::optional<Text> by,
              const Control& control) {
  const Filter filter = filter_of(tables.variant(), conditions);
  const FindOptions options{
      .threads = control.budget.threads, .stop = control.budget.stop, .distinct = is_set(conditions, "distinct")};
  const Oracle oracle = tables.oracle(tables.for_positions(), control);
  const py::gil_scoped_release unlocked;
  const Material material = parse_material(tables.variant(), name);
  const std::vector<GroupCounts> groups = oracle.on_demand().answer([&] {
    return by ? count_by(oracle.tablebase(), material, filter, parse_grouping(tables.variant(), *by), options)
              : std::vector<GroupCounts>{{.counts = count_positions(oracle.tablebase(), material, filter, options)}};
  });
  std::vector<std::tuple<std::string, std::uint64_t, std::uint64_t, std::uint64_t>> rows;
  rows.reserve(groups.size());
  for (const auto& [group, square, counts] : groups) rows.emplace_back(group, counts.wins, counts.draws, counts.losses);
  return rows;
}

/// The rules as JSON and as claims, and the article if it is wanted.
auto explain_in(const Tables& tables, Text name, int most_rules, bool with_article, const Control& control) {
  const Oracle oracle = tables.oracle(tables.for_positions(), control);
  const py::gil_scoped_release unlocked;
  const FindOptions options{.threads = control.budget.threads, .stop = control.budget.stop};
  const Material material = parse_material(tables.variant(), name);
  const Explanation explanation =
      oracle.on_demand().answer([&] { return explain(oracle.tablebase(), material, most_rules, options); });
  return std::tuple(json_text(explanation_json(oracle.referee(), explanation)),
                    explanation_claims(oracle.referee(), explanation),
                    with_article ? explanation_article(oracle.tablebase(), explanation, options) : "");
}

std::string stats_in(const Tables& tables, Text name, Text metric, const Control& control) {
  const Oracle oracle = tables.oracle(tables.for_positions(), control);
  const py::gil_scoped_release unlocked;
  const Material material = parse_material(tables.variant(), name);
  const StatsOptions options{.may_drop_rules = tables.is_auto() && !control.budget.builds(material.piece_count()),
                             .with_histogram = parse_distance_metric(metric) == Metric::dtc};
  oracle.tablebase().refresh();
  return json_text(stats_json(
      tables.variant(), oracle.on_demand().answer([&] { return stats_of(oracle.tablebase(), material, options); })));
}

Texts materials_with(const Tables& tables, Text metric) {
  Texts names;
  for (const Material material :
       tables.for_positions().materials(metric == "wdl" ? Metric::wdl : parse_distance_metric(metric))) {
    names.push_back(name_of(material));
  }
  return names;
}

/// A batch's arrays, held for as long as this lives.
struct BatchArrays {
  BatchArrays(const Tables& tables, const py::buffer& positions, const py::buffer& wdl, const py::buffer& dtw,
              const py::buffer& dtc)
      : rows(positions), outcomes(wdl), to_win(dtw), to_convert(dtc) {
    const std::size_t count = outcomes.span().size();
    if (rows.span().size() != count * tables.rows().width() || to_win.span().size() != to_convert.span().size() ||
        (!to_win.span().empty() && to_win.span().size() != count)) {
      throw InvalidInput("the arrays of a batch differ in length");
    }
  }

  [[nodiscard]] Batch batch() const { return {rows.span(), outcomes.span(), to_win.span(), to_convert.span()}; }

  Entries<const std::uint64_t> rows;
  Entries<std::int8_t> outcomes;
  Entries<std::int16_t> to_win;
  Entries<std::int16_t> to_convert;
};

/// `counted` has the number, the FEN and the stated rules of each row whose position says more than a row can. Returns
/// the rules in force for each of those, and the bytes of the BatchMoves.
py::tuple probe_into(Tables& tables, const py::buffer& positions, const py::buffer& wdl, const py::buffer& dtw,
                     const py::buffer& dtc, bool missing_ok, bool wants_moves, std::size_t first_row,
                     const std::vector<std::tuple<std::size_t, std::string, std::string>>& counted,
                     const Control& control) {
  const BatchArrays arrays(tables, positions, wdl, dtw, dtc);
  Batch batch = arrays.batch();
  batch.first_row = first_row;
  batch.missing_ok = missing_ok;
  batch.wants_moves = wants_moves;
  std::vector<Text> rules;
  for (const auto& [row, fen, stated] : counted) {
    try {
      rules.emplace_back((batch.counted[row] = tables.read(fen, stated)).tablebase->rules().name);
    } catch (const InvalidInput&) {
      rethrow_for_row(first_row + row);
    }
  }
  const Oracle oracle = tables.oracle(tables.for_positions(), control);
  const BatchMoves moves = without_gil([&] { return probe_rows(oracle.on_demand(), tables.rows(), batch); });
  const auto bytes = [](const auto& entries) {
    return py::bytes(reinterpret_cast<const char*>(entries.data()), std::span(entries).size_bytes());
  };
  return py::make_tuple(rules,
                        py::make_tuple(bytes(moves.counts), bytes(moves.codes), bytes(moves.wdl), bytes(moves.dtw)));
}

/// Empty if no distance is blank.
py::bytes describe_blanks(const Tables& tables, const py::buffer& positions, const py::buffer& wdl,
                          const py::buffer& dtw, const py::buffer& dtc) {
  const BatchArrays arrays(tables, positions, wdl, dtw, dtc);
  return without_gil(
      [&] { return blank_distances_text(tables.for_positions(), tables.rows(), arrays.batch()).value_or(""); });
}

void sample_into(const Tables& tables, const Texts& names, bool no_captures, bool balanced, std::uint64_t seed,
                 const py::buffer& array, const Control& control) {
  const Entries<std::uint64_t> rows(array, tables.rows().width());
  const Oracle oracle = tables.oracle(tables.for_positions(), control);
  const py::gil_scoped_release unlocked;
  sample_rows(oracle.on_demand(), tables.rows(), materials_named(tables.variant(), names), no_captures, balanced, seed,
              rows.span());
}

}  // namespace

void bind_scans(py::module_& module) {
  module.def("find", &find_in);
  module.def("count", &count_in);
  module.def("explain", &explain_in);
  module.def("stats", &stats_in);
  module.def("materials", &materials_with);
  module.def("probe_rows", &probe_into);
  module.def("describe_blanks", &describe_blanks);
  module.def("sample", &sample_into);
}

}  // namespace crownhead::python
