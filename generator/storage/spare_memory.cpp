#include "generator/storage/spare_memory.hpp"

#include <algorithm>
#include <cstdlib>

#include "platform/mapped_words.hpp"
#include "platform/pages.hpp"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(memory, bytes)
#endif

namespace crownhead {

SpareMemory::~SpareMemory() {
  while (release_some() > 0) continue;
}

std::size_t SpareMemory::rounded(std::size_t bytes) {
  const std::size_t page = system_page_bytes();
  return (bytes + page - 1) / page * page;
}

std::size_t SpareMemory::mapped_size(std::size_t bytes) {
  return (bytes + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes;
}

std::byte* SpareMemory::take(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  auto best = runs_.end();
  for (auto run = runs_.begin(); run != runs_.end(); ++run) {
    if (run->second >= bytes && (best == runs_.end() || run->second < best->second)) best = run;
  }
  if (best == runs_.end()) return nullptr;
  size_ -= bytes;
  best->second -= bytes;
  std::byte* const memory = best->first + best->second;
  if (best->second == 0) runs_.erase(best);
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  return memory;
}

std::byte* SpareMemory::map(std::size_t bytes) {
  const std::size_t extra = mapped_size(bytes) - bytes;
  auto* const memory = reinterpret_cast<std::byte*>(map_words((bytes + extra) / sizeof(std::uint64_t), true).release());
  if (extra > 0) give(memory, extra);
  return memory + extra;
}

void SpareMemory::give(std::byte* memory, std::size_t bytes) {
  ASAN_POISON_MEMORY_REGION(memory, bytes);
  const std::scoped_lock lock(mutex_);
  size_ += bytes;
  if (const auto above = runs_.find(memory + bytes); above != runs_.end()) {
    bytes += above->second;
    runs_.erase(above);
  }
  const auto next = runs_.lower_bound(memory);
  if (next != runs_.begin() && std::prev(next)->first + std::prev(next)->second == memory) {
    std::prev(next)->second += bytes;
  } else {
    runs_.emplace_hint(next, memory, bytes);
  }
}

std::size_t SpareMemory::release_some() {
  const std::scoped_lock lock(mutex_);
  if (runs_.empty()) return 0;
  const auto longest = std::ranges::max_element(runs_, {}, [](const auto& run) { return run.second; });
  const auto [memory, bytes] = *longest;
  runs_.erase(longest);
  size_ -= bytes;
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  Unmap{bytes}(memory);
  return bytes;
}

std::size_t SpareMemory::size() {
  const std::scoped_lock lock(mutex_);
  return size_;
}

}  // namespace crownhead
