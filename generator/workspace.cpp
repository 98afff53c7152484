#include "crownhead/generator/workspace.hpp"

#include <algorithm>

namespace crownhead {
namespace {

constexpr std::uint64_t max_spare_bytes = std::uint64_t{512} << 20;

/// Few sizes, so that buffers can be used again; large ones in whole huge pages.
std::size_t size_class(std::size_t bytes) {
  if (bytes <= huge_page_bytes) return std::bit_ceil(std::max<std::size_t>(bytes, 4096));
  return (bytes + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes;
}

}  // namespace

Buffer::Buffer(Workspace& workspace, std::size_t bytes)
    : workspace_(workspace), words_(workspace.take_spare(size_class(bytes))) {
  if (words_) return;
  bytes = size_class(bytes);
  workspace.charge(bytes);
  words_ = map_words(bytes / sizeof(std::uint64_t), true);
}

Buffer::~Buffer() {
  if (words_) workspace_.give_back(std::move(words_));
}

Workspace::~Workspace() { entries_.clear(); }

std::shared_ptr<Workspace::Entry> Workspace::touch(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto [place, is_new] = by_key_.try_emplace(key);
  if (is_new) {
    place->second = entries_.insert(entries_.end(), std::make_shared<Entry>());
    entries_.back()->key = key;
  } else {
    entries_.splice(entries_.end(), entries_, place->second);
  }
  return entries_.back();
}

Workspace::Entries::iterator Workspace::erase(Entries::iterator entry) {
  {
    const std::scoped_lock lock((*entry)->making);
    used_ -= (*entry)->bytes;
  }
  by_key_.erase((*entry)->key);
  return entries_.erase(entry);
}

void Workspace::drop(const std::function<bool(const Key&)>& unwanted) {
  const std::scoped_lock lock(mutex_);
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    entry = entry->use_count() == 1 && unwanted((*entry)->key) ? erase(entry) : std::next(entry);
  }
}

void Workspace::charge(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  used_ += bytes;
  for (auto entry = entries_.begin(); used_ > limit_;) {
    if (free_a_spare()) continue;
    if (entry == entries_.end()) break;
    entry = entry->use_count() == 1 ? erase(entry) : std::next(entry);
  }
  peak_ = std::max(peak_.load(), used_.load());
}

MappedWords Workspace::take_spare(std::size_t bytes) {
  const std::scoped_lock lock(spares_mutex_);
  // The newest that fits, since it may still be in the processor's cache.
  const auto spare = std::find_if(spares_.rbegin(), spares_.rend(), [&](const MappedWords& words) {
    return words.get_deleter().bytes >= bytes && words.get_deleter().bytes <= bytes + bytes / 4;
  });
  if (spare == spares_.rend()) return {nullptr, Unmap{0}};
  MappedWords words = std::move(*spare);
  spares_.erase(std::next(spare).base());
  spare_bytes_ -= words.get_deleter().bytes;
  return words;
}

void Workspace::give_back(MappedWords words) {
  std::unique_lock lock(spares_mutex_);
  spare_bytes_ += words.get_deleter().bytes;
  spares_.push_back(std::move(words));
  while (spare_bytes_ > max_spare_bytes) {
    lock.unlock();
    free_a_spare();
    lock.lock();
  }
}

bool Workspace::free_a_spare() {
  std::unique_lock lock(spares_mutex_);
  if (spares_.empty()) return false;
  const MappedWords oldest = std::move(spares_.front());
  spares_.pop_front();
  spare_bytes_ -= oldest.get_deleter().bytes;
  used_ -= oldest.get_deleter().bytes;
  lock.unlock();
  return true;
}

}  // namespace crownhead
