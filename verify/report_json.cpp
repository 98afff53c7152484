#include "verify/report_json.hpp"

#include <nlohmann/json.hpp>

#include "crownhead/notation/fen.hpp"

namespace crownhead {

nlohmann::ordered_json report_json(const Variant& variant, const MaterialReport& report) {
  using Json = nlohmann::ordered_json;
  Json json{{"material", name_of(report.material)},

            {"ok", report.ok()},
            {"tables", Json::array()},
            {"positions", report.positions},
            {"sampled", report.sampled},
            {"wrong_values", report.wrong_values},
            {"digests", Json::object()},
            {"digests_matched", report.digests_matched},
            {"faults", Json::array()},
            {"draw_rules", report.draw_rules}};
  for (const Metric metric : report.metrics) {
    json["tables"].push_back(name_of(metric));
    const std::string& digest = report.digests[static_cast<std::size_t>(metric)];
    if (!digest.empty()) json["digests"][std::string(name_of(metric))] = digest;
  }
  for (const TableFault& fault : report.faults) {
    json["faults"].push_back({{"kind", name_of(fault.kind)},
                              {"message", fault.message},
                              {"fen", fault.position ? Json(to_fen(variant, *fault.position)) : Json()}});
  }
  return json;
}

}  // namespace crownhead
