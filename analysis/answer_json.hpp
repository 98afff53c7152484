#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis/answer.hpp"
#include "analysis/material_stats.hpp"

// The JSON of positions and tables, the same over HTTP as on the command line.

namespace crownhead {

using Json = nlohmann::ordered_json;

/// Adds `wdl`, `dtw` and `dtc`.
void add_value(Json& json, const Value& value);

/// Adds `source`, `at_least` and `at_most`.
void add_proof(Json& json, Proof proof, std::optional<ValueSource> source);

/// Moves as `probe --moves` lists them, with a null `wdl` where that is not proved.
[[nodiscard]] Json proved_moves_json(const Variant& variant, const Position& position,
                                     std::span<const ProvedMove> moves);

/// As `crownhead probe --json` prints it.
[[nodiscard]] Json answer_json(const Variant& variant, const Answer& answer);

/// What an answer has under `solution`.
[[nodiscard]] Json solution_json(const Variant& variant, const Solution& solution);

/// As `crownhead stats --json` prints it.
[[nodiscard]] Json stats_json(const Variant& variant, const MaterialStats& stats);

}  // namespace crownhead
