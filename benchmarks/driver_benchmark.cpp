// What a look-up through Kingsrow's interfaces costs beside one through the C API. The target is a ratio of 1.3.
// Both take turns on the same positions of five pieces, with the tables in memory, and are timed in CPU time.

#include <benchmark/benchmark.h>
#include <crownhead.h>
#include <egdb/egdb.h>
#include <egdb/egdb_intl.h>

#include <ctime>
#include <random>

#include "crownhead/generator/generate.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "indexing/table_index.hpp"
#include "notation/bitboards.hpp"
#include "platform/temporary_folder.hpp"

namespace crownhead {
namespace {

constexpr int pieces = 5;
constexpr int cache_megabytes = 256;
constexpr std::size_t probes_a_turn = 1 << 16;

std::string folder_with(const Variant& variant) {
  static const TemporaryFolder scratch("drivers");
  generate(make_plan(scratch.path(), variant, {materials_up_to(variant, pieces)}));
  return scratch.path().string();
}

/// So many positions, over and over. With few, the processor's caches hold all, and the interface's share is largest.
std::vector<crownhead_position> positions_of(const Variant& variant, std::size_t distinct) {
  std::vector<TableIndex> indexes;
  for (const Material material : materials_up_to(variant, pieces)) {
    if (material.piece_count() == pieces) indexes.emplace_back(variant, material);
  }
  const Bitboards bitboards(variant);
  const auto bits = [&](SquareSet set) {
    return crownhead_squares{static_cast<std::uint64_t>(bitboards.bits(set)), 0};
  };
  std::mt19937_64 random(3);
  std::vector<crownhead_position> positions;
  while (positions.size() < distinct) {
    const auto [white, black, to_move] = indexes[random() % indexes.size()].sample(random);
    positions.push_back({bits(white.men), bits(white.kings), bits(black.men), bits(black.kings), CROWNHEAD_WHITE});
  }
  while (positions.size() < probes_a_turn) positions.push_back(positions[positions.size() - distinct]);
  return positions;
}

template <class Board, class LookUp>
double nanoseconds_for(std::vector<Board>& boards, LookUp look_up) {
  const std::clock_t start = std::clock();
  for (Board& board : boards) benchmark::DoNotOptimize(look_up(board));
  return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

template <class Convert, class LookUp>
void compare(benchmark::State& state, const Variant& variant, const std::string& folder, Convert convert,
             LookUp look_up) {
  std::vector<crownhead_position> positions = positions_of(variant, state.range(0));
  const bool conditional = state.range(1) != 0;
  std::vector<decltype(convert(positions[0]))> boards(positions.size());
  std::ranges::transform(positions, boards.begin(), convert);
  crownhead_tablebase* tables = nullptr;
  if (crownhead_open(folder.c_str(), variant.name().c_str(), std::size_t{cache_megabytes} << 20, &tables) !=
          CROWNHEAD_OK ||
      crownhead_preload(tables, pieces) != CROWNHEAD_OK) {
    throw std::runtime_error(crownhead_last_error());
  }
  const auto probe = [&](const crownhead_position& position) {
    crownhead_wdl wdl{};
    (conditional ? crownhead_probe_cached : crownhead_probe_wdl)(tables, &position, &wdl);
    return wdl == CROWNHEAD_WIN;
  };
  const auto wins = [&](auto& board) { return look_up(board, conditional) == EGDB_WIN; };
  if (!std::ranges::equal(positions, boards, {}, probe, wins)) throw std::runtime_error("the two interfaces disagree");

  double c_api = 0;
  double driver = 0;
  while (state.KeepRunning()) {
    c_api += nanoseconds_for(positions, probe);
    driver += nanoseconds_for(boards, wins);
  }
  const auto probes = static_cast<double>(state.iterations() * probes_a_turn);
  state.counters["c_api_ns"] = c_api / probes;
  state.counters["driver_ns"] = driver / probes;
  state.counters["ratio"] = driver / c_api;
  crownhead_close(tables);
}

/// In Cake's layout, which takes the most converting.
void english(benchmark::State& state) {
  const Variant variant = variant_named("english");
  const std::string folder = folder_with(variant);
  const auto reversed = [](crownhead_squares squares) {
    unsigned bits = 0;
    for (int bit = 0; bit < 32; ++bit) bits |= (squares.low >> bit & 1) << (bit ^ 3);
    return bits;
  };
  const auto convert = [&](const crownhead_position& position) {
    return EGDB_BITBOARD{.row_reversed = {reversed(position.black_men), reversed(position.black_kings),
                                          reversed(position.white_men), reversed(position.white_kings)}};
  };
  EGDB_DRIVER* const driver = egdb_open(EGDB_ROW_REVERSED, pieces, cache_megabytes, folder.c_str(), nullptr);
  compare(state, variant, folder, convert, [&](EGDB_BITBOARD& board, int conditional) {
    return driver->lookup(driver, &board, EGDB_WHITE, conditional);
  });
  driver->close(driver);
}

void international(benchmark::State& state) {
  namespace intl = egdb_interface;
  const Variant variant = variant_named("international");
  const std::string folder = folder_with(variant);
  const auto with_gaps = [](crownhead_squares first, crownhead_squares second) {
    std::uint64_t bits = 0;
    for (int bit = 0; bit < 50; ++bit) bits |= ((first.low | second.low) >> bit & 1) << (bit + bit / 10);
    return bits;
  };
  const auto convert = [&](const crownhead_position& position) {
    return intl::EGDB_POSITION{with_gaps(position.black_men, position.black_kings),
                               with_gaps(position.white_men, position.white_kings),
                               with_gaps(position.black_kings, position.white_kings)};
  };
  intl::EGDB_DRIVER* const driver = intl::egdb_open("", cache_megabytes, folder.c_str(), nullptr);
  compare(state, variant, folder, convert, [&](intl::EGDB_POSITION& board, int conditional) {
    return intl::egdb_lookup(driver, &board, intl::EGDB_WHITE, conditional);
  });
  intl::egdb_close(driver);
}

void with_cases(benchmark::internal::Benchmark* cases) {
  cases->ArgNames({"positions", "conditional"})->ArgsProduct({{16, probes_a_turn}, {0, 1}})->Iterations(20);
}

BENCHMARK(english)->Apply(with_cases);
BENCHMARK(international)->Apply(with_cases);

}  // namespace
}  // namespace crownhead
