#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "generator/storage/buffer.hpp"
#include "generator/storage/scratch_file.hpp"

namespace crownhead {

/// Blocks of one size that change. The first so many stay in memory and the rest on the scratch disk, which beats any
/// cache when all are read in turn, again and again. Safe to use from many threads.
class BlockStore {
 public:
  /// Takes what it can use of `memory`, and leaves the rest there.
  BlockStore(Workspace& workspace, std::filesystem::path scratch_folder, std::uint64_t count, std::size_t block_bytes,
             std::uint64_t& memory)
      : in_memory_(std::min(count, memory / block_bytes)),
        buffer_(workspace, std::max<std::size_t>(in_memory_ * block_bytes, 1)),
        receipts_(count - in_memory_),
        scratch_(std::move(scratch_folder)) {
    memory -= in_memory_ * block_bytes;
  }

  void write(std::uint64_t block, ByteSpan bytes) {
    const std::scoped_lock lock(locks_[block % locks_.size()]);
    if (block < in_memory_) return void(std::ranges::copy(bytes, buffer_.as<std::uint8_t>() + block * bytes.size()));
    receipts_[block - in_memory_] = scratch_.write(bytes, receipts_[block - in_memory_]);
  }

  void read(std::uint64_t block, std::span<std::uint8_t> bytes) {
    const std::scoped_lock lock(locks_[block % locks_.size()]);
    if (block >= in_memory_) return scratch_.read(receipts_[block - in_memory_], bytes);
    std::copy_n(buffer_.as<std::uint8_t>() + block * bytes.size(), bytes.size(), bytes.begin());
  }

 private:
  std::uint64_t in_memory_;
  Buffer buffer_;
  std::vector<ScratchFile::Receipt> receipts_;
  ScratchFile scratch_;
  std::array<std::mutex, 251> locks_;
};

}  // namespace crownhead
