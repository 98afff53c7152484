#include <random>

#include "compression/learned/learned_codec.hpp"
#include "indexing/stored_cells.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

/// A block of some table, with a model of random numbers.
struct Untrained {
  Variant variant;
  Material material;
  Subject subject;
  TableIndex index{variant, material};
  BlockGrid grid{index};
  std::uint64_t block = grid.block_count() / 2;
  CellMask stored = stored_cells(variant, index, grid.rows_of(block), grid.columns_of(block));
  ModelWeights weights;

  Untrained(const char* name, const char* forces, Subject of, unsigned width, std::mt19937_64& random)
      : variant(variant_named(name)), material(parse_material(variant, forces)), subject(of), weights{width} {
    const auto up_to = [&](int most) { return static_cast<int>(random() % (2 * most + 1)) - most; };
    weights.rows.resize(std::size_t{ModelRows(variant, material).count()} * width);
    for (std::int8_t& number : weights.rows) number = static_cast<std::int8_t>(up_to(40));
    weights.outputs.resize(output_count(subject));
    for (ModelWeights::Output& output : weights.outputs) {
      for (std::int16_t& weight : output.weights) weight = static_cast<std::int16_t>(up_to(ModelWeights::most_weight));
      output.bias = 500 + up_to(500);
      output.shift = 15;
    }
  }

  [[nodiscard]] Model model() const { return {variant, material, subject, weights.compressed()}; }
  [[nodiscard]] BlockPlace place() const {
    return {variant, index, grid.rows_of(block), grid.columns_of(block), stored};
  }
  [[nodiscard]] Position position(unsigned row, unsigned column, Colour to_move) const {
    return index.unrank({place().rows.begin + row, place().columns.begin + column}, to_move).value();
  }

  /// As the manual defines it.
  [[nodiscard]] Forecast plain_forecast(const Position& white_to_move) const {
    const Board& board = variant.board();
    std::vector<int> features;
    int first = 0;
    int ranks = 0;
    for (const Colour colour : {Colour::white, Colour::black}) {
      for (const Piece piece : {Piece::man, Piece::king}) {
        const SquareSet squares = white_to_move.army(colour).of(piece);
        for (const Square square : squares) {
          features.push_back(first + (colour == Colour::white ? square : board.turned(square)).index);
          ranks += board.advancement(square, colour);
        }
        if (!squares.empty()) first += board.square_count();
      }
    }
    Forecast forecast{};
    for (std::size_t which = 0; which < weights.outputs.size(); ++which) {
      std::int64_t weighed = 0;
      for (unsigned nth = 0; nth < weights.width; ++nth) {
        int sum = weights.rows[ranks % 2 * weights.width + nth];  // NOLINT(bugprone-signed-char-misuse): it is a number
        for (const int a : features) {
          for (const int b : features)
            sum += b <= a ? weights.rows[(2 + a * (a + 1) / 2 + b) * weights.width + nth] : 0;
        }
        weighed += std::clamp(sum, 0, 127) * std::clamp(sum, 0, 127) * weights.outputs[which].weights[nth];
      }
      forecast[which] = weights.outputs[which].bias + static_cast<int>(weighed >> weights.outputs[which].shift);
    }
    return forecast;
  }

  /// The model's own guesses, but for one answer in `rarity`.
  [[nodiscard]] BlockValues values(unsigned rarity, std::mt19937_64& random) const {
    BlockValues values(grid.shape(), subject == Subject::distances ? Metric::dtw : Metric::wdl);
    model().forecast(place(), [&](unsigned row, std::span<const Forecast> forecasts) {
      place().for_each_stored(row, [&](unsigned column) {
        values.set(row * grid.shape().columns() + column,
                   value_by_questions(subject, forecasts[column], [&](const Question& question) {
                     return question.guess() != (random() % rarity == 0);
                   }));
      });
    });
    return values;
  }
};

}  // namespace

TEST_CASE("A bit store gives back its bits, in hardly more room than they take", "[compression]") {
  std::mt19937_64 random(1);
  std::size_t spare_bits = 0;
  constexpr int trials = 300;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<KeyedBit> bits(1 + random() % (trial % 2 == 0 ? 80 : 1000));
    for (std::uint32_t key = 0; KeyedBit & bit : bits) bit = {key += 1 + random() % 3, random() % 2 == 0};
    bits.front().bit = true;
    Bytes bytes;
    CHECK_FALSE(append_bit_store(bytes, bits, 0, 0, bits.size() / 8));
    REQUIRE(append_bit_store(bytes, bits, 0, 0, 255));
    const std::size_t size = bytes.size();
    bytes.resize(size + 8, 0xFF);
    const BitStore store(ByteSpan(bytes).first(size));
    REQUIRE(std::ranges::all_of(bits, [&](KeyedBit bit) { return store[bit.key] == bit.bit; }));
    spare_bits += 8 * size - bits.size();
  }
  CHECK(spare_bits < 14 * trials);
}

TEST_CASE("Questions find any number of steps, whatever the forecast", "[compression]") {
  for (const int mean : {-(1 << 30), -300, 0, 2600, 32766 * 256, 1 << 30}) {
    for (const int sharpness : {-(1 << 30), -1000, 0, 200, 1 << 30}) {
      for (const unsigned steps : {0U, 1U, 9U, 10U, 11U, 40U, 125U, 5000U, Code::max_steps - 1, Code::max_steps}) {
        unsigned rounds = 0;
        const int found = steps_by_questions({0, mean, sharpness}, [&](const Question& question) {
          rounds = question.round;
          return steps <= question.at_most;
        });
        REQUIRE(found == static_cast<int>(steps));
        REQUIRE(rounds < Question::most_rounds);
      }
    }
  }
}

TEST_CASE("A model's forecast is the manual's, for a block or a position and for either colour", "[compression]") {
  std::mt19937_64 random(2);
  const auto [name, forces, width] = GENERATE(std::tuple("english", "KKMvKM", 128U), std::tuple("hexdame", "MMvK", 64U),
                                              std::tuple("canadian", "KvMM", 32U));
  const Untrained table(name, forces, Subject::distances, width, random);
  const Model model = table.model();
  int compared = 0;
  model.forecast(table.place(), [&](unsigned row, std::span<const Forecast> forecasts) {
    table.place().for_each_stored(row, [&](unsigned column) {
      if (random() % 128 != 0) return;
      const Position position = table.position(row, column, Colour::white);
      REQUIRE(forecasts[column] == table.plain_forecast(position));
      REQUIRE(forecasts[column] == model.forecast(position));
      REQUIRE(forecasts[column] == model.forecast(table.position(row, column, Colour::black)));
      ++compared;
    });
  });
  CHECK(compared > 20);
}

TEST_CASE("A learned block gives back its values, whole or a cell at a time, however good its model", "[compression]") {
  std::mt19937_64 random(3);
  const Subject subject = GENERATE(Subject::losses, Subject::outcomes, Subject::distances);
  const unsigned rarity = GENERATE(~0U, 3000U, 12U);
  const Untrained table("english", rarity == 12 && !sanitized ? "KKvKK" : "KKvK", subject, 32, random);
  const Model model = table.model();
  const BlockValues values = table.values(rarity, random);
  const EncodedBlock block = encode_learned_block(model, values, table.place()).value();
  CHECK((block.bytes.size() == sizeof(LearnedLayout)) == (rarity == ~0U));
  const auto layout = ByteReader(block.bytes).read<LearnedLayout>();
  const BlockValues decoded = decode_learned_block(model, block, table.place());
  int wrong = 0;
  model.forecast(table.place(), [&](unsigned row, std::span<const Forecast> forecasts) {
    table.place().for_each_stored(row, [&](unsigned column) {
      const auto cell = static_cast<std::uint32_t>(row * table.grid.shape().columns() + column);
      wrong += decoded.at(cell) != values.at(cell) ? 1 : 0;
      wrong += learned_value_at(WholeBlock{block.bytes}, subject, forecasts[column], layout, cell) != values.at(cell)
                   ? 1
                   : 0;
    });
  });
  CHECK(wrong == 0);
}

TEST_CASE("A malformed learned block or model is refused or read within its bounds", "[compression]") {
  std::mt19937_64 random(4);
  Untrained table("english", "KvK", Subject::distances, 32, random);
  const Model model = table.model();
  const EncodedBlock sound = encode_learned_block(model, table.values(10, random), table.place()).value();
  int refused = 0;
  for (int trial = 0; trial < 100; ++trial) {
    EncodedBlock block = sound;
    block.bytes[random() % 24] = static_cast<std::uint8_t>(random());
    if (trial % 4 == 0) block.bytes.resize(random() % block.bytes.size());
    try {
      std::ignore = decode_learned_block(model, block, table.place());
    } catch (const MalformedBytes&) {
      ++refused;
    }
  }
  CHECK(refused > 20);

  SECTION("a weight that could overflow") { table.weights.outputs[1].weights[5] = -1024; }
  SECTION("a bias that could") { table.weights.outputs[0].bias = INT32_MIN; }
  SECTION("no shift") { table.weights.outputs[2].shift = 0; }
  SECTION("too few rows") { table.weights.rows.pop_back(); }
  SECTION("an unknown width") { table.weights.width = 16; }
  CHECK_THROWS_AS(table.model(), MalformedBytes);
}

}  // namespace crownhead::test
