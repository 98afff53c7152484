// Emscripten's munmap takes back only a whole mapping, and the solver gives back parts, and runs across several.

#include "platform/mapped_words.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>

namespace crownhead {
namespace {

constexpr std::size_t mapping_unit = 4096;

std::size_t in_whole_units(std::size_t bytes) { return (bytes + mapping_unit - 1) / mapping_unit * mapping_unit; }

/// The length of each unused run, by where it begins.
std::map<std::byte*, std::size_t>& unmapped_runs() {
  static std::map<std::byte*, std::size_t> runs;
  return runs;
}

/// Most of a cache is never touched, and writing to it would make it real memory.
void clear_unit(std::byte* unit) {
  const auto* const words = reinterpret_cast<const std::uint64_t*>(unit);
  std::uint64_t bits = 0;
  for (std::size_t word = 0; word < mapping_unit / sizeof(bits); ++word) bits |= words[word];
  if (bits != 0) std::memset(unit, 0, mapping_unit);
}

std::byte* reused_run(std::size_t bytes) {
  auto& runs = unmapped_runs();
  const auto run = std::ranges::find_if(runs, [&](const auto& entry) { return entry.second >= bytes; });
  if (run == runs.end()) return nullptr;
  const auto [begin, length] = *run;
  runs.erase(run);
  if (length > bytes) runs.emplace(begin + bytes, length - bytes);
  for (std::size_t done = 0; done < bytes; done += mapping_unit) clear_unit(begin + done);
  return begin;
}

/// New memory is zero already, and costs nothing until it is touched.
std::byte* new_run(std::size_t bytes) {
  const auto end = reinterpret_cast<std::uintptr_t>(::sbrk(0));
  const std::size_t padding = in_whole_units(end) - end;
  void* const memory = ::sbrk(static_cast<std::intptr_t>(padding + bytes));
  if (reinterpret_cast<std::intptr_t>(memory) == -1) throw std::bad_alloc();
  return static_cast<std::byte*>(memory) + padding;
}

}  // namespace

void Unmap::operator()(void* memory) const {
  auto& runs = unmapped_runs();
  auto run = runs.emplace(static_cast<std::byte*>(memory), in_whole_units(bytes)).first;
  const auto join_next = [&](auto first) {
    const auto next = std::next(first);
    if (next == runs.end() || first->first + first->second != next->first) return;
    first->second += next->second;
    runs.erase(next);
  };
  join_next(run);
  if (run != runs.begin()) join_next(std::prev(run));
}

MappedWords reserve_words(std::size_t count, bool /*huge_pages*/) {
  if (count > (std::numeric_limits<std::intptr_t>::max() - 2 * mapping_unit) / sizeof(std::uint64_t)) {
    throw std::bad_alloc();
  }
  const std::size_t bytes = in_whole_units(std::max<std::size_t>(count, 1) * sizeof(std::uint64_t));
  std::byte* const reused = reused_run(bytes);
  return {reinterpret_cast<std::uint64_t*>(reused != nullptr ? reused : new_run(bytes)), Unmap{bytes}};
}

void commit_words(std::span<std::uint64_t> /*words*/) {}

}  // namespace crownhead
