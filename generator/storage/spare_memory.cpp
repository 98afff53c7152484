#include "generator/storage/spare_memory.hpp"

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

void SpareMemory::add(Run run) {
  by_length_.insert(run);
  by_place_.emplace(run.second, run.first);
  size_ += run.first;
}

void SpareMemory::remove(Run run) {
  by_length_.erase(run);
  by_place_.erase(run.second);
  size_ -= run.first;
}

std::byte* SpareMemory::take(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  const auto best = by_length_.lower_bound({bytes, nullptr});
  if (best == by_length_.end()) return nullptr;
  const auto [length, begin] = *best;
  remove({length, begin});
  if (length > bytes) add({length - bytes, begin});
  std::byte* const memory = begin + (length - bytes);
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
  if (const auto above = by_place_.find(memory + bytes); above != by_place_.end()) {
    bytes += above->second;
    remove({above->second, above->first});
  }
  if (const auto next = by_place_.lower_bound(memory); next != by_place_.begin()) {
    if (const auto [below, length] = *std::prev(next); below + length == memory) {
      remove({length, below});
      return add({length + bytes, below});
    }
  }
  add({bytes, memory});
}

std::size_t SpareMemory::release_some() {
  const std::scoped_lock lock(mutex_);
  if (by_length_.empty()) return 0;
  const auto [bytes, memory] = *by_length_.rbegin();
  remove({bytes, memory});
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  Unmap{bytes}(memory);
  return bytes;
}

std::size_t SpareMemory::size() {
  const std::scoped_lock lock(mutex_);
  return size_;
}

}  // namespace crownhead
