#include "probe/block_cache.hpp"

#include <algorithm>

namespace crownhead {

BlockCache::BlockCache(std::size_t bytes)
    : page_count_(std::clamp<std::size_t>(bytes / (page_words * sizeof(std::uint64_t)), 128, max_pages)),
      words_(map_words(page_count_ * page_words, true)),
      used_(std::make_unique<std::atomic<bool>[]>(page_count_)),
      owners_(std::make_unique<std::uint64_t*[]>(page_count_)) {}

void BlockCache::store(std::uint64_t& ticket, std::span<const std::uint64_t> page) {
  const std::scoped_lock lock(mutex_);
  if (load(ticket) != 0) return;
  // The clock algorithm: pass over the pages that were used since the hand last came by, at most once round.
  for (std::size_t passed = 0; passed < page_count_ && used_[hand_].exchange(false, std::memory_order_relaxed);
       ++passed) {
    hand_ = (hand_ + 1) % page_count_;
  }
  if (owners_[hand_] != nullptr) std::atomic_ref(*owners_[hand_]).store(0, std::memory_order_release);
  owners_[hand_] = &ticket;
  std::uint64_t* target = &words_[hand_ * page_words];
  for (const std::uint64_t word : page) std::atomic_ref(*target++).store(word, std::memory_order_release);
  constexpr std::uint64_t serials = ~std::uint64_t{0} / max_pages;
  std::atomic_ref(ticket).store((issued_++ % serials + 1) * max_pages + hand_, std::memory_order_release);
  hand_ = (hand_ + 1) % page_count_;
}

}  // namespace crownhead
