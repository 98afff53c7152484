#include "probe/visit.hpp"

namespace crownhead {

void ProbeThread::take_slot() {
  static std::array<std::atomic<bool>, own_slots> taken{};
  struct Lease {
    ProbeThread& thread;

    ~Lease() {
      if (thread.slot() < own_slots) taken[thread.slot()] = false;
      thread.slot_ = own_slots + 1;  // another object's destructor may still probe
    }
  };
  for (slot_ = 1; slot() < own_slots && taken[slot()].exchange(true);) ++slot_;
  thread_local const Lease lease{*this};
}

ProbeCounters VisitCounts::sum() const {
  ProbeCounters sum;
  for (const Counts& counts : counts_) {
    const std::uint64_t hits = counts.hits.load(std::memory_order_relaxed);
    sum.probes += hits + counts.misses.load(std::memory_order_relaxed);
    sum.hits += hits;
    sum.reads += counts.reads.load(std::memory_order_relaxed);
  }
  return sum;
}

}  // namespace crownhead
