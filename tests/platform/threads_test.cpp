#include <atomic>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <thread>

#include "crownhead/platform/parallel.hpp"
#include "tests/support/program.hpp"

namespace crownhead::test {
namespace {

/// Runs a loop whose tasks wait for one another, and counts those that see all of them running.
int tasks_that_meet(int tasks, std::chrono::seconds patience) {
  std::mutex mutex;
  std::condition_variable arrival;
  int arrived = 0;
  int met_all = 0;
  parallel_for(tasks, [&](std::size_t) {
    std::unique_lock lock(mutex);
    ++arrived;
    arrival.notify_all();
    if (arrival.wait_for(lock, patience, [&] { return arrived == tasks; })) ++met_all;
  });
  return met_all;
}

}  // namespace

TEST_CASE("A graph's tasks wait for their needs and for a place, and its longest chain is measured", "[platform]") {
  // A chain of three beside five tasks that need nothing.
  const std::vector<std::vector<std::size_t>> needs{{}, {0}, {1}, {}, {}, {}, {}, {}};
  std::array<std::atomic<bool>, 8> done{};
  std::array<double, 8> seconds{};
  std::atomic<int> running = 0;
  std::atomic<int> faults = 0;
  WorkTime spent;
  with_threads(4, [&] {
    spent = time_of([&] {
      run_graph(needs, 2, [&](std::size_t task) {
        faults += ++running > 2 || (!needs[task].empty() && !done[needs[task][0]]) ? 1 : 0;
        seconds[task] = time_of([] { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }).work;
        --running;
        done[task] = true;
      });
    });
  });
  CHECK(faults == 0);
  CHECK(std::ranges::all_of(done, [](const auto& flag) { return flag.load(); }));
  CHECK(spent.work >= std::accumulate(seconds.begin(), seconds.end(), 0.0));
  CHECK(spent.chain >= seconds[0] + seconds[1] + seconds[2]);
  CHECK(spent.work - spent.chain >= 0.05);
  CHECK_THROWS_AS(run_graph(needs, 2, [](std::size_t) { throw std::range_error(""); }), std::range_error);
}

TEST_CASE("All of the threads take tasks, even after they have had none for a while", "[platform]") {
  constexpr int threads = 5;
  int met_all = 0;
  with_threads(threads, [&] {
    for (int round = 1; round <= 3; ++round) {
      met_all += tasks_that_meet(threads, std::chrono::seconds(20));
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  });
  CHECK(met_all == 3 * threads);
}

TEST_CASE("All of the threads help with the loops of a graph's task that runs alone", "[platform]") {
  constexpr int threads = 3;
  // Two tasks side by side, of which the caller's ends first, and then a chain. Or else they all take turns.
  const std::vector<std::vector<std::size_t>> needs{{}, {}, {0, 1}, {2}, {3}};
  const std::size_t at_once = GENERATE(1, 2);
  const std::thread::id caller = std::this_thread::get_id();
  int met_all = 0;
  with_threads(threads, [&] {
    run_graph(needs, at_once, [&](std::size_t task) {
      if (task < 2)
        return std::this_thread::sleep_for(std::chrono::milliseconds(std::this_thread::get_id() == caller ? 10 : 40));
      met_all += tasks_that_meet(threads, std::chrono::seconds(5));
    });
  });
  CHECK(met_all == 3 * threads);
}

TEST_CASE("Far more threads than cores are cut down, with a message", "[platform][cli]") {
  const Finished counted = run_crownhead({"perft", "7", "--threads", "4096", "--json"});
  CHECK(counted.status == 0);
  CHECK_THAT(counted.out, ContainsSubstring("179740"));
  CHECK_THAT(counted.err, ContainsSubstring("too many for this machine; using " + std::to_string(most_threads())));
}

TEST_CASE("A thread that cannot start gives a message", "[platform][cli][large]") {
  // A new thread's stack is as large as the limit on the first one's: there is room for a few, or for none.
  const std::string stack = GENERATE("200000", "2000000");
  const std::string command = GENERATE("perft 7", "generate --pieces 3", "verify", "find KvK");
  CAPTURE(stack, command);
  const Finished run = run_shell(R"("$CROWNHEAD" generate --pieces 2 && ulimit -v 1000000 && ulimit -s )" + stack +
                                 R"( && "$CROWNHEAD" --threads 16 )" + command);
  CHECK(run.status == 1);
  CHECK_THAT(run.err, ContainsSubstring("cannot start a thread"));
}

}  // namespace crownhead::test
