#include "probe/page_cache.hpp"

#include <algorithm>
#include <bit>

namespace crownhead {
namespace {

/// A page, its key and link, up to four buckets, and two flags.
constexpr std::size_t bytes_per_frame = PageCache::page_words * sizeof(std::uint64_t) + 16 + 4 * 4 + 2;
constexpr std::size_t least_cache_bytes = std::size_t{1} << 20;
constexpr std::size_t most_frames = std::size_t{1} << 28;
/// Enough for the pages of one block that is decoded whole.
constexpr std::size_t frames_never_pinned = 160;
constexpr std::size_t frames_committed_at_once = 512;

}  // namespace

PageCache::PageCache(std::size_t bytes)
    : frame_count_(std::min(std::max(bytes, least_cache_bytes) / bytes_per_frame, most_frames)),
      bucket_bits_(static_cast<int>(std::bit_width(frame_count_)) + 1),
      words_(reserve_words(frame_count_ * page_words, true)),
      frames_(map_words(2 * (frame_count_ + 1))),
      buckets_(map_words(std::size_t{1} << (bucket_bits_ - 1))),
      used_(map_words(frame_count_ / 8 + 1)),
      pinned_(map_words(frame_count_ / 8 + 1)) {}

void PageCache::store(PageKey key, std::span<const std::uint64_t> page, Keep keep) {
  const std::unique_lock lock =
      keep == Keep::if_free ? std::unique_lock(mutex_, std::try_to_lock) : std::unique_lock(mutex_);
  if (!lock) return;
  std::size_t frame = find(key).frame;
  if (frame != 0) {
    if (keep != Keep::for_good || pinned_of(frame) != 0) return;
    unlink(key, frame);
  } else {
    frame = free_a_frame();
    std::uint64_t* target = &words_[(frame - 1) * page_words];
    for (const std::uint64_t word : page) store_release(*target++, word);
    store_release(key_of(frame), static_cast<std::uint64_t>(key));
  }
  pinned_of(frame) = keep == Keep::for_good ? 1 : 0;
  link_in(key, frame);
}

// The clock algorithm: pass over the pages that were used since the hand last came by, at most once round.
std::size_t PageCache::free_a_frame() {
  if (filled_ < frame_count_) {
    if (filled_ % frames_committed_at_once == 0) {
      commit_words(
          {&words_[filled_ * page_words], std::min(frames_committed_at_once, frame_count_ - filled_) * page_words});
    }
    return ++filled_;
  }
  for (std::size_t passed = 0;; ++passed) {
    hand_ = hand_ % frame_count_ + 1;
    if (pinned_of(hand_) != 0) continue;
    const bool used = load_acquire(used_of(hand_)) != 0;
    if (used) store_release(used_of(hand_), 0);
    if (!used || passed >= frame_count_) break;
  }
  unlink(PageKey{load_acquire(key_of(hand_))}, hand_);
  store_release(key_of(hand_), 0);
  store_release(link_of(hand_), load_acquire(link_of(hand_)) + (std::uint64_t{1} << 32));
  return hand_;
}

std::size_t PageCache::after(PageKey key, std::size_t frame) const {
  return frame == 0 ? load_acquire(bucket_of(key)) : static_cast<std::uint32_t>(load_acquire(link_of(frame)));
}

void PageCache::set_after(PageKey key, std::size_t frame, std::size_t next) {
  if (frame == 0) return store_release(bucket_of(key), static_cast<std::uint32_t>(next));
  store_release(link_of(frame), load_acquire(link_of(frame)) >> 32 << 32 | next);
}

// A reader on a frame that moves to another chain misses the rest of its own. Pinned pages must never be missed, so
// they come first.
void PageCache::link_in(PageKey key, std::size_t frame) {
  std::size_t before = 0;
  while (pinned_of(after(key, before)) != 0) before = after(key, before);
  set_after(key, frame, after(key, before));
  set_after(key, before, frame);
}

void PageCache::unlink(PageKey key, std::size_t frame) {
  std::size_t before = 0;
  while (after(key, before) != frame) before = after(key, before);
  set_after(key, before, after(key, frame));
}

bool PageCache::make_room_for_good(std::uint64_t pages) {
  const std::scoped_lock lock(mutex_);
  if (set_aside_ + pages + frames_never_pinned > frame_count_) return false;
  set_aside_ += pages;
  return true;
}

std::uint64_t PageCache::bytes_with_room_for(std::uint64_t pages) const {
  const std::scoped_lock lock(mutex_);
  return (set_aside_ + pages + frames_never_pinned) * bytes_per_frame;
}

std::uint64_t PageCache::bytes_held() const {
  const std::scoped_lock lock(mutex_);
  return std::uint64_t{filled_} * bytes_per_frame;
}

}  // namespace crownhead
