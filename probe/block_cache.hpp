#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "platform/mapped_words.hpp"

namespace crownhead {

/// Decoded blocks, as pages of a fixed size, within a limit. Reading takes no lock and never waits.
///
/// Each page that a table could have has a *ticket*, a word that says where it is. A reader reads the ticket, the
/// page, and the ticket again. Whoever reuses a page first clears its ticket, and no ticket is issued twice, so a
/// reader that sees the same one both times has read what it meant to.
class BlockCache {
 public:
  static constexpr std::size_t page_words = 1024;

  explicit BlockCache(std::size_t bytes);

  [[nodiscard]] static std::uint64_t load(std::uint64_t& ticket) {
    return std::atomic_ref(ticket).load(std::memory_order_acquire);
  }

  /// One word of the page that a ticket stands for. Good only if the ticket is unchanged afterwards.
  [[nodiscard]] std::uint64_t word(std::uint64_t ticket, std::size_t index) const {
    return load(words_[ticket % max_pages * page_words + index]);
  }

  /// Spares the page at the next round of evictions.
  void mark_used(std::uint64_t ticket) const {
    std::atomic<bool>& used = used_[ticket % max_pages];
    if (!used.load(std::memory_order_relaxed)) used.store(true, std::memory_order_relaxed);
  }

  /// Takes in a page, unless it is here already. The ticket must outlive the last call to store().
  void store(std::uint64_t& ticket, std::span<const std::uint64_t> page);

 private:
  /// A ticket is a serial number, from 1, times this, plus the page's place. 0 says that the page is not here.
  static constexpr std::uint64_t max_pages = std::uint64_t{1} << 28;

  std::size_t page_count_;
  MappedWords words_;
  std::unique_ptr<std::atomic<bool>[]> used_;
  std::mutex mutex_;
  std::unique_ptr<std::uint64_t*[]> owners_;
  std::size_t hand_ = 0;
  std::uint64_t issued_ = 0;
};

}  // namespace crownhead
