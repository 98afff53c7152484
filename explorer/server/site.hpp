#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/asio/thread_pool.hpp>
#include <vector>

#include "crownhead/platform/parallel.hpp"
#include "explorer/api.hpp"
#include "explorer/server.hpp"
#include "platform/machine.hpp"
#include "platform/thread.hpp"

namespace crownhead::explorer {

/// A pool that starts its own threads waits for ever if the system refuses a later one, so these are attached to it.
struct LanePool {
  ~LanePool() { finish(); }

  /// Throws LimitExceeded.
  void start(std::size_t count) {
    threads.reserve(count);
    while (threads.size() < count) threads.emplace_back([this] { pool.attach(); });
  }

  /// Waits for all that has been posted.
  void finish() {
    if (!threads.empty()) pool.wait();
    threads.clear();
  }

  boost::asio::thread_pool pool{0};
  std::vector<Thread> threads;
};

/// What all connections share.
struct Site {
  Site(CollectionOptions tables, ServerOptions given) : options(std::move(given)), collection(std::move(tables)) {
    for (const Lane lane : {Lane::look_up, Lane::brief, Lane::lengthy, Lane::proof}) {
      lanes[static_cast<int>(lane)].start(lane == Lane::proof ? 1 : threads_a_lane());
    }
  }

  [[nodiscard]] boost::asio::thread_pool& threads_of(Lane lane) { return lanes[static_cast<int>(lane)].pool; }

  /// A thread's stack, heap and search reserve this much in addresses, which count against `ulimit -v` though unused.
  [[nodiscard]] static std::size_t threads_a_lane() {
    constexpr std::uint64_t memory_a_thread = std::uint64_t{160} << 20;
    return std::clamp<std::uint64_t>(machine_memory() / memory_a_thread / 4, 1, std::max(2, available_threads()));
  }

  ServerOptions options;
  StopSource closing;
  Collection collection;
  std::atomic<int> connections = 0;
  int long_calls = 0;  ///< those that wait or run beyond the lane of look-ups; for the thread of the sockets
  /// Each connection that holds a large body has a share of this, so that together they cannot fill the memory.
  std::shared_ptr<const bool> large_bodies = std::make_shared<bool>();
  static constexpr int most_large_bodies = 8;
  std::array<LanePool, 4> lanes;
};

}  // namespace crownhead::explorer
