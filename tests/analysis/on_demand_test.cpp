#include "crownhead/analysis/on_demand.hpp"

#include "tests/support/tables.hpp"

using namespace crownhead;
using test::TempFolder;

TEST_CASE("Small tables are built on demand, and large ones are priced", "[analysis]") {
  const TempFolder folder;
  const Variant english = variant_named("english");
  const Tablebase tablebase(folder.path(), english);
  OnDemand tables(tablebase, {});
  const auto ask = [&](const char* fen) {
    return tables.answer([&] { return tablebase.wdl(parse_fen(english, fen)); });
  };
  CHECK(ask("W:WK19,K23:B12,K28") == Outcome::win);
  CHECK_THROWS_WITH(ask("W:W12,14,21,31:B1,2,3,K30"),
                    ContainsSubstring("crownhead generate MMMMvKMMM --dir") && ContainsSubstring("of memory"));
}
