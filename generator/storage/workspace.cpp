#include "generator/storage/workspace.hpp"

#include <algorithm>

#include "platform/pages.hpp"

namespace crownhead {
namespace {

/// Trimming walks the whole heap, so it waits until there is this much to gain.
constexpr std::uint64_t least_to_trim = 2 << 20;
/// How much more than it needs one allocation may evict in the hope of a run that fits. Other threads wait meanwhile.
constexpr std::uint64_t most_extra_evicted = 32 << 20;

}  // namespace

Buffer::Buffer(Workspace& workspace, std::size_t bytes)
    : workspace_(workspace), bytes_(SpareMemory::rounded(bytes)), memory_(workspace.allocate(bytes_)) {}

Buffer::~Buffer() {
  if (memory_ != nullptr) workspace_.spare_.give(memory_, bytes_);
}

std::shared_ptr<Workspace::Entry> Workspace::touch(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto [place, is_new] = by_key_.try_emplace(key);
  if (is_new) {
    place->second = entries_.insert(entries_.end(), std::make_shared<Entry>(*this, key));
  } else {
    entries_.splice(entries_.end(), entries_, place->second);
  }
  return entries_.back();
}

std::uint64_t Workspace::in_use() {
  const std::uint64_t idle = spare_.size() + freed_;
  return std::max(used_.load(), idle) - idle;
}

void Workspace::tidy() {
  if (in_use() < limit_ / 2) return;
  while (drop_one()) continue;
}

bool Workspace::drop_one() {
  const std::scoped_lock lock(mutex_);
  const auto unheld = std::ranges::find_if(entries_, [](const auto& entry) { return entry.use_count() == 1; });
  if (unheld == entries_.end()) return false;
  by_key_.erase((*unheld)->key);
  entries_.erase(unheld);
  return true;
}

bool Workspace::evict_one() { return (page_out_ && page_out_()) || drop_one(); }

void Workspace::charge(std::size_t bytes) {
  used_ += bytes;
  while (used_ > limit_) {
    if (freed_ >= least_to_trim) {
      const std::uint64_t freed = freed_.exchange(0);
      trim_heap();
      used_ -= freed;
      continue;
    }
    const std::size_t released = spare_.release_some();
    used_ -= released;
    if (released == 0 && !evict_one()) break;
  }
}

std::byte* Workspace::allocate(std::size_t bytes) {
  // At the limit, what is evicted can usually be used again as it is, with no trip to the system.
  const std::uint64_t enough = bytes + std::min(limit_ / 16, most_extra_evicted);
  do {
    if (std::byte* const memory = spare_.take(bytes)) return memory;
  } while (used_ + bytes > limit_ && spare_.size() + freed_ < enough && evict_one());
  charge(SpareMemory::mapped_size(bytes));
  return spare_.map(bytes);
}

}  // namespace crownhead
