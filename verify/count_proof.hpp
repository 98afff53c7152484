#pragma once

#include "crownhead/verify/verifier.hpp"
#include "verify/findings.hpp"

namespace crownhead {

/// The pass over a material's tables under draw rules, at any level that looks at values.
void check_under_rules(Pass& pass, const VerifyOptions& options);

}  // namespace crownhead
