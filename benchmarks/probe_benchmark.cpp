// What a probe through the C library costs, in nanoseconds and in dependent reads from a 256 MB array.
//
// The rows under_rules/ give what a probe of the C++ library costs under the official draw rules, as a multiple of a
// plain probe of the same positions, and how many times as fast as one thread two are for each.
//
// The rows 4v4 need the 8-piece tables, which take 8 GB and over an hour; --benchmark_filter=-4v4 leaves them out.
// `p99` is the time that one probe in a hundred exceeds.
//
// $CROWNHEAD_OTHER_BUILD may name the build folder of another version, which is then measured in the same run, on
// tables that its own program generates. $CROWNHEAD_BENCHMARK_DIR keeps the tables between runs. They take 2 GB and
// some minutes to build, each set when a benchmark first needs it.

#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <chrono>
#include <ctime>
#include <random>
#include <thread>

#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/table_index.hpp"
#include "notation/bitboards.hpp"
#include "platform/temporary_folder.hpp"
#include "platform/text.hpp"
#include "probe/c_api/crownhead.h"

namespace crownhead {
namespace {

using Clock = std::chrono::steady_clock;
using Positions = std::vector<crownhead_position>;

constexpr std::size_t position_total = 1 << 20;
constexpr std::size_t megabyte = 1 << 20;

double nanoseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

double dependent_read_nanoseconds() {
  static const double time = [] {
    std::vector<std::uint32_t> next(256 * megabyte / sizeof(std::uint32_t));
    // A linear congruence of full period makes one ring through every entry.
    for (std::uint32_t at = 0; at < next.size(); ++at) next[at] = (at * 1664525U + 1013904223U) % next.size();
    constexpr int reads = 4'000'000;
    const Clock::time_point start = Clock::now();
    std::uint32_t at = 0;
    for (int read = 0; read < reads; ++read) at = next[at];
    benchmark::DoNotOptimize(at);
    return nanoseconds_since(start) / reads;
  }();
  return time;
}

const Variant& english() {
  static const Variant variant = variant_named("english");
  return variant;
}

crownhead_position to_c(const Position& position) {
  static const Bitboards bitboards(english());
  const auto squares = [](SquareSet set) {
    return crownhead_squares{static_cast<std::uint64_t>(bitboards.bits(set)), 0};
  };
  return {squares(position.white.men), squares(position.white.kings), squares(position.black.men),
          squares(position.black.kings), position.to_move == Colour::white ? CROWNHEAD_WHITE : CROWNHEAD_BLACK};
}

/// Each position of so many pieces is equally likely, forced captures included.
std::vector<Position> random_positions(const Variant& variant, int pieces, bool equal_sides) {
  std::vector<TableIndex> indexes;
  std::vector<double> sizes;
  for (const Material material : materials_up_to(variant, pieces)) {
    if (material.piece_count() != pieces || (equal_sides && material.mover.size() != material.waiter.size())) continue;
    indexes.emplace_back(variant, material);
    sizes.push_back(static_cast<double>(position_count(variant, material)));
  }
  std::mt19937_64 random(2);
  std::discrete_distribution<std::size_t> pick(sizes.begin(), sizes.end());
  std::vector<Position> positions(position_total);
  for (Position& position : positions) position = indexes[pick(random)].sample(random);
  return positions;
}

Positions at_random(int pieces, bool equal_sides) {
  Positions positions(position_total);
  std::ranges::transform(random_positions(english(), pieces, equal_sides), positions.begin(), to_c);
  return positions;
}

/// Random games from the start, from where they have six pieces for up to 60 plies.
Positions along_games() {
  std::mt19937_64 random(1);
  Positions positions;
  while (positions.size() < position_total) {
    Position position = english().start();
    for (int recorded = 0, ply = 0; recorded < 60 && ply < 400; ++ply) {
      const MoveList moves = legal_moves(english(), position);
      if (moves.empty()) break;
      if (position.piece_count() <= 6) {
        positions.push_back(to_c(position));
        ++recorded;
      }
      position = play(position, moves[random() % moves.size()]);
    }
  }
  return positions;
}

/// A version of crownhead: its program and its C library.
class Version {
 public:
  Version(std::string name, const std::filesystem::path& build)
      : name_(std::move(name)),
        build_(build),
        library_(::dlopen((build / "probe/c_api/libcrownhead.so").c_str(), RTLD_NOW)) {
    if (library_ == nullptr) throw std::runtime_error(::dlerror());
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  template <class Function>
  [[nodiscard]] Function* function(const char* name) const {
    return reinterpret_cast<Function*>(::dlsym(library_, name));
  }

  [[nodiscard]] std::filesystem::path tables(const std::string& options) const {
    static const TemporaryFolder scratch("probe");
    const char* const kept = std::getenv("CROWNHEAD_BENCHMARK_DIR");
    std::filesystem::path folder = (kept != nullptr ? kept : scratch.path()) / name_ / options;
    const std::string command =
        fmt::format("{} generate --dir {} {} 2>/dev/null", shell_word((build_ / "crownhead").string()),
                    shell_word(folder.string()), options);
    if (std::system(command.c_str()) != 0) throw std::runtime_error(command + " failed");
    return folder;
  }

 private:
  std::string name_;
  std::filesystem::path build_;
  void* library_;
};

#define CROWNHEAD_FUNCTION(version, name) (version).function<decltype(name)>(#name)

enum class Call : std::uint8_t { wdl, batch, distance };

struct Case {
  const char* name;
  const char* tables;
  const Positions& (*positions)();
  std::size_t cache_bytes;
  /// How many are probed before the clock starts, and then how many are timed.
  std::size_t warm_up;
  std::size_t timed;

  Call call = Call::wdl;
  int threads = 1;
  int preloaded_pieces = 0;
};

void run(benchmark::State& state, const Version& version, const Case& task) {
  static crownhead_tablebase* tablebase = nullptr;
  const Positions& positions = task.positions();
  const auto wdl = CROWNHEAD_FUNCTION(version, crownhead_probe_wdl);
  const auto batch = CROWNHEAD_FUNCTION(version, crownhead_probe_wdl_batch);
  const auto probe = CROWNHEAD_FUNCTION(version, crownhead_probe);
  const auto probe_range = [&](std::size_t first, std::size_t count) {
    std::array<crownhead_wdl, 256> outcomes{};
    crownhead_value value{};
    for (std::size_t nth = first; nth < first + count; nth += task.call == Call::batch ? outcomes.size() : 1) {
      const crownhead_position* const position = &positions[nth % position_total];
      const crownhead_status status = task.call == Call::wdl ? wdl(tablebase, position, outcomes.data())
                                      : task.call == Call::batch
                                          ? batch(tablebase, position, outcomes.size(), outcomes.data())
                                          : probe(tablebase, position, &value);
      if (status != CROWNHEAD_OK) throw std::runtime_error(CROWNHEAD_FUNCTION(version, crownhead_last_error)());
    }
  };
  if (state.thread_index() == 0) {
    std::ignore = dependent_read_nanoseconds();
    CROWNHEAD_FUNCTION(version, crownhead_open)(version.tables(task.tables).c_str(), nullptr, task.cache_bytes,
                                                &tablebase);
    if (task.preloaded_pieces > 0) CROWNHEAD_FUNCTION(version, crownhead_preload)(tablebase, task.preloaded_pieces);
    probe_range(0, task.warm_up);
  }
  double each = 0;
  for ([[maybe_unused]] auto round : state) {
    const Clock::time_point start = Clock::now();
    probe_range(task.warm_up + state.thread_index() * position_total / 2, task.timed);
    each = nanoseconds_since(start) / static_cast<double>(task.timed) / state.threads();
  }
  if (task.call != Call::batch && task.threads == 1) {
    std::vector<double> times(task.timed / 4);
    for (std::size_t nth = 0; nth < times.size(); ++nth) {
      const Clock::time_point start = Clock::now();
      probe_range(task.warm_up + task.timed + nth, 1);
      times[nth] = nanoseconds_since(start);
    }
    std::ranges::sort(times);
    state.counters["p99"] = times[times.size() * 99 / 100];
  }
  state.counters["ns"] = {each, benchmark::Counter::kAvgThreads};
  state.counters["reads"] = {each / dependent_read_nanoseconds(), benchmark::Counter::kAvgThreads};
  if (state.thread_index() == 0) CROWNHEAD_FUNCTION(version, crownhead_close)(tablebase);
}

/// The least time of several passes over the same positions, in nanoseconds a probe.
struct PassTimes {
  double cpu = 1e9;
  double on_one_thread = 1e9;  ///< on the clock
  double on_two_threads = 1e9;

  void measure(const Tablebase& tables, std::span<const GameState> states, bool with_counts) {
    const auto probe_all = [&](std::span<const GameState> some) {
      for (const GameState& state : some) {
        benchmark::DoNotOptimize(with_counts ? tables.wdl(state) : tables.wdl(state.position));
      }
    };
    const auto count = static_cast<double>(states.size());
    const std::clock_t cpu_start = std::clock();
    Clock::time_point start = Clock::now();
    probe_all(states);
    cpu = std::min(cpu, 1e9 * static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC / count);
    on_one_thread = std::min(on_one_thread, nanoseconds_since(start) / count);
    start = Clock::now();
    std::thread other(probe_all, states.first(states.size() / 2));
    probe_all(states.subspan(states.size() / 2));
    other.join();
    on_two_threads = std::min(on_two_threads, nanoseconds_since(start) / count);
  }
};

/// `with_counts`: each position has used a random part of its counts, and in Frisian its first kings have runs.
void run_under_rules(benchmark::State& state, const Version& version, const std::string& name, int pieces,
                     bool with_counts) {
  const Variant variant = variant_named(name);
  const Tablebase plain(
      version.tables(fmt::format("--variant {} --pieces {} --draw-rules official --dtc", name, pieces)), variant,
      {.cache_bytes = 8192 * megabyte});
  const Tablebase ruled = plain.under(*official_draw_rules(variant));
  std::mt19937_64 random(3);
  const auto up_to = [&](int most) { return static_cast<int>(random() % (most + 1)); };
  std::vector<GameState> states;
  for (const Position& position : random_positions(variant, pieces, false)) {
    UsedCounts used;
    const int left = ruled.referee().start(position).plies_left();
    if (with_counts && left != no_count) used.quiet = up_to(left - 1);
    for (const Colour colour : {Colour::white, Colour::black}) {
      const SquareSet kings = position.army(colour).kings;
      if (!with_counts || kings.empty()) continue;
      used.runs[static_cast<int>(colour)] = {kings.first(), up_to(ruled.rules().king_limit)};
    }
    states.push_back(ruled.referee().start(position, used));
  }
  PassTimes without;
  PassTimes with;
  for ([[maybe_unused]] auto round : state) {
    without.measure(plain, states, with_counts);
    with.measure(ruled, states, with_counts);
  }
  state.counters["plain_ns"] = without.cpu;
  state.counters["ruled_ns"] = with.cpu;
  state.counters["ratio"] = with.cpu / without.cpu;
  state.counters["plain_scaling"] = without.on_one_thread / without.on_two_threads;
  state.counters["ruled_scaling"] = with.on_one_thread / with.on_two_threads;
  state.counters["cache_MB"] = static_cast<double>(plain.counters().bytes_held) / megabyte;
}

template <auto Make, auto... Arguments>
const Positions& once() {
  static const Positions positions = Make(Arguments...);
  return positions;
}

const bool registered = [] {
  static std::vector<Version> versions{{"this", CROWNHEAD_BUILD_FOLDER}};
  if (const char* const other = std::getenv("CROWNHEAD_OTHER_BUILD")) versions.emplace_back("other", other);
  constexpr std::size_t all = position_total;
  constexpr auto three_v_three = once<at_random, 6, true>;
  constexpr auto four_v_four = once<at_random, 8, true>;
  constexpr const char* eight = "--pieces 8 --per-side 5";
  constexpr const char* eight_compact = "--pieces 8 --per-side 5 --compact";
  // Of the standard files.
  constexpr std::size_t quarter_of_6 = 42'000'000 / 4;
  constexpr std::size_t quarter_of_8 = 6'630'000'000 / 4;
  static const std::vector<Case> cases{
      {"first_probes", "--pieces 6", three_v_three, 0, 0, 2048},
      {"3v3", "--pieces 6", three_v_three, 64 * megabyte, all, all},
      {"3v3_two_threads", "--pieces 6", three_v_three, 64 * megabyte, all, all, Call::wdl, 2},
      {"3v3_batch", "--pieces 6", three_v_three, 64 * megabyte, all, all, Call::batch},
      {"3v3_small_cache", "--pieces 6", three_v_three, 4 * megabyte, all / 8, all / 2},
      {"3v3_quarter_cache", "--pieces 6", three_v_three, quarter_of_6, all / 4, all / 2},
      {"3v3_compact", "--pieces 6 --compact", three_v_three, 64 * megabyte, all / 4, all / 2},
      {"3v3_compact_quarter_cache", "--pieces 6 --compact", three_v_three, quarter_of_6, all / 4, all / 2},
      {"4v4", eight, four_v_four, 8192 * megabyte, 0, all / 2, Call::wdl, 1, 8},
      {"4v4_quarter_cache", eight, four_v_four, quarter_of_8, all, all / 2},
      {"4v4_compact", eight_compact, four_v_four, 8192 * megabyte, 0, all / 2, Call::wdl, 1, 8},
      {"4v4_compact_quarter_cache", eight_compact, four_v_four, quarter_of_8, all, all / 2},
      {"games", "--pieces 6", once<along_games>, 1024 * megabyte, all, all},
      {"dtw", "--pieces 6 --dtw", once<at_random, 6, false>, 0, all / 8, all / 8, Call::distance},
      {"dtw_compact", "--pieces 6 --dtw --compact", once<at_random, 6, false>, 0, all / 8, all / 8, Call::distance},
      {"7_pieces", "--pieces 7", once<at_random, 7, false>, 512 * megabyte, all, all}};
  for (const Case& task : cases) {
    for (const Version& version : versions) {
      // An older compact form takes milliseconds a probe.
      if (&version != &versions.front() && std::string_view(task.name).find("compact") != std::string_view::npos)
        continue;
      benchmark::RegisterBenchmark(fmt::format("{}/{}", task.name, version.name()).c_str(), run, std::cref(version),
                                   task)
          ->Iterations(1)
          ->Threads(task.threads)
          ->Unit(benchmark::kMillisecond);
    }
  }
  for (const auto& [name, pieces] : {std::pair("english", 5), {"english", 6}, {"international", 4}, {"frisian", 4}}) {
    for (const bool with_counts : {false, true}) {
      benchmark::RegisterBenchmark(
          fmt::format("under_rules/{}/{}/{}", name, pieces, with_counts ? "used" : "fresh").c_str(), run_under_rules,
          std::cref(versions.front()), name, pieces, with_counts)
          ->Iterations(4)
          ->Unit(benchmark::kMillisecond);
    }
  }
  return true;
}();

}  // namespace
}  // namespace crownhead
