#include "compression/packed/packed_file.hpp"

#include <fmt/format.h>

#include "compression/packed/modelled_codec.hpp"
#include "compression/zstd.hpp"

namespace crownhead {
namespace {

/// A number in the directory below this is a uniform block's code; from here on it is this plus the block's size.
constexpr std::uint32_t first_size_entry = 1U << 16;
constexpr std::size_t checksum_bytes = sizeof(std::uint64_t);

/// Format 1 only: the low bytes of the codes, then their high bytes unless those are all 0.
void decode_first_distances(const EncodedBlock& block, StoredCells stored, BlockValues& values) {
  const std::size_t count = count_cells(stored);
  const Bytes contents = decompress(block.bytes, 2 * count);
  if (contents.size() != count && contents.size() != 2 * count) throw MalformedBytes();
  for (std::size_t word = 0, nth = 0; word < stored.size(); ++word) {
    for (std::uint64_t rest = stored[word]; rest != 0; rest &= rest - 1, ++nth) {
      const Code code{
          static_cast<std::uint16_t>(contents[nth] | (contents.size() > count ? contents[count + nth] << 8 : 0))};
      if (code == left_out) throw MalformedBytes();
      values.set(64 * word + std::countr_zero(rest), code);
    }
  }
}

}  // namespace

PackedDirectory::PackedDirectory(const File& file, const TableFile& table) {
  const TableHeader& header = table.header();
  try {
    const Bytes directory = file.read(header.directory_offset, table.size() - header.directory_offset);
    if (checksum(directory, table.identity()) != header.directory_checksum) throw MalformedBytes();
    read(directory, header);
  } catch (const MalformedBytes&) {
    table.refuse("has a damaged block directory");
  }
}

void PackedDirectory::read(ByteSpan compressed, const TableHeader& header) {
  const Bytes contents = decompress(compressed, header.block_count * sizeof(std::uint32_t) + max_tally_bytes);
  ByteReader reader(contents);
  tally_ = Tally::read(reader);
  if (reader.rest().size() != header.block_count * sizeof(std::uint32_t)) throw MalformedBytes();
  entries_.reserve(header.block_count + 1);
  std::uint64_t offset = sizeof(TableHeader);
  while (!reader.rest().empty()) {
    const auto number = reader.read<std::uint32_t>();
    if (number == first_size_entry || number > first_size_entry + max_block_bytes) throw MalformedBytes();
    if (number == left_out.number && !header.is_compact()) throw MalformedBytes();
    if (number < first_size_entry) {
      entries_.push_back(BlockEntry::uniform(offset, {static_cast<std::uint16_t>(number)}));
    } else {
      entries_.push_back(BlockEntry::coded(offset));
      offset += number - first_size_entry + checksum_bytes;
    }
  }
  if (offset != header.directory_offset) throw MalformedBytes();
  entries_.push_back(BlockEntry::uniform(offset, {}));
}

EncodedBlock read_packed_block(const File& file, const TableFile& table, std::uint64_t block, BlockEntry entry,
                               BlockEntry next) {
  if (!entry.is_coded()) return {entry.code(), {}};
  const std::size_t size = next.offset() - entry.offset() - checksum_bytes;
  Bytes bytes = file.read(entry.offset(), size + checksum_bytes);
  if (bytes.size() != size + checksum_bytes) table.refuse("is cut short");
  ByteReader reader(bytes);
  const std::uint64_t expected = checksum(reader.take(size), table.identity() + block);
  if (reader.read<std::uint64_t>() != expected) table.refuse(fmt::format("fails its checksum in block {}", block));
  bytes.resize(size);
  return {{}, std::move(bytes)};
}

BlockValues decode_packed_block(const EncodedBlock& block, Metric metric, const BlockPlace& place) {
  BlockValues values(place.shape(), metric);
  if (metric == Metric::wdl) {
    unpack_outcomes(is_modelled(block) ? decode_modelled(block, place) : decode_runs(block, count_cells(place.stored)),
                    place.stored, values);
  } else {
    decode_first_distances(block, place.stored, values);
  }
  return values;
}

}  // namespace crownhead
