#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace crownhead::explorer {

/// What a request line asks for, decoded.
struct Target {
  std::optional<std::string> host;  ///< if it begins as http://HOST/ does
  std::string path;
  std::multimap<std::string, std::string> parameters;  ///< one that is repeated with the same value counts once
};

/// Refuses nothing: people paste FENs with brackets and quotes, and a stray % is better named by what reads the value.
[[nodiscard]] Target parse_target(std::string_view text);

}  // namespace crownhead::explorer
