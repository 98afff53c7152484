#include "generator/storage/scratch_file.hpp"

#include <algorithm>
#include <utility>

#include "compression/zstd.hpp"

namespace crownhead {
namespace {

constexpr std::uint64_t stretch_bytes = std::uint64_t{2} << 20;

}  // namespace

void ScratchFile::add_gap(std::uint64_t offset, std::uint64_t size) {
  gaps_.emplace(offset, size);
  gaps_by_size_.emplace(size, offset);
}

void ScratchFile::remove_gap(std::uint64_t offset, std::uint64_t size) {
  gaps_.erase(offset);
  gaps_by_size_.erase({size, offset});
}

std::uint64_t ScratchFile::room_for(std::uint64_t size) {
  const std::scoped_lock lock(mutex_);
  if (!file_) file_ = File::open_scratch(folder_);
  const auto closest = gaps_by_size_.lower_bound({size, 0});
  if (closest == gaps_by_size_.end()) return std::exchange(end_, end_ + size);
  const auto [room, offset] = *closest;
  remove_gap(offset, room);
  if (room > size) add_gap(offset + size, room - size);
  return offset;
}

ScratchFile::Receipt ScratchFile::write(ByteSpan block, Receipt earlier) {
  const std::uint64_t offset = earlier.size == block.size() ? earlier.offset : room_for(block.size());
  file_->write(offset, block);
  return {offset, static_cast<std::uint32_t>(block.size()), static_cast<std::uint32_t>(checksum(block))};
}

ScratchFile::Receipt ScratchFile::write_compressed(ByteSpan block) {
  Bytes frame;
  append_compressed(frame, {block}, 1);
  return write(frame.size() < block.size() ? ByteSpan(frame) : block, {});
}

void ScratchFile::read(Receipt receipt, std::span<std::uint8_t> block) const {
  const std::span<std::uint8_t> bytes = block.first(receipt.size);
  const bool whole = file_->read_into(receipt.offset, bytes) == bytes.size();
  if (!whole || static_cast<std::uint32_t>(checksum(bytes)) != receipt.check) {
    throw StorageError("a scratch file in " + folder_.string() +
                       " was damaged, which points to a faulty disk; run the command again, which carries on");
  }
  if (bytes.size() < block.size()) std::ranges::copy(decompress(bytes, block.size()), block.begin());
}

void ScratchFile::forget(Receipt receipt) {
  const std::scoped_lock lock(mutex_);
  std::uint64_t begin = receipt.offset;
  std::uint64_t end = begin + receipt.size;
  if (const auto next = gaps_.find(end); next != gaps_.end()) {
    const std::uint64_t size = next->second;
    remove_gap(std::exchange(end, end + size), size);
  }
  if (const auto next = gaps_.lower_bound(begin); next != gaps_.begin()) {
    const auto [offset, size] = *std::prev(next);
    if (offset + size == begin) remove_gap(begin = offset, size);
  }
  add_gap(begin, end - begin);
  for (std::uint64_t stretch = receipt.offset / stretch_bytes * stretch_bytes; stretch < receipt.offset + receipt.size;
       stretch += stretch_bytes) {
    if (stretch >= begin && stretch + stretch_bytes <= end) file_->discard(stretch, stretch_bytes);
  }
}

}  // namespace crownhead
