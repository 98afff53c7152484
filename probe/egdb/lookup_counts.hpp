#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "probe/visit.hpp"

namespace crownhead::egdb {

/// How a look-up ended.
enum class Ending : std::uint8_t { preloaded, answered, not_in_cache, no_table, fault };

/// Look-ups by how they ended. Each thread counts by itself, so that an engine's threads do not slow each other.
class LookupCounts {
 public:
  void add(Ending ending) {
    const ProbeThread& thread = ProbeThread::current();
    thread.raise(slots_[thread.slot()].counts[static_cast<std::size_t>(ending)], 1);
  }

  [[nodiscard]] std::uint64_t of(Ending ending) const {
    std::uint64_t sum = 0;
    for (const Slot& slot : slots_)
      sum += slot.counts[static_cast<std::size_t>(ending)].load(std::memory_order_relaxed);
    return sum;
  }

 private:
  struct alignas(64) Slot {
    std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(Ending::fault) + 1> counts;
  };

  std::array<Slot, ProbeThread::own_slots + 1> slots_{};
};

}  // namespace crownhead::egdb
