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

bool is_all_given_back(void* allocation) {
  const MEMORY_BASIC_INFORMATION first = region_at(allocation);
  return first.State == MEM_RESERVE &&
         region_at(static_cast<std::byte*>(allocation) + first.RegionSize).AllocationBase != allocation;
}

}  // namespace

// Windows frees addresses only as they were allocated. So a part gives back its pages, and the last part the addresses.
void Unmap::operator()(void* memory) const {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  auto* place = static_cast<std::byte*>(memory);
  for (std::size_t left = bytes; left > 0;) {
    const MEMORY_BASIC_INFORMATION region = region_at(place);
    const std::size_t part = std::min<std::size_t>(left, region.RegionSize);
    ::VirtualFree(place, part, MEM_DECOMMIT);
    if (is_all_given_back(region.AllocationBase)) ::VirtualFree(region.AllocationBase, 0, MEM_RELEASE);
    place += part;
    left -= part;
  }
}

// Large pages need a privilege that users lack.
MappedWords map_words(std::size_t count, bool /*huge_pages*/) {
  const std::size_t bytes = count * sizeof(std::uint64_t);
  void* const memory = ::VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (memory == nullptr) throw std::bad_alloc();
  return {static_cast<std::uint64_t*>(memory), Unmap{bytes}};
}

}  // namespace crownhead
