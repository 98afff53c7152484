#include "compression/paged/paged_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compression/paged/distance_codec.hpp"

namespace crownhead {
namespace {

/// Change this with any change of the encoders that changes their bytes.
constexpr std::uint64_t encoder_edition = 1;
/// Twice the widest model of the largest board.
constexpr std::uint64_t max_model_bytes = 32U << 20;

/// Writes a part of the stream that begins on a page.
void write_pages(const File& file, std::uint64_t identity, std::uint64_t first_page, ByteSpan stream) {
  constexpr std::size_t bytes_at_once = 256 * page_contents;
  Bytes pages;
  for (std::uint64_t page = first_page; !stream.empty(); pages.clear()) {
    const std::uint64_t offset = page * page_bytes;
    while (!stream.empty() && pages.size() < bytes_at_once) {
      const ByteSpan contents = stream.first(std::min(stream.size(), page_contents));
      append_bytes(pages, contents);
      append(pages, checksum(contents, identity + page++));
      stream = stream.subspan(contents.size());
    }
    file.write(offset, pages);
  }
}

void keep_stored(BlockValues& values, StoredCells stored, bool with_wins = true) {
  for (std::size_t word = 0; word < stored.size(); ++word) {
    values.outcomes[word].wins &= with_wins ? stored[word] : 0;
    values.outcomes[word].losses &= stored[word];
  }
}

}  // namespace

void PagedFile::read_pages(std::uint64_t first, std::span<std::uint8_t> pages) const {
  const std::size_t size = std::min<std::uint64_t>(pages.size(), table_.size() - first * page_bytes);
  if (file_.read_into(first * page_bytes, pages.first(size)) != size) table_.refuse("is cut short");
  for (std::size_t start = 0; start < size; start += page_bytes) {
    const ByteSpan page = pages.subspan(start, std::min(page_bytes, size - start));
    const std::uint64_t number = first + start / page_bytes;
    const std::size_t contents = page.size() - sizeof(std::uint64_t);
    if (page.size() <= sizeof(std::uint64_t) ||
        checksum(page.first(contents), table_.identity() + number) != load_unaligned<std::uint64_t>(&page[contents])) {
      table_.refuse(fmt::format("fails its checksum in page {}", number));
    }
  }
}

Bytes PagedFile::read(std::uint64_t offset, std::size_t size) const {
  if (size == 0 || offset + size > stream_size(table_)) throw MalformedBytes();
  const std::uint64_t first = offset / page_contents;
  Bytes bytes(((offset + size - 1) / page_contents + 1 - first) * page_bytes);
  read_pages(first, bytes);
  for (std::size_t done = 0, from = offset % page_contents; done < size; from += page_bytes - from % page_bytes) {
    const std::size_t part = std::min(size - done, page_contents - from % page_bytes);
    std::memmove(&bytes[done], &bytes[from], part);
    done += part;
  }
  bytes.resize(size);
  return bytes;
}

Tally PagedFile::read_tally() const {
  const std::uint64_t directory = table_.header().directory_offset;
  if (directory - sizeof(TableHeader) > max_tally_bytes || directory % sizeof(BlockEntry) != 0 ||
      directory + (table_.block_count() + 1) * sizeof(BlockEntry) > stream_size(table_)) {
    throw MalformedBytes();
  }
  const Bytes bytes = read(sizeof(TableHeader), directory - sizeof(TableHeader));
  ByteReader reader(bytes);
  return Tally::read(reader);
}

Bytes PagedFile::read_model() const {
  const std::uint64_t directory = table_.header().directory_offset;
  const std::uint64_t begin = directory + (table_.block_count() + 1) * sizeof(BlockEntry);
  const std::uint64_t end = ByteReader(read(directory, sizeof(BlockEntry))).read<BlockEntry>().offset();
  if (end - begin > max_model_bytes) throw MalformedBytes();
  return end == begin ? Bytes{} : read(begin, end - begin);
}

EncodedBlock PagedFile::read_block(std::uint64_t block) const {
  const Bytes words = read(table_.header().directory_offset + block * sizeof(BlockEntry), 2 * sizeof(BlockEntry));
  const auto [entry, next] = ByteReader(words).read<std::array<BlockEntry, 2>>();
  if (!entry.is_coded()) {
    if (entry.code() == left_out) throw MalformedBytes();
    return {entry.code(), {}};
  }
  if (next.offset() - entry.offset() > max_block_bytes) throw MalformedBytes();
  EncodedBlock encoded{{}, read(entry.offset(), next.offset() - entry.offset())};
  if (ByteReader(encoded.bytes).read<std::uint16_t>() != entry.note()) throw MalformedBytes();
  return encoded;
}

EncodedBlock encode_paged_block(BlockValues& values, StoredCells stored, Form form) {
  if (values.steps || form == Form::losses) keep_stored(values, stored, form != Form::losses);
  if (values.steps) return encode_distances(values, stored);
  if (const std::optional<Code> uniform = uniform_outcome(values, stored)) return {*uniform, {}};
  EncodedBlock block;
  append_outcomes(block.bytes, values, stored);
  return block;
}

BlockValues decode_paged_block(const EncodedBlock& block, Metric metric, BlockShape shape, StoredCells stored) {
  BlockValues values(shape, metric);
  const WholeBlock source{block.bytes};
  // Only the rows of plots from the first to the last that has a stored cell.
  const std::size_t band = plot_side * shape.words_across();
  const auto is_empty = [&](std::size_t word) {
    return std::ranges::all_of(stored.subspan(word, band), [](std::uint64_t cells) { return cells == 0; });
  };
  std::size_t first = 0;
  std::size_t end = stored.size();
  while (first < end && is_empty(first)) first += band;
  while (first < end && is_empty(end - band)) end -= band;
  const auto first_row = static_cast<unsigned>(first / shape.words_across());
  const std::span wanted = std::span(values.outcomes).subspan(first, end - first);
  if (metric == Metric::wdl) {
    decode_outcome_rows(source, {ByteReader(block.bytes).read<std::uint16_t>()}, shape, first_row, wanted);
    keep_stored(values, stored);
    return values;
  }
  DistanceReader reader(source, shape);
  std::ignore = reader.open();
  reader.outcome_rows(first_row, wanted);
  keep_stored(values, stored);
  for (unsigned row = first_row; row < end / shape.words_across(); row += ribbon_rows) {
    for (unsigned column = 0; column < shape.columns(); column += 64) {
      const std::size_t cell = row * shape.columns() + column;
      std::array<std::uint64_t, ribbon_rows> decided;
      for (unsigned nth = 0; nth < ribbon_rows; ++nth) {
        decided[nth] = values.outcomes[cell / 64 + nth * shape.words_across()].decided();
      }
      reader.ribbon({row, column}, decided, &values.steps[cell], shape.columns());
    }
  }
  return values;
}

std::uint64_t end_of_directory(const Tally& tally, std::uint64_t block_count) {
  Bytes counts;
  tally.write(counts);
  return ((sizeof(TableHeader) + counts.size() + sizeof(BlockEntry) - 1) / sizeof(BlockEntry) + block_count + 1) *
         sizeof(BlockEntry);
}

Bytes read_unchecked(const File& file, std::uint64_t offset, std::size_t size) {
  Bytes bytes;
  for (const std::uint64_t end = offset + size; offset < end; offset += page_contents - offset % page_contents) {
    const std::uint64_t count = std::min(end - offset, page_contents - offset % page_contents);
    append_bytes(bytes, file.read(offset / page_contents * page_bytes + offset % page_contents, count));
  }
  return bytes;
}

// The pages that hold the directory stay in memory until it is complete. The others go to the file as they fill.
void write_paged_file(const File& file, TableHeader header, const TableContents& contents) {
  header.edition = contents.model.empty() ? encoder_edition : checksum(contents.model, encoder_edition);
  const std::uint64_t directory_end = end_of_directory(contents.tally, header.block_count);
  header.directory_offset = directory_end - (header.block_count + 1) * sizeof(BlockEntry);
  const std::uint64_t identity = header.identity();
  std::uint64_t end = directory_end + contents.model.size();
  std::uint64_t next_page = (end + page_contents - 1) / page_contents;
  const std::size_t front_size = next_page * page_contents;
  Bytes front;
  front.reserve(front_size);
  append(front, header);
  contents.tally.write(front);
  front.resize(directory_end);
  append_bytes(front, contents.model);

  const auto list = [&](std::uint64_t block, BlockEntry entry) {
    std::memcpy(&front[header.directory_offset + block * sizeof(entry)], &entry, sizeof(entry));
  };
  Bytes pending;
  for (std::uint64_t number = 0; number < header.block_count; ++number) {
    const EncodedBlock block = contents.block_at(number);
    const ByteSpan bytes = block.bytes;
    list(number, bytes.empty() ? BlockEntry::uniform(end, block.uniform)
                               : BlockEntry::coded(end, ByteReader(bytes).read<std::uint16_t>()));
    end += bytes.size();
    const std::size_t in_front = std::min(bytes.size(), front_size - front.size());
    append_bytes(front, bytes.first(in_front));
    append_bytes(pending, bytes.subspan(in_front));
    if (pending.size() < most_unwritten) continue;
    const std::size_t full = pending.size() / page_contents;
    write_pages(file, identity, next_page, ByteSpan(pending).first(full * page_contents));
    pending.erase(pending.begin(), pending.begin() + static_cast<std::ptrdiff_t>(full * page_contents));
    next_page += full;
  }
  list(header.block_count, BlockEntry::uniform(end, {}));
  write_pages(file, identity, next_page, pending);
  header.file_size = end + (end + page_contents - 1) / page_contents * sizeof(std::uint64_t);
  header.header_checksum = header.own_checksum();
  std::memcpy(front.data(), &header, sizeof(header));
  write_pages(file, identity, 0, front);
  file.resize(header.file_size);
}

}  // namespace crownhead
