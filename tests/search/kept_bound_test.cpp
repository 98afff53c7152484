#include <nlohmann/json.hpp>

#include <random>

#include "crownhead/notation/move_text.hpp"
#include "crownhead/search/search.hpp"
#include "indexing/table_index.hpp"
#include "tests/search/smaller_tables.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {

TEST_CASE("The move of a search keeps its proved bound, by the larger tables", "[search][large]") {
  const auto [name, ending] = GENERATE(table<std::string, std::string>({{"english", "KMvKM"},
                                                                        {"russian", "KMvMM"},
                                                                        {"international", "KKvKM"},
                                                                        {"turkish", "KKvKK"},
                                                                        {"dameo", "KKvKK"},
                                                                        {"english-losing", "KKvKK"}}));
  const Variant variant = variant_named(name);
  const Material material = parse_material(variant, ending);
  const Tablebase truth = shared_tables(variant, {{material}});
  const SmallerTables smaller(truth, {.wdl = 3});
  const TableIndex index(variant, material);
  std::mt19937_64 random(25);
  int bounds_of_a_draw = 0;
  for (int round = 0; round < 1000;) {
    // Only in a drawn position can a bound be proved while the result is open.
    const Position position = index.sample(random);
    if (truth.wdl(position) != Outcome::draw) continue;
    // As the command searches, and as the Hub engine does.
    const SearchResult result =
        Searcher(smaller.tablebase(), {1 << 18}).search(position, {.nodes = 3000, .until_proved = ++round % 4 != 0});
    INFO(name << ' ' << to_fen(variant, position));
    CHECK(reversed(truth.wdl(play(position, *result.move))) >= result.proof.at_least);
    bounds_of_a_draw += result.proof == Proof{.at_least = Outcome::draw} ? 1 : 0;
  }
  CHECK(bounds_of_a_draw > 0);
}

TEST_CASE("Two Dameo kings that are sure of a draw against two do not lose", "[search][cli][large]") {
  const Variant dameo = variant_named("dameo");
  const Tablebase truth = shared_tables(dameo, {{parse_material(dameo, "KKvKK")}});
  const SmallerTables smaller(shared_tables(dameo, 3), {.wdl = 3});
  const std::string fen = "W:WKh2,Kg6:BKe7,Ke8";
  const Finished run = run_crownhead(
      {"search", fen, "--variant", "dameo", "--nodes", "1000000", "--json", "--dir", smaller.tablebase().folder()});
  const Move move = parse_move(dameo, parse_fen(dameo, fen), nlohmann::json::parse(run.out)["move"].get<std::string>());
  CHECK(truth.wdl(play(parse_fen(dameo, fen), move)) != Outcome::win);
}

}  // namespace crownhead::test
