// Uses each of the installed libraries above the prober.

#include <iostream>

#include "crownhead/generator/generate.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/search/search.hpp"
#include "crownhead/verify/find.hpp"

int main(int argc, char** argv) try {
  using namespace crownhead;
  if (argc != 2) throw InvalidInput("usage: consumer FOLDER");
  const Variant english = variant_named("english");
  const Material material = parse_material(english, "KKvKM");
  generate(make_plan(argv[1], english, {.materials = {material}, .dtw = true}));

  const Tablebase tables(argv[1], english);
  if (count_positions(tables, material, {}).wins != tables.summary({material}).wins) throw Error("the counts differ");
  const SearchResult result = Searcher(tables).search(parse_fen(english, "W:WK19,K23:B12,K28"), {.depth = 2});
  std::cout << name_of(result.wdl.value()) << " in " << result.ends_within.value().count << '\n';
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
