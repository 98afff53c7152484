#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/asio/thread_pool.hpp>

#include "crownhead/platform/parallel.hpp"
#include "explorer/api.hpp"
#include "explorer/server.hpp"
#include "platform/machine.hpp"

namespace crownhead::explorer {

/// What all connections share.
struct Site {
  Site(CollectionOptions tables, ServerOptions given) : options(std::move(given)), collection(std::move(tables)) {}

  [[nodiscard]] boost::asio::thread_pool& threads_of(Lane lane) { return lanes[static_cast<int>(lane)]; }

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
  std::array<boost::asio::thread_pool, 4> lanes{
      boost::asio::thread_pool(threads_a_lane()), boost::asio::thread_pool(threads_a_lane()),
      boost::asio::thread_pool(threads_a_lane()), boost::asio::thread_pool(1)};
};

}  // namespace crownhead::explorer
