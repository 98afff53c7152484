#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "cli/output.hpp"
#include "oracle/answer_json.hpp"

namespace crownhead::cli {

inline void print_json(const Json& object) { print_line(json_text(object)); }

}  // namespace crownhead::cli
