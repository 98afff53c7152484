#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "platform/file.hpp"

namespace crownhead {

/// Blocks that memory has no room for, in a file that goes with the object. They lie close together, since a file
/// system takes long over a file of many gaps. Safe to use from many threads.
class ScratchFile {
 public:
  /// What reading a block needs. By default it stands for none.
  struct Receipt {
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
    std::uint32_t check = 0;
  };

  /// The file is made at the first write.
  explicit ScratchFile(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// These throw StorageError. Compressing pays for a block that is written once, and not for one that keeps changing,
  /// which takes the place of its `earlier` self.
  [[nodiscard]] Receipt write(ByteSpan block, Receipt earlier);
  [[nodiscard]] Receipt write_compressed(ByteSpan block);
  /// Throws StorageError if the file no longer holds what was written.
  void read(Receipt receipt, std::span<std::uint8_t> block) const;
  /// Lets later blocks have its room. Long stretches of such room go back to the disk.
  void forget(Receipt receipt);

 private:
  [[nodiscard]] std::uint64_t room_for(std::uint64_t size);
  void add_gap(std::uint64_t offset, std::uint64_t size);
  void remove_gap(std::uint64_t offset, std::uint64_t size);

  std::filesystem::path folder_;
  std::mutex mutex_;
  std::optional<File> file_;
  std::uint64_t end_ = 0;
  std::map<std::uint64_t, std::uint64_t> gaps_;                     ///< sizes by offset; no two touch
  std::set<std::pair<std::uint64_t, std::uint64_t>> gaps_by_size_;  ///< the same, as size and offset
};

}  // namespace crownhead
