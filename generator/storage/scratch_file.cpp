#include "generator/storage/scratch_file.hpp"

#include <algorithm>

#include "compression/zstd.hpp"

namespace crownhead {

ScratchFile::Receipt ScratchFile::write(std::uint64_t slot, ByteSpan block) {
  {
    const std::scoped_lock lock(opening_);
    if (!file_) file_ = File::open_scratch(folder_);
  }
  file_->write(slot * block_bytes_, block);
  return {static_cast<std::uint32_t>(block.size()), static_cast<std::uint32_t>(checksum(block))};
}

ScratchFile::Receipt ScratchFile::write_compressed(std::uint64_t slot, ByteSpan block) {
  Bytes frame;
  append_compressed(frame, {block}, 1);
  return write(slot, frame.size() < block.size() ? ByteSpan(frame) : block);
}

void ScratchFile::read(std::uint64_t slot, Receipt receipt, std::span<std::uint8_t> block) const {
  const std::span<std::uint8_t> bytes = block.first(receipt.size);
  const bool whole = file_->read_into(slot * block_bytes_, bytes) == bytes.size();
  if (!whole || static_cast<std::uint32_t>(checksum(bytes)) != receipt.check) {
    throw StorageError("a scratch file in " + folder_.string() +
                       " was damaged, which points to a faulty disk; run the command again, which carries on");
  }
  if (bytes.size() < block.size()) std::ranges::copy(decompress(bytes, block.size()), block.begin());
}

}  // namespace crownhead
