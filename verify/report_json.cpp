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

nlohmann::ordered_json report_json(const CertificateReport& report) {
  using Json = nlohmann::ordered_json;
  const auto text_or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"ok", report.ok()},
          {"fen", text_or_null(report.fen)},
          {"wdl", report.proof.outcome() ? Json(name_of(report.proof.at_least)) : Json()},
          {"at_least", name_of(report.proof.at_least)},
          {"at_most", name_of(report.proof.at_most)},
          {"draw_rules", text_or_null(report.draw_rules)},
          {"positions", report.positions},
          {"tables", report.tables},
          {"fault", text_or_null(report.fault.value_or(""))}};
}

}  // namespace crownhead
