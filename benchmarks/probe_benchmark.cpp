// What a probe costs, beside the least that any table could: a rank and a read from an uncompressed array.
// It builds the English tables up to 6 pieces in both forms first, which takes some seconds.

#include <benchmark/benchmark.h>

#include <map>
#include <random>

#include "benchmarks/support.hpp"
#include "crownhead/generator/generate.hpp"
#include "crownhead/indexing/table_index.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "platform/mapped_words.hpp"

namespace crownhead {
namespace {

constexpr int pieces = 6;
constexpr std::size_t position_total = 1 << 20;

class Workload {
 public:
  Workload() {
    generate(make_plan(standard_.path(), english, {materials_up_to(english, pieces)}));
    for (const Material material : materials_up_to(english, pieces)) {
      const TableIndex& index = indexes.try_emplace(material, english, material).first->second;
      decoded_bytes += index.rows().size() * index.columns().size() / 4;
    }
    play_games();
  }

  [[nodiscard]] const std::filesystem::path& folder(bool compact) const {
    if (compact && !std::filesystem::exists(compact_.path())) {
      std::filesystem::copy(standard_.path(), compact_.path(), std::filesystem::copy_options::recursive);
      generate(make_plan(compact_.path(), english, {.materials = materials_up_to(english, pieces), .compact = true}));
    }
    return (compact ? compact_ : standard_).path();
  }

  const Variant english = variant_named("english");
  std::map<Material, TableIndex> indexes;
  std::size_t decoded_bytes = 0;
  std::vector<Position> positions;

 private:
  /// Random games from the start, from where they enter the tables for up to 60 plies, forced captures included.
  void play_games() {
    std::mt19937_64 random(1);
    while (positions.size() < position_total) {
      Position position = english.start();
      for (int recorded = 0, ply = 0; recorded < 60 && ply < 400; ++ply) {
        const MoveList moves = legal_moves(english, position);
        if (moves.empty()) break;
        if (position.piece_count() <= pieces) {
          positions.push_back(position);
          ++recorded;
        }
        position = play(position, moves[random() % moves.size()]);
      }
    }
  }

  ScratchFolder standard_{"standard"};
  ScratchFolder compact_{"compact"};
};

const Workload& workload() {
  static const Workload instance;
  return instance;
}

template <class Probe>
void along_games(benchmark::State& state, Probe probe) {
  const std::vector<Position>& positions = workload().positions;
  std::size_t next = 0;
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(probe(positions[next++ % position_total]));
}

void rank_and_read(benchmark::State& state) {
  struct Plain {
    const TableIndex* index = nullptr;
    std::uint64_t width = 0;
    MappedWords cells;
  };
  const auto slot_of = [](Material m) {
    return ((m.mover.kings * 8 + m.mover.men) * 8 + m.waiter.kings) * 8 + m.waiter.men;
  };
  std::vector<Plain> tables(4096);
  for (const auto& [material, index] : workload().indexes) {
    // Two bits a cell, on huge pages like the cache. What they hold makes no difference to the time.
    const std::uint64_t width = index.columns().size();
    const std::size_t words = index.rows().size() * width / 32;
    tables[slot_of(material)] = {&index, width, map_words(words, true)};
    std::fill_n(tables[slot_of(material)].cells.get(), words, 0x6666);
  }
  along_games(state, [&](const Position& position) {
    const Plain& table = tables[slot_of(Material::of(position))];
    const TableCell cell = table.index->rank(position);
    const std::uint64_t place = cell.row * table.width + cell.column;
    return table.cells[place / 32] >> 2 * (place % 32) & 3;
  });
}

void warm(benchmark::State& state, bool compact) {
  const Tablebase tablebase(workload().folder(compact), workload().english, {.cache_bytes = workload().decoded_bytes});
  for (const Position& position : workload().positions) benchmark::DoNotOptimize(tablebase.wdl(position));
  along_games(state, [&](const Position& position) { return tablebase.wdl(position); });
}

void tenth_cached(benchmark::State& state, bool compact) {
  const Tablebase tablebase(workload().folder(compact), workload().english,
                            {.cache_bytes = workload().decoded_bytes / 10});
  along_games(state, [&](const Position& position) { return tablebase.wdl(position); });
}

/// Random positions of three against three through the smallest cache, so that nearly each one decodes a block.
/// The files are in the operating system's cache.
void cold(benchmark::State& state, bool compact) {
  const Tablebase tablebase(workload().folder(compact), workload().english, {.cache_bytes = 0});
  const TableIndex& one = workload().indexes.at({{2, 1}, {1, 2}});
  const TableIndex& other = workload().indexes.at({{1, 2}, {2, 1}});
  std::mt19937_64 random(2);
  for ([[maybe_unused]] auto round : state) {
    benchmark::DoNotOptimize(tablebase.wdl((random() % 2 == 0 ? one : other).sample(random)));
  }
}

BENCHMARK(rank_and_read)->Iterations(8 * position_total);
BENCHMARK_CAPTURE(warm, standard, false)->Iterations(8 * position_total);
BENCHMARK_CAPTURE(warm, compact, true)->Iterations(position_total);
BENCHMARK_CAPTURE(tenth_cached, standard, false)->Iterations(position_total);
BENCHMARK_CAPTURE(tenth_cached, compact, true)->Iterations(position_total / 4);
BENCHMARK_CAPTURE(cold, standard, false)->Iterations(4000);
BENCHMARK_CAPTURE(cold, compact, true)->Iterations(1000);

}  // namespace
}  // namespace crownhead
