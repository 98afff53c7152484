#pragma once

#include <mutex>
#include <optional>

#include "platform/file.hpp"

namespace crownhead {

/// Blocks that memory has no room for, in a file that goes with the object. Each slot can hold a whole block, and takes
/// only the room of what is written to it. Safe to use from many threads, each on slots of its own.
class ScratchFile {
 public:
  /// What reading a slot needs.
  struct Receipt {
    std::uint32_t size = 0;
    std::uint32_t check = 0;
  };

  /// The file is made at the first write.
  ScratchFile(std::filesystem::path folder, std::size_t block_bytes)
      : folder_(std::move(folder)), block_bytes_(block_bytes) {}

  /// These throw StorageError. Compressing pays for a block that is written once, and not for one that keeps changing.
  [[nodiscard]] Receipt write(std::uint64_t slot, ByteSpan block);
  [[nodiscard]] Receipt write_compressed(std::uint64_t slot, ByteSpan block);
  /// Throws StorageError if the slot no longer holds what was written.
  void read(std::uint64_t slot, Receipt receipt, std::span<std::uint8_t> block) const;
  void clear(std::uint64_t slot) const { file_->discard(slot * block_bytes_, block_bytes_); }

 private:
  std::filesystem::path folder_;
  std::size_t block_bytes_;
  std::mutex opening_;
  std::optional<File> file_;
};

}  // namespace crownhead
