#include <random>

#include "compression/bit_moves.hpp"
#include "compression/codecs/block_codec.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/block_grid.hpp"
#include "indexing/stored_cells.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

PackedOutcomes random_runs(std::mt19937_64& random) {
  PackedOutcomes outcomes(random() % (std::size_t{2} << random() % 16));
  const std::size_t longest_run = std::size_t{1} << random() % 14;
  for (std::size_t cell = 0; cell < outcomes.count;) {
    const std::uint64_t code = random() % 3;
    for (const std::size_t end = std::min(outcomes.count, cell + 1 + random() % longest_run); cell < end; ++cell) {
      outcomes.wins[cell / 64] |= code >> 1 << cell % 64;
      outcomes.losses[cell / 64] |= (code & 1) << cell % 64;
    }
  }
  return outcomes;
}

}  // namespace

TEST_CASE("Outcomes come back from the codec as they went in", "[compression]") {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 400; ++trial) {
    const PackedOutcomes outcomes = random_runs(random);
    REQUIRE(decode_outcomes(encode_outcomes(outcomes), outcomes.count) == outcomes);
  }
}

TEST_CASE("Distances come back from the codec, in one byte or two", "[compression]") {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const unsigned range = 1U << random() % 17;
    std::vector<std::uint16_t> codes(random() % 3000);
    for (std::uint16_t& code : codes) code = random() % range;
    const EncodedBlock block = encode_distances(std::span<const std::uint16_t>(codes));
    REQUIRE(decode_distances(block, codes.size()) == codes);
    if (range <= 256) REQUIRE(encode_distances(ByteSpan(Bytes(codes.begin(), codes.end()))).bytes == block.bytes);
  }
}

TEST_CASE("A block with the wrong number of cells is refused", "[compression]") {
  PackedOutcomes outcomes(1000);
  outcomes.wins[3] = 0xF0F0;
  const EncodedBlock block = encode_outcomes(outcomes);
  CHECK_THROWS_AS(decode_outcomes(block, 999), MalformedBytes);
  CHECK_THROWS_AS(decode_outcomes(block, 1001), MalformedBytes);
  CHECK_THROWS_AS(decode_distances(encode_distances(ByteSpan(Bytes{1, 2, 3})), 4), MalformedBytes);
}

TEST_CASE("The portable bit moves equal their definition", "[compression]") {
  std::mt19937_64 random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::uint64_t value = random();
    const std::uint64_t mask = trial < 2 ? -static_cast<std::uint64_t>(trial) : random() | random() << trial % 64;
    std::uint64_t packed = 0;
    for (int bit = 63; bit >= 0; --bit) {
      if ((mask >> bit & 1) != 0) packed = packed << 1 | (value >> bit & 1);
    }
    REQUIRE(extract_bits(value, mask) == packed);
    REQUIRE(deposit_bits(packed, mask) == (value & mask));
  }
}

TEST_CASE("A file stores exactly the positions without a forced capture", "[compression]") {
  const Variant variant = variant_named(GENERATE("italian", "frisian", "ossetian"));
  const TableIndex index(variant, variant.has_kings() ? Material{{1, 1}, {1, 1}} : Material{{0, 2}, {0, 1}});
  const BlockGrid grid(index);
  const std::uint64_t block = grid.block_count() / 2;
  const IndexRange rows{grid.rows_of(block).begin, grid.rows_of(block).begin + 64};
  CellMask expected(grid.columns_of(block).size());
  index.for_each(rows, grid.columns_of(block), [&](TableCell cell, const Position& position) {
    const bool forced = variant.rules().compulsory_capture && !legal_captures(variant, position).empty();
    expected[grid.offset_of(cell) / 64] |= std::uint64_t{forced ? 0U : 1U} << cell.column % 64;
  });
  CHECK(stored_cells(variant, index, rows, grid.columns_of(block)) == expected);
}

}  // namespace crownhead::test
