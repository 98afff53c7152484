#pragma once

#include <cstdint>
#include <memory>

namespace crownhead {

struct Unmap {
  std::size_t bytes;
  void operator()(void* memory) const;  ///< any whole pages: a part of one mapping, or several that touch
};

/// Zeroed memory straight from the system, which costs nothing until it is touched.
using MappedWords = std::unique_ptr<std::uint64_t[], Unmap>;

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// With `huge_pages` it asks for those, which spare most page faults and TLB misses. Throws std::bad_alloc.
[[nodiscard]] MappedWords map_words(std::size_t count, bool huge_pages = false);

}  // namespace crownhead
