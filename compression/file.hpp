#pragma once

#include <filesystem>
#include <optional>

#include "crownhead/compression/bytes.hpp"

namespace crownhead {

/// An open file. Reads name their place, so many threads may read at once. Failures throw StorageError.
class File {
 public:
  /// Nothing if there is no such file.
  [[nodiscard]] static std::optional<File> open_to_read(const std::filesystem::path& path);
  /// Creates the file if need be, and keeps what it holds.
  [[nodiscard]] static File open_to_write(const std::filesystem::path& path);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const;

  /// Up to `count` bytes; fewer only where the file ends.
  [[nodiscard]] Bytes read(std::uint64_t offset, std::size_t count) const;
  void write(std::uint64_t offset, ByteSpan bytes) const;
  void resize(std::uint64_t size) const;
  /// Returns when the contents are on the disk.
  void sync() const;

  /// Takes a lock that lasts until the file is closed or the process dies. False if someone else has it.
  [[nodiscard]] bool try_lock() const;
  /// Whether the path still leads to this very file.
  [[nodiscard]] bool still_at_path() const;

 private:
  File(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace crownhead
