#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "cli/output.hpp"
#include "oracle/answer_json.hpp"

namespace crownhead::cli {

/// Bytes that are not UTF-8, as refused input may hold, become replacement characters.
inline void print_json(const Json& object) { print_line(object.dump(-1, ' ', false, Json::error_handler_t::replace)); }

}  // namespace crownhead::cli
