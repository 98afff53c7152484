#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "crownhead/indexing/material.hpp"
#include "generator/storage/buffer.hpp"
#include "generator/storage/spare_memory.hpp"

namespace crownhead {

/// The memory of one build: buffers, and a cache of things that can be made again. To stay within its limit it
/// has sheets paged out, and then drops the least recently used things that nobody holds. Safe for many threads.
class Workspace {
 public:
  enum class Kind : std::uint8_t { axis, king_moves, run_moves, capture_map, spliced_capture_map };

  struct Key {
    Kind kind;
    Force force;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  /// Counts memory on the heap against the limit while it lives. Room is made first.
  class Reservation {
   public:
    Reservation(Workspace& workspace, std::size_t bytes) : workspace_(workspace), bytes_(bytes) {
      workspace.charge(bytes);
    }
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation() { workspace_.freed_ += bytes_; }

    /// Leaves up to so many of its bytes for another to count, and says how many.
    std::size_t pass_on(std::size_t bytes) {
      bytes = std::min(bytes, bytes_);
      bytes_ -= bytes;
      return bytes;
    }

   private:
    Workspace& workspace_;
    std::size_t bytes_;
  };

  explicit Workspace(std::uint64_t limit) : limit_(limit) {}

  /// The thing under that key, from `make()` if need be. Others who ask for it meanwhile wait.
  /// T::memory_bytes() tells what it takes beyond its buffers, and `making_bytes` is the most that making it takes.
  template <class T, class Make>
  [[nodiscard]] std::shared_ptr<const T> get(const Key& key, Make make, std::size_t making_bytes = 0) {
    const std::shared_ptr<Entry> entry = touch(key);
    const std::scoped_lock lock(entry->making);
    if (!entry->thing) {
      Reservation reservation(*this, making_bytes);
      const std::shared_ptr<const T> made = make();
      entry->thing = made;
      entry->bytes = made->memory_bytes();
      charge(entry->bytes - reservation.pass_on(entry->bytes));
    }
    return {entry, static_cast<const T*>(entry->thing.get())};
  }

  /// `page_out` frees some memory, or returns false. It is called from any thread that asks for memory.
  void page_with(std::function<bool()> page_out) { page_out_ = std::move(page_out); }

  [[nodiscard]] std::uint64_t limit() const { return limit_; }
  [[nodiscard]] std::uint64_t in_use();
  /// Drops the things that nobody holds, if memory is short.
  void tidy();

 private:
  friend class Buffer;

  struct Entry {
    Entry(Workspace& owner, const Key& name) : workspace(owner), key(name) {}
    ~Entry() { workspace.freed_ += bytes; }

    Workspace& workspace;
    Key key;
    std::mutex making;
    std::shared_ptr<const void> thing;
    std::size_t bytes = 0;
  };
  using Entries = std::list<std::shared_ptr<Entry>>;

  std::shared_ptr<Entry> touch(const Key& key);
  void charge(std::size_t bytes);
  std::byte* allocate(std::size_t bytes);
  bool evict_one();
  bool drop_one();

  std::uint64_t limit_;
  std::atomic<std::uint64_t> used_ = 0;   ///< spare and freed memory included
  std::atomic<std::uint64_t> freed_ = 0;  ///< given back to the heap, which may keep it resident until it is trimmed
  SpareMemory spare_;
  std::function<bool()> page_out_;

  std::mutex mutex_;
  std::map<Key, Entries::iterator> by_key_;
  Entries entries_;  ///< least recently used first
};

}  // namespace crownhead
