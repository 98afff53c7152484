#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

#include "platform/file.hpp"

namespace crownhead {

/// Keeps the most recently used files open. Safe to use from many threads.
class FilePool {
 public:
  explicit FilePool(int capacity) : capacity_(std::max(capacity, 1)) {}

  /// Null if there is no such file. The file stays open for as long as the caller holds it.
  [[nodiscard]] std::shared_ptr<const File> open(const std::filesystem::path& path) {
    const std::scoped_lock lock(mutex_);
    const auto found =
        std::ranges::find_if(files_, [&](const auto& file) { return file->path().native() == path.native(); });
    if (found != files_.end()) {
      files_.splice(files_.begin(), files_, found);
      return files_.front();
    }
    if (files_.size() == capacity_) files_.pop_back();
    std::optional<File> file = File::open_to_read(path);
    if (!file) return nullptr;
    return files_.emplace_front(std::make_shared<const File>(std::move(*file)));
  }

  void close_all() {
    const std::scoped_lock lock(mutex_);
    files_.clear();
  }

 private:
  std::size_t capacity_;
  std::mutex mutex_;
  std::list<std::shared_ptr<const File>> files_;
};

}  // namespace crownhead
