#include <condition_variable>
#include <mutex>
#include <thread>

#include "crownhead/platform/parallel.hpp"
#include "tests/support/program.hpp"

namespace crownhead::test {

TEST_CASE("All of the threads take tasks, even after they have had none for a while", "[platform]") {
  constexpr int threads = 5;
  std::mutex mutex;
  std::condition_variable arrival;
  int arrived = 0;
  int met_all = 0;
  with_threads(threads, [&] {
    for (int round = 1; round <= 3; ++round) {
      parallel_for(threads, [&](std::size_t) {
        std::unique_lock lock(mutex);
        ++arrived;
        arrival.notify_all();
        if (arrival.wait_for(lock, std::chrono::seconds(20), [&] { return arrived == round * threads; })) ++met_all;
      });
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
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
