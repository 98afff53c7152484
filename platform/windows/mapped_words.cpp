#include "platform/mapped_words.hpp"

#include <algorithm>
#include <mutex>

#include "platform/windows/system.hpp"

namespace crownhead {
namespace {

/// The pages from `place` on that belong to one allocation and are all in the same state.
MEMORY_BASIC_INFORMATION region_at(const void* place) {
  MEMORY_BASIC_INFORMATION region{};
  ::VirtualQuery(place, &region, sizeof(region));
  return region;
}

/// The bytes from `place` to the end of an allocation that has no page left; 0 if it has some.
std::size_t rest_if_given_back(void* allocation, const std::byte* place) {
  const MEMORY_BASIC_INFORMATION first = region_at(allocation);
  const std::byte* const end = static_cast<std::byte*>(allocation) + first.RegionSize;
  return first.State == MEM_RESERVE && region_at(end).AllocationBase != allocation ? end - place : 0;
}

}  // namespace

// Windows frees addresses only as they were allocated. So a part gives back its pages, and the last part the addresses.
void Unmap::operator()(void* memory) const {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  auto* place = static_cast<std::byte*>(memory);
  for (std::size_t left = bytes; left > 0;) {
    const MEMORY_BASIC_INFORMATION region = region_at(place);
    std::size_t part = std::min<std::size_t>(left, region.RegionSize);
    ::VirtualFree(place, part, MEM_DECOMMIT);
    if (const std::size_t rest = rest_if_given_back(region.AllocationBase, place); rest > 0) {
      ::VirtualFree(region.AllocationBase, 0, MEM_RELEASE);
      part = std::min(left, rest);
    }
    place += part;
    left -= part;
  }
}

// Large pages need a privilege that users lack.
MappedWords reserve_words(std::size_t count, bool /*huge_pages*/) {
  const std::size_t bytes = count * sizeof(std::uint64_t);
  void* const memory = ::VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_READWRITE);
  if (memory == nullptr) throw std::bad_alloc();
  return {static_cast<std::uint64_t*>(memory), Unmap{bytes}};
}

void commit_words(std::span<std::uint64_t> words) {
  if (::VirtualAlloc(words.data(), words.size_bytes(), MEM_COMMIT, PAGE_READWRITE) == nullptr) throw std::bad_alloc();
}

}  // namespace crownhead
