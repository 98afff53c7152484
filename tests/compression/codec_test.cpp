#include <random>

#include "compression/bit_moves.hpp"
#include "compression/block_reader.hpp"
#include "compression/packed/run_codec.hpp"
#include "compression/paged/distance_codec.hpp"
#include "compression/paged/paged_file.hpp"
#include "compression/zstd.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/block_grid.hpp"
#include "indexing/stored_cells.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

struct RandomBlock {
  BlockValues values;
  CellMask stored;
};

/// Runs of any length, along rows or along columns, with gaps of any density, and distances that drift or leap.
RandomBlock random_block(std::mt19937_64& random, Metric metric) {
  const auto side = [&] { return random() % (sanitized ? 12 : 3) == 0 ? 512U : 64U; };
  RandomBlock block{BlockValues(BlockShape::of(side(), side()), metric), {}};
  const BlockShape shape = block.values.shape;
  block.stored.resize(shape.cells() / 64);
  const std::size_t longest_run = std::size_t{1} << random() % 18;
  const std::size_t gaps = random() % 5;
  const std::size_t leap = std::size_t{1} << random() % 16;
  const bool by_columns = random() % 2 == 0;
  auto outcome = Outcome::draw;
  for (std::size_t nth = 0, left = 0, steps = 0; nth < shape.cells(); ++nth, --left) {
    if (left == 0) {
      left = 1 + random() % longest_run;
      outcome = static_cast<Outcome>(static_cast<int>(random() % 3) - 1);
    }
    steps = (steps + random() % leap) % (Code::max_steps + 1);
    const std::size_t cell = by_columns ? nth % shape.rows() * shape.columns() + nth / shape.rows() : nth;
    if (gaps == 4 ? nth / 3000 % 2 == 0 : random() % 4 < gaps) continue;
    block.stored[cell / 64] |= std::uint64_t{1} << cell % 64;
    block.values.set(cell, Code::of(outcome, static_cast<int>(steps)));
  }
  return block;
}

std::size_t differences(const BlockValues& one, const BlockValues& other) {
  std::size_t count = 0;
  for (std::size_t cell = 0; cell < one.shape.cells(); ++cell) count += one.at(cell) == other.at(cell) ? 0 : 1;
  return count;
}

}  // namespace

TEST_CASE("A paged block gives back its values, whole and in place", "[compression]") {
  const Metric metric = GENERATE(Metric::wdl, Metric::dtw);
  std::mt19937_64 random(1);
  for (int trial = 0; trial < (sanitized ? 12 : 150); ++trial) {
    auto [values, stored] = random_block(random, metric);
    const BlockShape shape = values.shape;
    const EncodedBlock block = encode_paged_block(values, stored, Form::whole);
    REQUIRE(differences(decode_block(block, metric, shape, stored), values) == 0);
    if (metric != Metric::wdl || block.bytes.empty()) continue;
    std::size_t wrong = 0;
    for (std::size_t cell = trial % 7; cell < shape.cells(); cell += 1 + random() % 61) {
      if ((stored[cell / 64] >> cell % 64 & 1) == 0) continue;
      const BlockCell place{static_cast<unsigned>(cell / shape.columns()),
                            static_cast<unsigned>(cell % shape.columns())};
      const OutcomeLayout layout{ByteReader(block.bytes).read<std::uint16_t>()};
      wrong += outcome_at(WholeBlock{block.bytes}, layout, shape, place) == values.at(cell) ? 0 : 1;
    }
    REQUIRE(wrong == 0);
  }
}

TEST_CASE("A block of noise in one corner still fits its marks", "[compression]") {
  std::mt19937_64 random(5);
  for (const std::size_t noisy_rows : {1, 8, 32, 64, 512}) {
    BlockValues values(BlockShape::of(512, 512), Metric::wdl);
    const CellMask stored(values.outcomes.size(), ~std::uint64_t{0});
    for (std::size_t word = 0; word < 8 * noisy_rows; ++word) {
      const std::uint64_t wins = random();
      values.outcomes[word] = {wins, ~wins & random()};
    }
    const EncodedBlock block = encode_paged_block(values, stored, Form::whole);
    REQUIRE(decode_block(block, Metric::wdl, values.shape, stored).outcomes == values.outcomes);
  }
}

TEST_CASE("A paged block with a changed byte decodes to something or is refused", "[compression]") {
  const Metric metric = GENERATE(Metric::wdl, Metric::dtw);
  std::mt19937_64 random(6);
  int refused = 0;
  for (int trial = 0; trial < (sanitized ? 8 : 40); ++trial) {
    auto [values, stored] = random_block(random, metric);
    const EncodedBlock sound = encode_paged_block(values, stored, Form::whole);
    for (int change = 0; change < 10 && !sound.bytes.empty(); ++change) {
      EncodedBlock block = sound;
      block.bytes[random() % std::min<std::size_t>(block.bytes.size(), 4U << change)] =
          static_cast<std::uint8_t>(random());
      try {
        std::ignore = decode_block(block, metric, values.shape, stored);
      } catch (const MalformedBytes&) {
        ++refused;
      }
    }
  }
  CHECK(refused > 0);
}

TEST_CASE("Run lengths give back their outcomes, and only so many", "[compression]") {
  // 3 draws, 200 wins, 2 losses and a draw. The streams are those of the draws, the losses, the wins and the tails.
  EncodedBlock block{{}, {0, 2, 1, 1}};
  append_compressed(block.bytes, {Bytes{2 * 2 + 1, 0, 2 * 1, 2 * 127 + 1, 72}}, 1);
  const PackedOutcomes outcomes = decode_runs(block, 206);
  constexpr std::uint64_t all = ~std::uint64_t{0};
  CHECK(outcomes.wins == std::vector<std::uint64_t>{all << 3, all, all, 0x7FF, 0});
  CHECK(outcomes.losses == std::vector<std::uint64_t>{0, 0, 0, 0x1800, 0});
  CHECK_THROWS_AS(decode_runs(block, 204), MalformedBytes);
  CHECK_THROWS_AS(decode_runs(block, 207), MalformedBytes);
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
