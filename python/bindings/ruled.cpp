// Questions under draw rules.

#include "analysis/material_stats.hpp"
#include "analysis/ruled_answer.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "python/bindings/bindings.hpp"

namespace crownhead::python {
namespace {

/// The FEN, wdl, dtc, wdl without the rules and plies to spare.
using RuledProbed = std::tuple<std::string, std::string_view, std::optional<int>, std::string_view, std::optional<int>>;

RuledProbed ruled_probed(const Value& value, const RuledRemarks& remarks) {
  return {remarks.fen, name_of(value.wdl), plies_of(value.dtc), name_of(remarks.wdl_without_rules),
          plies_of(remarks.plies_to_spare)};
}

class RuledTables {
 public:
  RuledTables(const Tablebase& plain, std::string_view set, bool builds)
      : tablebase_(plain, load_draw_rules(plain.variant(), set).value()), on_demand_(plain, {}), builds_(builds) {}

  auto answer(std::string_view fen, bool with_moves, bool with_line) {
    const Variant& variant = tablebase_.plain().variant();
    const Answer found =
        builder().look_up(parse_fen(tablebase_.referee(), fen), {.moves = with_moves, .line = with_line});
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

  auto counts(std::string_view name) {
    const Material material = parse_material(tablebase_.plain().variant(), name);
    const TableSummary wdl = builder().answer([&] { return MaterialStats(tablebase_, material); }).wdl;
    return std::tuple(name_of(material), wdl.wins, wdl.draws, wdl.losses, wdl.bytes, false);
  }

  [[nodiscard]] std::vector<std::string> materials(bool with_needs) const {
    std::vector<std::string> names;
    for (const Material material : tablebase_.materials(with_needs ? Metric::dtc : Metric::wdl)) {
      names.push_back(name_of(material));
    }
    return names;
  }

 private:
  RuledOnDemand builder() { return {tablebase_, on_demand_, {.may_build = builds_}}; }

  RuledTablebase tablebase_;
  OnDemand on_demand_;
  bool builds_;
};

}  // namespace

void bind_ruled(py::module_& module) {
  py::class_<RuledTables>(module, "RuledTables")
      .def(py::init<const Tablebase&, std::string_view, bool>(), py::keep_alive<1, 2>())
      .def("answer", &RuledTables::answer, WithoutGil())
      .def("counts", &RuledTables::counts, WithoutGil())
      .def("materials", &RuledTables::materials);
}

}  // namespace crownhead::python
