#pragma once

#include "analysis/ruled_answer.hpp"

namespace crownhead::python {

/// The tables under a set of draw rules.
struct RuledTables {
  RuledTables(const Tablebase& plain, std::string_view set, bool may_build)
      : tablebase(plain, load_draw_rules(plain.variant(), set).value()), on_demand(plain, {}), builds(may_build) {}

  [[nodiscard]] RuledOnDemand builder() { return {tablebase, on_demand, {.may_build = builds}}; }

  RuledTablebase tablebase;
  OnDemand on_demand;
  bool builds;
};

}  // namespace crownhead::python
