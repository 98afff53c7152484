#include "platform/mapped_words.hpp"

#include <sys/mman.h>

namespace crownhead {

void Unmap::operator()(void* memory) const { ::munmap(memory, bytes); }

MappedWords reserve_words(std::size_t count, [[maybe_unused]] bool huge_pages) {
  const std::size_t bytes = count * sizeof(std::uint64_t);
  void* const memory =
      ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (huge_pages) ::madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return {static_cast<std::uint64_t*>(memory), Unmap{bytes}};
}

void commit_words(std::span<std::uint64_t> /*words*/) {}

}  // namespace crownhead
