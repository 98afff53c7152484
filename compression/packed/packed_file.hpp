#pragma once

#include "compression/table_file.hpp"

// A packed file is a header, blocks that are each checked and decoded whole, and a compressed directory. All files of
// format 1 are like that, and the compact ones of format 2. They are read, but no longer written.

namespace crownhead {

class PackedDirectory {
 public:
  /// Throws CorruptTable.
  PackedDirectory(const File& file, const TableFile& table);

  [[nodiscard]] const Tally& tally() const { return tally_; }
  /// One for each block, and one for the end of the last.
  [[nodiscard]] std::span<const BlockEntry> entries() const { return entries_; }
  [[nodiscard]] std::vector<BlockEntry> take_entries() && { return std::move(entries_); }

 private:
  void read(ByteSpan compressed, const TableHeader& header);

  Tally tally_;
  std::vector<BlockEntry> entries_;
};

/// Throws CorruptTable if the block fails its checksum.
[[nodiscard]] EncodedBlock read_packed_block(const File& file, const TableFile& table, std::uint64_t block,
                                             BlockEntry entry, BlockEntry next);

/// Decodes a block that has bytes. Throws MalformedBytes.
[[nodiscard]] BlockValues decode_packed_block(const EncodedBlock& block, Metric metric, const BlockPlace& place);

}  // namespace crownhead
