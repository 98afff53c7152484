#include "generator/storage/workspace.hpp"

#include <algorithm>

#include "platform/pages.hpp"

namespace crownhead {
namespace {

/// Trimming walks the whole heap, so it waits until there is this much to gain.
constexpr std::uint64_t least_to_trim = 2 << 20;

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

Workspace::Entries::iterator Workspace::erase(Entries::iterator entry) {
  by_key_.erase((*entry)->key);
  return entries_.erase(entry);
}

void Workspace::drop(const std::function<bool(const Key&)>& unwanted) {
  const std::scoped_lock lock(mutex_);
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    entry = entry->use_count() == 1 && unwanted((*entry)->key) ? erase(entry) : std::next(entry);
  }
}

void Workspace::forget(const Key& key) {
  const std::scoped_lock lock(mutex_);
  if (const auto place = by_key_.find(key); place != by_key_.end()) erase(place->second);
}

void Workspace::demote(const Key& key) {
  const std::scoped_lock lock(mutex_);
  if (const auto place = by_key_.find(key); place != by_key_.end()) {
    entries_.splice(entries_.begin(), entries_, place->second);
  }
}

bool Workspace::evict_one() {
  const std::scoped_lock lock(mutex_);
  const auto unheld = std::ranges::find_if(entries_, [](const auto& entry) { return entry.use_count() == 1; });
  if (unheld == entries_.end()) return false;
  erase(unheld);
  return true;
}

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
  do {
    if (std::byte* const memory = spare_.take(bytes)) return memory;
  } while (used_ + bytes > limit_ && spare_.size() + freed_ < bytes + limit_ / 16 && evict_one());
  charge(SpareMemory::mapped_size(bytes));
  return spare_.map(bytes);
}

}  // namespace crownhead
