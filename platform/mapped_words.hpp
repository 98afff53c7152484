#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace crownhead {

struct Unmap {
  std::size_t bytes;
  void operator()(void* memory) const;  ///< any whole pages: a part of one mapping, or several that touch
};

/// Zeroed memory straight from the system, which takes no room until it is touched.
using MappedWords = std::unique_ptr<std::uint64_t[], Unmap>;

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// Addresses alone, of which a part must be committed before it is touched. Windows charges what is committed against
/// its limit, touched or not. `huge_pages` asks for those, which spare most page faults and TLB misses.
/// Both throw std::bad_alloc.
[[nodiscard]] MappedWords reserve_words(std::size_t count, bool huge_pages = false);
void commit_words(std::span<std::uint64_t> words);

/// Both steps at once.
[[nodiscard]] inline MappedWords map_words(std::size_t count, bool huge_pages = false) {
  MappedWords words = reserve_words(count, huge_pages);
  commit_words({words.get(), count});
  return words;
}

}  // namespace crownhead
