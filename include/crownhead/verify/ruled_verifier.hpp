#pragma once

#include "crownhead/probe/tablebase.hpp"
#include "crownhead/verify/verifier.hpp"

namespace crownhead {

/// As verify_tables(), for the tables under draw rules and all those behind them. It takes the plain tables as right.
/// There are no digests of these, and at the levels `sample` and `deep` the tables of needs must be there too.
std::vector<MaterialReport> verify_tables(const RuledTablebase& tablebase, const std::vector<Material>& materials,
                                          const VerifyOptions& options = {});

}  // namespace crownhead
