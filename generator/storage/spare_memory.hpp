#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <set>

namespace crownhead {

/// Memory from the system that is not in use just now. It is kept, split and joined again, because a fresh page
/// costs about as much as solving the positions on it. Safe to use from many threads.
class SpareMemory {
 public:
  SpareMemory() = default;
  SpareMemory(const SpareMemory&) = delete;
  SpareMemory& operator=(const SpareMemory&) = delete;
  /// All memory must have been given back.
  ~SpareMemory();

  /// Sizes passed to the members must be rounded so.
  [[nodiscard]] static std::size_t rounded(std::size_t bytes);
  /// What map() takes from the system.
  [[nodiscard]] static std::size_t mapped_size(std::size_t bytes);

  /// Null if no run is long enough.
  [[nodiscard]] std::byte* take(std::size_t bytes);
  /// New memory. What it maps beyond `bytes` becomes spare. Throws std::bad_alloc.
  [[nodiscard]] std::byte* map(std::size_t bytes);
  void give(std::byte* memory, std::size_t bytes);

  /// Returns a run to the system, and its size; 0 if there is none.
  std::size_t release_some();
  [[nodiscard]] std::size_t size();

 private:
  using Run = std::pair<std::size_t, std::byte*>;

  void add(Run run);
  void remove(Run run);

  std::mutex mutex_;
  std::map<std::byte*, std::size_t> by_place_;
  std::set<Run> by_length_;
  std::size_t size_ = 0;
};

}  // namespace crownhead
