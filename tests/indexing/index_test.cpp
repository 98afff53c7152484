#include <random>

#include "indexing/column_masks.hpp"
#include "indexing/table_index.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {

TEST_CASE("Rank and unrank undo each other, for both colours", "[indexing]") {
  const Variant variant =
      variant_named(GENERATE("english", "international", "canadian", "turkish", "hexdame", "ossetian"));
  std::mt19937_64 random(1);
  for (const Material material : materials_up_to(variant, sanitized ? 3 : 5)) {
    const TableIndex index(variant, material);
    for (int trial = 0; trial < 50; ++trial) {
      const Position position = index.sample(random);
      REQUIRE(variant.allows(position));
      REQUIRE(Material::of(position) == material);
      const TableCell cell = index.rank(position);
      const Position mirrored = turned(variant.board(), position);
      REQUIRE(index.unrank(cell) == position);
      REQUIRE(index.rank(mirrored) == cell);
      REQUIRE(index.unrank(cell, Colour::black) == mirrored);
    }
  }
}

TEST_CASE("An index holds as many positions as the formula says", "[indexing]") {
  const Variant variant = variant_named(GENERATE("english", "turkish", "hexdame", "ossetian"));
  for (const Material material : materials_up_to(variant, sanitized ? 2 : 3)) {
    std::uint64_t count = 0;
    TableIndex(variant, material).for_each([&](TableCell, const Position&) { ++count; });
    CHECK(count == position_count(variant, material));
  }
}

TEST_CASE("English position counts equal those of Lake, Schaeffer and Lu", "[indexing]") {
  const Variant english = variant_named("english");
  const auto [pieces, published] = GENERATE(table<int, std::uint64_t>(
      {{4, 7'092'774}, {6, 2'503'611'964}, {7, 34'779'531'480}, {8, 406'309'208'481}, {9, 4'048'627'642'976}}));
  // Their figures include the placements of one colour alone.
  std::uint64_t count = 0;
  for (int men = 0; men <= pieces; ++men) count += 2 * choose(28, men) * choose(32 - men, pieces - men);
  for (const Material material : materials_up_to(english, pieces)) {
    if (material.piece_count() == pieces) count += position_count(english, material);
  }
  CHECK(count == published);
}

TEST_CASE("Column masks say what the columns' armies hold", "[indexing]") {
  const Variant variant = variant_named(GENERATE("english", "canadian"));
  const Axis axis(variant, GENERATE(Force{0, 2}, Force{1, 1}, Force{3, 0}, Force{2, 1}));
  const IndexRange columns{axis.size() - 448, axis.size()};
  const ColumnMasks masks(variant, axis, columns);
  for (std::size_t bit = 0; bit < columns.size(); ++bit) {
    const auto has = [&](const std::uint64_t* words) { return (words[bit / 64] >> bit % 64 & 1) != 0; };
    Army seen;
    for (const Square square : variant.board().squares()) {
      if (has(masks.occupied(square))) seen.of(has(masks.men(square)) ? Piece::man : Piece::king).insert(square);
    }
    const std::optional<Army> army = axis.unrank(columns.begin + bit);
    REQUIRE(has(masks.real()) == army.has_value());
    REQUIRE(turned(variant.board(), seen) == army.value_or(Army{}));
  }
}

TEST_CASE("Materials are read liberally and refused clearly", "[indexing]") {
  const Variant english = variant_named("english");
  CHECK(name_of(parse_material(english, "mkkVmk")) == "KKMvKM");
  for (const char* text : {"", "KK", "Kv", "vK", "KvKvK", "KxK"}) {
    CHECK_THROWS_WITH(parse_material(english, text), ContainsSubstring("like KKMvKM"));
  }
  CHECK_THROWS_WITH(parse_material(english, "KKKKKKKvKKKKKK"), ContainsSubstring("2 to 12"));
  CHECK_THROWS_WITH(parse_material(variant_named("ossetian"), "KvM"), ContainsSubstring("no kings"));
  CHECK_THROWS_WITH(parse_material(variant_named("canadian"), "KKKKKKKKvK"), ContainsSubstring("2^32"));
}

}  // namespace crownhead::test
