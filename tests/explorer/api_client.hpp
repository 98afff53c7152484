#pragma once

#include <nlohmann/json.hpp>

#include "explorer/api.hpp"
#include "oracle/answer_json.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {

using Parameters = std::multimap<std::string, std::string>;

struct Api {
  explicit Api(Budget budget = {}, double total_cpu_seconds = 600, Variant home = variant_named("english"))
      : collection({folder.path(), std::move(home), std::move(budget), total_cpu_seconds}) {}

  explorer::Reply call(const std::string& method, const std::string& path, const Parameters& parameters = {},
                       const std::string& body = "") {
    return explorer::respond(collection, {method, path, parameters, body, explorer::Clock::now() + patience});
  }
  Json get(const std::string& path, const Parameters& parameters = {}) {
    return Json::parse(call("GET", path, parameters).body);
  }
  Json about(const std::string& path, const std::string& fen) { return get(path, {{"fen", fen}}); }
  Json post(const std::string& body) { return post("/api/english", {}, body); }
  Json post(const std::string& path, const Parameters& parameters, const std::string& body) {
    return Json::parse(call("POST", path, parameters, body).body);
  }

  TempFolder folder;
  explorer::Collection collection;
  std::chrono::seconds patience{600};
};

inline constexpr const char* two_kings_v_one = "W:WK19,K23:BK28";

}  // namespace crownhead::test
