#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "crownhead/compression/table_id.hpp"
#include "crownhead/indexing/axis.hpp"
#include "crownhead/probe/mapped_words.hpp"

namespace crownhead {

class Workspace;

/// Uninitialised memory that counts against a workspace's limit while it lives.
class Buffer {
 public:
  Buffer(Workspace& workspace, std::size_t bytes);
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) = delete;
  ~Buffer();

  template <class T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(words_.get());
  }

 private:
  Workspace& workspace_;
  MappedWords words_;
};

/// The memory of one build: buffers, and a cache of things that can be made again. To stay within its limit it
/// drops the least recently used things that nobody holds. Safe to use from many threads.
class Workspace {
 public:
  enum class Kind : std::uint8_t { axis, king_moves, capture_map, directory, sheet, whole_table };

  struct Key {
    Kind kind;
    TableId table;  ///< or a force, as the table's mover
    int chunk_bytes = 0;
    ArmyIndex first_row = 0;
    ArmyIndex first_column = 0;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  explicit Workspace(std::uint64_t limit) : limit_(limit) {}
  ~Workspace();

  /// The thing under that key, from `make()` if need be. Others who ask for it meanwhile wait.
  /// T::memory_bytes() tells what it takes beyond its buffers.
  template <class T, class Make>
  [[nodiscard]] std::shared_ptr<const T> get(const Key& key, Make make) {
    const std::shared_ptr<Entry> entry = touch(key);
    const std::scoped_lock lock(entry->making);
    if (!entry->thing) {
      const std::shared_ptr<const T> made = make();
      entry->thing = made;
      entry->bytes = made->memory_bytes();
      charge(entry->bytes);
    }
    return {entry, static_cast<const T*>(entry->thing.get())};
  }

  /// Drops the matching things that nobody holds.
  void drop(const std::function<bool(const Key&)>& unwanted);

  [[nodiscard]] std::uint64_t peak_bytes() const { return peak_; }

 private:
  friend class Buffer;

  struct Entry {
    Key key;
    std::mutex making;
    std::shared_ptr<const void> thing;
    std::size_t bytes = 0;
  };
  using Entries = std::list<std::shared_ptr<Entry>>;

  std::shared_ptr<Entry> touch(const Key& key);
  Entries::iterator erase(Entries::iterator entry);
  void charge(std::size_t bytes);
  MappedWords take_spare(std::size_t bytes);
  void give_back(MappedWords words);
  bool free_a_spare();

  std::uint64_t limit_;
  std::atomic<std::uint64_t> used_ = 0;  ///< spare buffers included
  std::atomic<std::uint64_t> peak_ = 0;

  std::mutex spares_mutex_;
  std::list<MappedWords> spares_;  ///< oldest first; kept so that their pages need not be faulted in again
  std::uint64_t spare_bytes_ = 0;

  std::mutex mutex_;
  Entries entries_;  ///< least recently used first
  std::map<Key, Entries::iterator> by_key_;
};

}  // namespace crownhead
