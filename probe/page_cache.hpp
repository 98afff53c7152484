#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>

#include "platform/atomics.hpp"
#include "platform/mapped_words.hpp"

namespace crownhead {

/// Names a page among all that a cache has ever been asked for. 0 names none.
enum class PageKey : std::uint64_t {};

[[nodiscard]] constexpr PageKey operator+(PageKey key, std::uint64_t pages) {
  return PageKey{static_cast<std::uint64_t>(key) + pages};
}
/// The top bits are well spread, even for keys in a row.
[[nodiscard]] constexpr std::uint64_t hash_of(PageKey key) {
  return static_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15;
}

/// Pages of 4 KB within a limit that also covers their bookkeeping. Reading takes no lock and never waits.
///
/// A reader finds a page's *frame* through a hash table, notes the frame's version, and copies what it wants. Whoever
/// reuses a frame first changes its version, so a reader that sees the same one afterwards has read what it meant to.
class PageCache {
 public:
  static constexpr std::size_t page_words = 512;

  enum class Keep : std::uint8_t {
    if_free,  ///< as `while_used`, but not if that means waiting for another thread
    while_used,
    for_good,  ///< after make_room_for_good()
  };

  explicit PageCache(std::size_t bytes);

  /// Keys for so many pages, which nobody else gets.
  [[nodiscard]] PageKey new_keys(std::uint64_t count) { return PageKey{next_key_.fetch_add(count)}; }

  /// Copies words of a page, from its `first` on. False, with anything in `words`, if the page is not here.
  [[nodiscard]] bool read(PageKey key, std::size_t first, std::span<std::uint64_t> words) const {
    const auto [frame, link] = find(key);
    if (frame == 0) return false;
    std::uint64_t* source = &words_[(frame - 1) * page_words + first];
    for (std::uint64_t& word : words) word = load_acquire(*source++);
    if ((load_acquire(link_of(frame)) ^ link) >> 32 != 0) return false;
    if (load_relaxed(used_of(frame)) == 0) store_relaxed(used_of(frame), 1);
    return true;
  }

  /// Starts to bring a word of a page into the processor's cache. False if the page is not here.
  bool prefetch(PageKey key, std::size_t word) const {
    const std::size_t frame = find(key).frame;
    if (frame != 0) __builtin_prefetch(&words_[(frame - 1) * page_words + word]);
    return frame != 0;
  }

  /// Takes in a page, unless it is here already.
  void store(PageKey key, std::span<const std::uint64_t> page, Keep keep);

  /// Sets frames aside for so many more pages to be kept for good. False if too few would be left for other pages.
  [[nodiscard]] bool make_room_for_good(std::uint64_t pages);
  /// The limit under which that would have succeeded.
  [[nodiscard]] std::uint64_t bytes_with_room_for(std::uint64_t pages) const;

  [[nodiscard]] std::size_t page_capacity() const { return frame_count_; }
  [[nodiscard]] std::uint64_t bytes_held() const;

 private:
  /// Frames count from 1, so that 0 ends a chain. A link is the frame's version times 2^32, plus the next frame.
  struct Found {
    std::size_t frame;
    std::uint64_t link;
  };

  [[nodiscard]] Found find(PageKey key) const {
    for (std::size_t frame = load_acquire(bucket_of(key)); frame != 0;) {
      const std::uint64_t link = load_acquire(link_of(frame));
      if (PageKey{load_acquire(key_of(frame))} == key) return {frame, link};
      frame = static_cast<std::uint32_t>(link);
    }
    return {};
  }

  [[nodiscard]] std::uint32_t& bucket_of(PageKey key) const {
    // Keys in a row get buckets in a row, so that a large cache with few pages keeps to little of the table.
    const auto number = static_cast<std::uint64_t>(key);
    const std::uint64_t bucket = number + (hash_of(PageKey{number >> bucket_bits_}) >> 32);
    return reinterpret_cast<std::uint32_t*>(buckets_.get())[bucket & ((std::uint64_t{1} << bucket_bits_) - 1)];
  }
  [[nodiscard]] std::uint64_t& key_of(std::size_t frame) const { return frames_[2 * frame]; }
  [[nodiscard]] std::uint64_t& link_of(std::size_t frame) const { return frames_[2 * frame + 1]; }
  [[nodiscard]] std::uint8_t& used_of(std::size_t frame) const {
    return reinterpret_cast<std::uint8_t*>(used_.get())[frame];
  }
  [[nodiscard]] std::uint8_t& pinned_of(std::size_t frame) const {
    return reinterpret_cast<std::uint8_t*>(pinned_.get())[frame];
  }

  [[nodiscard]] std::size_t after(PageKey key, std::size_t frame) const;
  void set_after(PageKey key, std::size_t frame, std::size_t next);
  void link_in(PageKey key, std::size_t frame);
  void unlink(PageKey key, std::size_t frame);
  std::size_t free_a_frame();

  std::size_t frame_count_;
  int bucket_bits_;
  MappedWords words_;
  MappedWords frames_;
  MappedWords buckets_;
  MappedWords used_;
  MappedWords pinned_;

  // Writers change these, so they stay off the readers' cache line.
  alignas(64) mutable std::mutex mutex_;
  std::size_t hand_ = 0;
  std::size_t filled_ = 0;
  std::uint64_t set_aside_ = 0;
  std::atomic<std::uint64_t> next_key_ = 1;
};

}  // namespace crownhead
