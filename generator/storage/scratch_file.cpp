#include "generator/storage/scratch_file.hpp"

#include "compression/bytes.hpp"

namespace crownhead {

std::uint32_t ScratchFile::write(std::uint64_t slot, ByteSpan block) {
  if (!file_) file_ = File::open_scratch(folder_);
  file_->write(slot * block.size(), block);
  return static_cast<std::uint32_t>(checksum(block));
}

void ScratchFile::read(std::uint64_t slot, std::uint32_t check, std::span<std::uint8_t> block) const {
  const bool whole = file_->read_into(slot * block.size(), block) == block.size();
  if (whole && static_cast<std::uint32_t>(checksum(block)) == check) return;
  throw StorageError("a scratch file in " + folder_.string() +
                     " was damaged, which points to a faulty disk; run the command again, which carries on");
}

}  // namespace crownhead
