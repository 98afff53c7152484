#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "crownhead/probe/tablebase.hpp"
#include "probe/page_cache.hpp"

namespace crownhead {

/// How far a probe may go for its answer. With `insist`, a missing table is thrown.
enum class FileAccess : std::uint8_t { memory_only, read_files, insist };

/// What each thread keeps to itself, so that threads that probe share nothing that they write.
class ProbeThread {
 public:
  static constexpr unsigned own_slots = 128;

  [[nodiscard]] static ProbeThread& current() {
    thread_local constinit ProbeThread thread;
    if (thread.slot_ == no_slot) [[unlikely]]
      thread.take_slot();
    return thread;
  }

  /// No other living thread has the same, unless it is own_slots.
  [[nodiscard]] unsigned slot() const { return slot_ - 1; }

  /// Adds to a count that belongs to this thread's slot.
  void raise(std::atomic<std::uint64_t>& count, std::uint64_t more) const {
    if (slot() == own_slots) {
      count.fetch_add(more, std::memory_order_relaxed);
    } else {
      count.store(count.load(std::memory_order_relaxed) + more, std::memory_order_relaxed);
    }
  }

  /// Counts a visit to a page, and says so when it has had that many of late.
  [[nodiscard]] bool visits_often(PageKey key, unsigned often) {
    const std::uint64_t hash = hash_of(key);
    std::uint32_t& seen = visits_[hash >> 52];
    const auto tag = static_cast<std::uint32_t>(hash >> 20) & ~255U;
    seen = (seen ^ tag) < often ? seen + 1 : tag + 1;
    return seen == tag + often;
  }

 private:
  static constexpr unsigned no_slot = 0;

  void take_slot();

  unsigned slot_ = no_slot;
  std::array<std::uint32_t, 4096> visits_{};  ///< a tag of the page, plus its count
};

/// One question on its way through the tables.
struct Visit {
  FileAccess access;
  ProbeThread& thread = ProbeThread::current();
  std::uint64_t reads = 0;

  [[nodiscard]] bool may_read() const { return access != FileAccess::memory_only; }
};

class VisitCounts {
 public:
  void add(const Visit& visit, bool answered) {
    Counts& counts = counts_[visit.thread.slot()];
    visit.thread.raise(answered && visit.reads == 0 ? counts.hits : counts.misses, 1);
    if (visit.reads != 0) visit.thread.raise(counts.reads, visit.reads);
  }
  /// For those that no probe asked for.
  void add_reads(std::uint64_t reads) { counts_.back().reads += reads; }

  [[nodiscard]] ProbeCounters sum() const;

 private:
  struct alignas(64) Counts {
    std::atomic<std::uint64_t> hits;
    std::atomic<std::uint64_t> misses;
    std::atomic<std::uint64_t> reads;
  };

  std::array<Counts, ProbeThread::own_slots + 1> counts_{};
};

}  // namespace crownhead
