#pragma once

#include <nlohmann/json_fwd.hpp>

#include "crownhead/verify/certificate.hpp"

namespace crownhead {

/// As `crownhead verify --json` prints it.
[[nodiscard]] nlohmann::ordered_json report_json(const Variant& variant, const MaterialReport& report);

[[nodiscard]] nlohmann::ordered_json report_json(const CertificateReport& report);

}  // namespace crownhead
