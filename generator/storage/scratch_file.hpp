#pragma once

#include <optional>

#include "platform/file.hpp"

namespace crownhead {

/// Blocks of one size that memory has no room for, in a file that goes with the object.
class ScratchFile {
 public:
  /// The file is made at the first write.
  explicit ScratchFile(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Returns the checksum that reading it back needs. Throws StorageError. For one thread at a time.
  [[nodiscard]] std::uint32_t write(std::uint64_t slot, ByteSpan block);
  /// Throws StorageError if the slot no longer holds what was written.
  void read(std::uint64_t slot, std::uint32_t check, std::span<std::uint8_t> block) const;

 private:
  std::filesystem::path folder_;
  std::optional<File> file_;
};

}  // namespace crownhead
