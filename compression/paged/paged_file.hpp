#pragma once

#include "compression/table_file.hpp"

// A paged file is one stream of bytes: the header, the counts, the directory, any model and the blocks. It is cut into
// pages that each end with a checksum, so that any part can be read and trusted without the rest.

namespace crownhead {

inline constexpr std::size_t page_bytes = 4096;
/// The bytes of the stream that a page holds. The last page may have fewer.
inline constexpr std::size_t page_contents = page_bytes - sizeof(std::uint64_t);

/// Reads the stream. Members throw CorruptTable for a page that is cut or fails its checksum.
class PagedFile {
 public:
  PagedFile(const File& file, const TableFile& table) : file_(file), table_(table) {}

  [[nodiscard]] static std::uint64_t page_count(const TableFile& table) {
    return (table.size() + page_bytes - 1) / page_bytes;
  }
  [[nodiscard]] static std::uint64_t stream_size(const TableFile& table) {
    return table.size() - page_count(table) * sizeof(std::uint64_t);
  }

  /// Fills `pages` with whole pages from `first` on, checksums included, as far as the file has any.
  void read_pages(std::uint64_t first, std::span<std::uint8_t> pages) const;

  /// These throw MalformedBytes too.
  [[nodiscard]] Bytes read(std::uint64_t offset, std::size_t size) const;
  [[nodiscard]] Tally read_tally() const;
  /// Compressed; empty if there is none.
  [[nodiscard]] Bytes read_model() const;
  [[nodiscard]] EncodedBlock read_block(std::uint64_t block) const;

 private:
  const File& file_;
  const TableFile& table_;
};

/// Codes a block without a model. Wins are dropped from the values if the form leaves them out.
[[nodiscard]] EncodedBlock encode_paged_block(BlockValues& values, StoredCells stored, Form form);

/// Decodes a block that has bytes, and is not learned. Whole rows of plots may be left out of `stored`, to skip them.
/// Throws MalformedBytes.
[[nodiscard]] BlockValues decode_paged_block(const EncodedBlock& block, Metric metric, BlockShape shape,
                                             StoredCells stored);

/// When it asks for a block, it has written all of the stream before that but the last `most_unwritten` bytes and the
/// pages that hold the directory. The same contents always give the same bytes in the same places.
void write_paged_file(const File& file, TableHeader header, const TableContents& contents);
inline constexpr std::size_t most_unwritten = 16 * page_contents;

/// Where the directory ends in the stream. The blocks follow, unless there is a model.
[[nodiscard]] std::uint64_t end_of_directory(const Tally& tally, std::uint64_t block_count);

/// Some of the stream of a file that may be unfinished, as far as it is there. Nothing is checked.
[[nodiscard]] Bytes read_unchecked(const File& file, std::uint64_t offset, std::size_t size);

}  // namespace crownhead
