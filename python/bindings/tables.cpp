// Questions that the tables answer at once.

#include "crownhead/notation/move_text.hpp"
#include "crownhead/probe/best_play.hpp"
#include "python/bindings/bindings.hpp"

namespace crownhead::python {
namespace {

Metric metric_named(std::string_view name) {
  for (const Metric metric : {Metric::wdl, Metric::dtw, Metric::dtc}) {
    if (name == name_of(metric)) return metric;
  }
  throw InvalidInput("a metric is wdl, dtw or dtc");
}

Probed probe_fen(const Tablebase& tablebase, std::string_view fen) {
  const Position position = parse_fen(tablebase.variant(), fen);
  return probed(tablebase.variant(), position, tablebase.probe(position));
}

auto moves_of(const Tablebase& tablebase, std::string_view fen) {
  const Variant& variant = tablebase.variant();
  const Position position = parse_fen(variant, fen);
  std::vector<std::tuple<std::string, bool, Probed>> moves;
  for (const RatedMove& rated : rated_moves(tablebase, position)) {
    moves.emplace_back(move_text(variant, position, rated.move), rated.only_move,
                       probed(variant, rated.after, rated.value));
  }
  return moves;
}

auto line_of(const Tablebase& tablebase, std::string_view fen) {
  const Position position = parse_fen(tablebase.variant(), fen);
  const Line line = best_line(tablebase, position);
  return std::tuple(name_of(line.outcome), line_text(tablebase.variant(), position, line.moves),
                    plies_of(line.drawn_by_rule_at));
}

std::vector<std::string> materials_with(const Tablebase& tablebase, std::string_view metric) {
  std::vector<std::string> names;
  for (const Material material : tablebase.materials(metric_named(metric))) names.push_back(name_of(material));
  return names;
}

py::tuple summary_of(const Tablebase& tablebase, std::string_view material, std::string_view metric) {
  const Variant& variant = tablebase.variant();
  const TableSummary summary = tablebase.summary({parse_material(variant, material), metric_named(metric)});
  const auto longest = [&](const std::optional<LongestPlay>& play) -> py::object {
    if (!play) return py::none();
    return py::make_tuple(play->plies.count, to_fen(variant, play->position));
  };
  py::list bars;
  for (const HistogramBar& bar : summary.histogram) {
    bars.append(py::make_tuple(bar.plies.count, name_of(bar.outcome), bar.positions));
  }
  return py::make_tuple(name_of(summary.table.material), summary.wins, summary.draws, summary.losses, summary.bytes,
                        summary.compact, longest(summary.longest_win), longest(summary.longest_loss), bars);
}

auto counters_of(const Tablebase& tablebase) {
  const ProbeCounters counters = tablebase.counters();
  return std::tuple(counters.probes, counters.hits, counters.reads, counters.bytes_held);
}

std::optional<std::string_view> cached_wdl_of(const Tablebase& tablebase, std::string_view fen) {
  const std::optional<Outcome> outcome = tablebase.cached_wdl(parse_fen(tablebase.variant(), fen));
  return outcome ? std::optional(name_of(*outcome)) : std::nullopt;
}

/// A batch's arrays, held for as long as this lives.
struct BatchArrays {
  BatchArrays(const Game& game, const py::buffer& positions, const py::buffer& wdl, const py::buffer& dtw,
              const py::buffer& dtc)
      : rows(positions), outcomes(wdl), to_win(dtw), to_convert(dtc) {
    const std::size_t count = outcomes.span().size();
    if (rows.span().size() != count * game.rows.width() || to_win.span().size() != to_convert.span().size() ||
        (!to_win.span().empty() && to_win.span().size() != count)) {
      throw InvalidInput("the arrays of a batch differ in length");
    }
  }

  [[nodiscard]] BatchValues values() const { return {outcomes.span(), to_win.span(), to_convert.span()}; }

  Entries<const std::uint64_t> rows;
  Entries<std::int8_t> outcomes;
  Entries<std::int16_t> to_win;
  Entries<std::int16_t> to_convert;
};

void probe_into(const Tablebase& tablebase, const Game& game, const py::buffer& positions, const py::buffer& wdl,
                const py::buffer& dtw, const py::buffer& dtc, bool missing_ok, std::size_t first_row) {
  const BatchArrays batch(game, positions, wdl, dtw, dtc);
  const py::gil_scoped_release unlocked;
  probe_rows(tablebase, game.rows, batch.rows.span(), batch.values(), missing_ok, first_row);
}

/// Empty if no distance is blank.
py::bytes describe_blanks(const Tablebase& tablebase, const Game& game, const py::buffer& positions,
                          const py::buffer& wdl, const py::buffer& dtw, const py::buffer& dtc) {
  const BatchArrays batch(game, positions, wdl, dtw, dtc);
  return [&] {
    const py::gil_scoped_release unlocked;
    return blank_distances_text(tablebase, game.rows, batch.rows.span(), batch.values()).value_or("");
  }();
}

}  // namespace

void bind_tables(py::module_& module) {
  py::class_<Tablebase>(module, "Tables")
      .def(py::init([](std::string_view folder, const Game& game, std::size_t cache_bytes) {
        return Tablebase(folder, game.variant, {.cache_bytes = cache_bytes});
      }))
      // A probe is so short that giving the GIL away would cost more, and far more if another thread took it.
      .def("probe", &probe_fen)
      .def("cached_wdl", &cached_wdl_of)
      .def("moves", &moves_of, WithoutGil())
      .def("line", &line_of, WithoutGil())
      .def("materials", &materials_with)
      .def("summary", &summary_of)
      .def("probe_rows", &probe_into)
      .def("describe_blanks", &describe_blanks)
      .def("preload", &Tablebase::preload, WithoutGil())
      .def("counters", &counters_of)
      .def("refresh", &Tablebase::refresh);
}

}  // namespace crownhead::python
