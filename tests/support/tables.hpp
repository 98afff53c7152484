#pragma once

#include "crownhead/generator/plan.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {

/// Builds what is missing in a folder that lasts as long as the test program, and opens it under the request's draw
/// rules. The folder may hold more than was asked for; use a TempFolder to test what happens without a table.
[[nodiscard]] Tablebase shared_tables(const Variant& variant, const Request& request);
[[nodiscard]] Tablebase shared_tables(const Variant& variant, int pieces, bool distances = false);

}  // namespace crownhead::test
