// Questions under draw rules.

#include "analysis/statistics/material_stats.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "python/bindings/bindings.hpp"
#include "python/bindings/ruled_tables.hpp"

namespace crownhead::python {
namespace {

/// The FEN, wdl, dtc, wdl without the rules and plies to spare.
using RuledProbed = std::tuple<std::string, std::string_view, std::optional<int>, std::string_view, std::optional<int>>;

RuledProbed ruled_probed(const Value& value, const RuledRemarks& remarks) {
  return {remarks.fen, name_of(value.wdl), plies_of(value.dtc), name_of(remarks.wdl_without_rules),
          plies_of(remarks.plies_to_spare)};
}

auto ruled_answer(RuledTables& tables, std::string_view fen, bool with_moves, bool with_line) {
  const Variant& variant = tables.tablebase.plain().variant();
  const Answer found =
      tables.builder().look_up(parse_fen(tables.tablebase.referee(), fen), {.moves = with_moves, .line = with_line});
  const RuledDetails& details = *found.ruled;
  std::vector<std::tuple<std::string, bool, RuledProbed>> moves;
  for (std::size_t nth = 0; nth < details.moves.size(); ++nth) {
    const RatedMove& rated = (*found.moves)[nth];
    moves.emplace_back(move_text(variant, found.position, rated.move), rated.only_move,
                       ruled_probed(rated.value, details.moves[nth]));
  }
  return std::tuple(ruled_probed(found.value, details.position),
                    details.rule ? std::optional(name_of(*details.rule)) : std::nullopt, moves,
                    found.line ? line_text(variant, found.position, found.line->moves) : std::vector<std::string>{});
}

auto ruled_counts(RuledTables& tables, std::string_view name) {
  const Material material = parse_material(tables.tablebase.plain().variant(), name);
  const TableSummary wdl = tables.builder().answer([&] { return MaterialStats(tables.tablebase, material); }).wdl;
  return std::tuple(name_of(material), wdl.wins, wdl.draws, wdl.losses, wdl.bytes, false);
}

std::vector<std::string> ruled_materials(const RuledTables& tables, bool with_needs) {
  std::vector<std::string> names;
  for (const Material material : tables.tablebase.materials(with_needs ? Metric::dtc : Metric::wdl)) {
    names.push_back(name_of(material));
  }
  return names;
}

}  // namespace

void bind_ruled(py::module_& module) {
  py::class_<RuledTables>(module, "RuledTables")
      .def(py::init<const Tablebase&, std::string_view, bool>(), py::keep_alive<1, 2>())
      .def("answer", &ruled_answer, WithoutGil())
      .def("counts", &ruled_counts, WithoutGil())
      .def("materials", &ruled_materials);
}

}  // namespace crownhead::python
