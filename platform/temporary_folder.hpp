#pragma once

#include <filesystem>
#include <string_view>

namespace crownhead {

/// A new, empty folder among the system's temporary files, which goes with all that is in it.
class TemporaryFolder {
 public:
  /// The purpose becomes part of the name. Throws StorageError.
  explicit TemporaryFolder(std::string_view purpose);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace crownhead
