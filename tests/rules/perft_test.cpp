#include "crownhead/rules/move_generator.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {

TEST_CASE("Every variant's perft equals the published and the reference counts", "[rules]") {
  for (const Row& row : data_rows("perft.tsv")) {
    const std::uint64_t nodes = std::stoull(row.at("nodes"));
    if (sanitized && nodes > 5'000) continue;
    INFO(row.at("variant") << ' ' << row.at("fen") << " to depth " << row.at("depth"));
    const Variant variant = variant_named(row.at("variant"));
    CHECK(perft(variant, parse_fen(variant, row.at("fen")), std::stoi(row.at("depth"))) == nodes);
  }
}

TEST_CASE("Every variant starts from its official position", "[rules]") {
  const std::vector<Row> rows = data_rows("perft.tsv");
  for (const std::string& name : variant_names()) {
    const Variant variant = variant_named(name);
    const std::string start = to_fen(variant, variant.start());
    INFO(name << ' ' << start);
    CHECK(
        std::ranges::any_of(rows, [&](const Row& row) { return row.at("variant") == name && row.at("fen") == start; }));
  }
}

}  // namespace crownhead::test
