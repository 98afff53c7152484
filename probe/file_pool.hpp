#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

#include "platform/file.hpp"

namespace crownhead {

/// A file is not the one that a table was opened from. Whoever catches this opens the table again.
struct FileReplaced {};

/// Keeps the most recently used files open. Safe to use from many threads.
class FilePool {
 public:
  explicit FilePool(int capacity) : capacity_(std::max(capacity, 1)) {}

  /// The file stays open for as long as the caller holds it. Throws FileReplaced, and StorageError if it has gone.
  [[nodiscard]] std::shared_ptr<const File> open(const std::filesystem::path& path, const FileVersion& version) {
    const std::scoped_lock lock(mutex_);
    auto found = std::ranges::find(files_, version, &Entry::version);
    if (found == files_.end()) {
      if (files_.size() == capacity_) files_.erase(std::ranges::min_element(files_, {}, &Entry::used_at));
      std::optional<File> file = File::open_to_read(path);
      if (!file) throw StorageError(path.string() + " was removed while in use; generate it again");
      if (file->version() != version) throw FileReplaced();
      found = files_.insert(files_.end(), {version, std::make_shared<const File>(std::move(*file))});
    }
    found->used_at = ++clock_;
    return found->file;
  }

  void close_all() {
    const std::scoped_lock lock(mutex_);
    files_.clear();
  }

 private:
  struct Entry {
    FileVersion version;
    std::shared_ptr<const File> file;
    std::uint64_t used_at = 0;
  };

  std::size_t capacity_;
  std::mutex mutex_;
  std::vector<Entry> files_;
  std::uint64_t clock_ = 0;
};

}  // namespace crownhead
