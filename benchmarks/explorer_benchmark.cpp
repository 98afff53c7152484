// A bounded load run on loopback: 64 connections, one request in eight a bad one, and every answer checked.
// Clients and server share the process, so the time and the memory are those of both.

#include <fmt/format.h>

#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "../tests/explorer/load_run.hpp"
#include "crownhead/generator/generate.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "explorer/server.hpp"
#include "platform/temporary_folder.hpp"

namespace crownhead {
namespace {

constexpr int load_pieces = 4;  // these fit the cache, so that the server is measured and not the decoder
constexpr int load_connections = 64;
constexpr int load_rounds = 6;
constexpr int requests_each = 250;

double resident_megabytes() {
  double size = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * static_cast<double>(::sysconf(_SC_PAGESIZE)) / 1e6;
}

/// Returns whether every answer was right and the memory stayed flat after the second round.
bool run_rounds(const std::filesystem::path& folder) {
  const Variant english = variant_named("english");
  generate(make_plan(folder, english, {materials_up_to(english, load_pieces), true}));
  const std::vector<test::LoadCase> cases = test::load_cases(Tablebase(folder, english), load_pieces, 4096);
  const explorer::Server server({folder, english}, {.port = 0});

  constexpr int requests = load_connections * requests_each;
  int wrong = 0;
  double warm_megabytes = 0;
  fmt::print("round  requests  wrong  requests/s  CPU us/request  resident MB\n");
  for (int round = 1; round <= load_rounds; ++round) {
    const auto start = explorer::Clock::now();
    const std::clock_t cpu_start = std::clock();
    const int right = test::run_load(server.port(), cases, load_connections, requests_each);
    const std::chrono::duration<double> seconds = explorer::Clock::now() - start;
    const double cpu_seconds = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
    fmt::print("{:5}  {:8}  {:5}  {:10.0f}  {:14.1f}  {:11.1f}\n", round, requests, requests - right,
               requests / seconds.count(), 1e6 * cpu_seconds / requests, resident_megabytes());
    std::fflush(stdout);
    wrong += requests - right;
    if (round == 2) warm_megabytes = resident_megabytes();
  }
  const double growth = resident_megabytes() / warm_megabytes;
  fmt::print("wrong answers: {}; memory at the end is {:.3f} times that after round 2\n", wrong, growth);
  return wrong == 0 && growth < 1.05;
}

}  // namespace
}  // namespace crownhead

int main() {  // NOLINT(bugprone-exception-escape): a failure may end a benchmark as it likes
  const crownhead::TemporaryFolder folder("load");
  return crownhead::run_rounds(folder.path()) ? 0 : 1;
}
