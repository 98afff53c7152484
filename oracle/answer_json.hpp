#pragma once

#include <nlohmann/json.hpp>

#include "crownhead/oracle/answer.hpp"
#include "crownhead/search/search.hpp"

// Answers as JSON, the same for every front end.

namespace crownhead {

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8, as a path or refused input may hold, become U+FFFD.
[[nodiscard]] std::string json_text(const Json& json);

/// These give null for nothing.
[[nodiscard]] Json json_of(std::optional<Plies> plies);
[[nodiscard]] Json json_of(std::optional<Outcome> outcome);
[[nodiscard]] Json json_of(std::optional<DrawRule> rule);
[[nodiscard]] Json json_of(std::optional<ValueSource> source);

[[nodiscard]] Json reasons_json(const std::vector<Reason>& reasons);

/// Adds `wdl`, `dtw` and `dtc`, which are null without a value.
void add_value(Json& json, const std::optional<Value>& value);
/// Adds `at_least` and `at_most`.
void add_bounds(Json& json, Proof proof);
/// Under draw rules, adds `wdl_without_rules`, `dtw_without_rules` and `plies_to_spare`.
void add_without_rules(Json& json, const DrawRules& rules, const Rating& rating);

/// As `crownhead probe --json` prints it. An answer with an obstacle has that under `error`, and its `command`.
[[nodiscard]] Json answer_json(const Referee& referee, const Answer& answer);
/// What an answer has under `moves`.
[[nodiscard]] Json moves_json(const Referee& referee, const GameState& state, std::span<const AnsweredMove> moves);

/// As `crownhead search --json` prints it.
[[nodiscard]] Json search_json(const Referee& referee, const GameState& state, const SearchResult& result,
                               bool with_moves);

}  // namespace crownhead
