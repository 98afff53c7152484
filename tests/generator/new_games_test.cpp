// Killer, Frysk! and breakthrough against other authors' values.

#include <fmt/format.h>

#include "compression/block_reader.hpp"
#include "crownhead/platform/parallel.hpp"
#include "tests/generator/built_files.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

/// Files store just the positions in which the mover has no capture.
std::string stored_wins_and_losses(const Tablebase& tablebase, Material material) {
  const Variant& variant = tablebase.variant();
  const BlockReader table(*File::open_to_read(table_path(tablebase.folder(), variant, {material})), variant, {material},
                          TableIndex(variant, material));
  std::atomic<std::uint64_t> wins = 0;
  std::atomic<std::uint64_t> losses = 0;
  parallel_for(table.grid().block_count(), [&](std::size_t block) {
    const CellMask stored = table.stored_cells(block);
    const BlockValues values = table.decode(table.read(block), block, stored);
    std::pair<std::uint64_t, std::uint64_t> own;
    for (std::size_t word = 0; word < stored.size(); ++word) {
      own.first += std::popcount(values.outcomes[word].wins & stored[word]);
      own.second += std::popcount(values.outcomes[word].losses & stored[word]);
    }
    wins += own.first;
    losses += own.second;
  });
  return fmt::format("{}/{}", wins.load(), losses.load());
}

/// Returns how many there are.
int check_breakthrough_counts(std::size_t most_a_side) {
  const Variant variant = variant_named("brazilian-breakthrough");
  int checked = 0;
  for (const Row& row : data_rows("new-variants.tsv")) {
    const std::string& name = row.at("position");
    if (row.at("variant") != variant.name() || name.find('v') > most_a_side) continue;
    const Material material = parse_material(variant, name);
    CHECK(stored_wins_and_losses(shared_tables(variant, {{material}}), material) == row.at("value"));
    ++checked;
  }
  return checked;
}

}  // namespace

TEST_CASE("Published values of Killer hold", "[generator][large]") {
  const Variant killer = variant_named("killer");
  const Tablebase tablebase = shared_tables(killer, {materials_up_to(killer, 4), true});
  int checked = 0;
  for (const Row& row : data_rows("new-variants.tsv")) {
    if (row.at("variant") != "killer") continue;
    INFO(row.at("position"));
    const Value value = tablebase.probe(parse_fen(killer, row.at("position")));
    CHECK(fmt::format("{} {}", name_of(value.wdl), value.dtw.value_or(Plies{0}).count) == row.at("value"));
    ++checked;
  }
  CHECK(checked == 43);
}

TEST_CASE("Published counts of breakthrough hold up to 3 v 3", "[generator][large]") {
  CHECK(check_breakthrough_counts(3) == 3);
}

TEST_CASE("Published counts of breakthrough hold up to 6 v 6", "[generator][.long]") {
  CHECK(check_breakthrough_counts(6) == 5);
}

TEST_CASE("Frysk! builds and reads Frisian's tables", "[generator]") {
  const TempFolder by_frysk;
  const TempFolder by_frisian;
  generate(plan_for(by_frysk, "frysk", "KvM", false));
  generate(plan_for(by_frisian, "frisian", "KvM", false));
  CHECK(files_in(by_frysk.path() / "frisian") == files_in(by_frisian.path() / "frisian"));
  CHECK(plan_for(by_frisian, "frysk", "KvM", false).empty());
  CHECK(variant_named("frysk-losing").table_name() == "frisian-losing");
  CHECK(official_draw_rules(variant_named("frysk")).value().king_limit == 3);
}

}  // namespace crownhead::test
