#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "cli/output.hpp"

namespace crownhead::cli {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as refused input may hold, become replacement characters.
inline void print_json(const Json& object) { print_line(object.dump(-1, ' ', false, Json::error_handler_t::replace)); }

[[nodiscard]] inline Json json_of(std::optional<Plies> plies) { return plies ? Json(plies->count) : Json(); }

}  // namespace crownhead::cli
