#include <utility>

#include "crownhead/rules/move_generator.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

/// As `perft`, but a position that many orders of moves reach is followed once.
std::uint64_t perft_by_transpositions(const Variant& variant, const Position& start, int depth) {
  std::map<Position, std::uint64_t> ways_to{{start, 1}};
  for (; depth > 3; --depth) {
    for (const auto& [position, ways] : std::exchange(ways_to, {})) {
      for (const Move& move : legal_moves(variant, position)) ways_to[play(position, move)] += ways;
    }
  }
  std::uint64_t nodes = 0;
  for (const auto& [position, ways] : ways_to) nodes += ways * perft(variant, position, depth);
  return nodes;
}

}  // namespace

TEST_CASE("Every variant's perft equals the published and the reference counts", "[rules]") {
  for (const Row& row : data_rows("perft.tsv")) {
    const std::uint64_t nodes = std::stoull(row.at("nodes"));
    if (sanitized && nodes > 5'000) continue;
    INFO(row.at("variant") << ' ' << row.at("fen") << " to depth " << row.at("depth"));
    const Variant variant = variant_named(row.at("variant"));
    const auto count = nodes > 100'000 ? perft_by_transpositions : perft;
    CHECK(count(variant, parse_fen(variant, row.at("fen")), std::stoi(row.at("depth"))) == nodes);
  }
}

TEST_CASE("Every variant starts from its official position", "[rules]") {
  const std::vector<Row> rows = data_rows("perft.tsv");
  CHECK(variant_named("killer").start() == variant_named("international").start());
  CHECK(variant_named("frysk").start() == parse_fen(variant_named("frisian"), "W:W46-50:B1-5"));
  for (const std::string& name : variant_names()) {
    if (name == "killer" || name == "frysk") continue;  // the table has no rows for them
    const Variant variant = variant_named(name);
    const std::string start = to_fen(variant, variant.start());
    INFO(name << ' ' << start);
    CHECK(
        std::ranges::any_of(rows, [&](const Row& row) { return row.at("variant") == name && row.at("fen") == start; }));
  }
}

}  // namespace crownhead::test
