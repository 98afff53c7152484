#include "compression/table_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "compression/codecs/zstd.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

constexpr std::array<char, 8> table_magic{'\x89', 'C', 'R', 'O', 'W', 'N', '\r', '\n'};

struct Header {
  std::array<char, 8> magic = table_magic;
  std::uint16_t version = format_version;
  Metric metric{};
  Form form{};
  std::array<std::uint8_t, 4> material{};
  std::uint64_t fingerprint = 0;
  std::uint32_t draw_rule = 0;  ///< 0: move counts are ignored
  std::uint32_t features = 0;   ///< a bit for each thing that a reader must know of; there are none yet
  std::array<char, Variant::max_name_length> variant{};
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;
  std::uint64_t block_count = 0;
  std::uint64_t directory_offset = 0;
  std::uint64_t file_size = 0;
  std::uint64_t directory_checksum = 0;
  std::array<std::uint64_t, 2> reserved{};
  std::uint64_t header_checksum = 0;

  /// Ties each block to what the table is about.
  [[nodiscard]] std::uint64_t identity() const { return checksum(bytes_of(*this).first(offsetof(Header, variant))); }
  [[nodiscard]] std::uint64_t own_checksum() const {
    return checksum(bytes_of(*this).first(offsetof(Header, header_checksum)));
  }
  [[nodiscard]] TableId id() const { return {{{material[0], material[1]}, {material[2], material[3]}}, metric}; }
};
static_assert(sizeof(Header) == 160);

constexpr std::uint32_t max_block_bytes = 1U << 20;
constexpr std::size_t max_tally_bytes = 1U << 20;
constexpr std::size_t checksum_bytes = sizeof(std::uint64_t);

/// Padding adds less than this to an axis, so a header cannot ask for a directory out of proportion to its table.
std::uint64_t most_blocks(const Variant& variant, Material material) {
  const auto strips = [&](Force force) { return Axis::unpadded_size(variant, force) / (Axis::wide_strip / 2) + 2; };
  return strips(material.mover) * strips(material.waiter);
}

}  // namespace

TableFile::TableFile(const File& file, const Variant& variant, TableId id) : path_(file.path()), size_(file.size()) {
  const Bytes head = file.read(0, sizeof(Header));
  if (head.size() < sizeof(Header)) refuse(fmt::format("is cut short, at {} bytes", head.size()));
  const auto header = ByteReader(head).read<Header>();
  if (header.magic != table_magic) refuse("is not a crownhead table");
  const bool intact = header.header_checksum == header.own_checksum();
  if (header.version > format_version || (intact && (header.features != 0 || header.draw_rule != 0 ||
                                                     header.form > Form::implied || header.metric > Metric::dtc))) {
    refuse(fmt::format("has a newer format (version {}) than this crownhead reads; upgrade crownhead, or else",
                       header.version));
  }
  if (!intact || header.version == 0) refuse("has a damaged header");
  if (header.fingerprint != variant.fingerprint()) {
    const std::string_view name(header.variant.begin(), std::ranges::find(header.variant, '\0'));
    refuse(fmt::format("was made under other rules, named {}, than those of {}; move it away, or else", excerpt(name),
                       variant.name()));
  }
  if (header.id() != id) refuse(fmt::format("holds {}; give it that name again, or else", file_name(header.id())));
  if (size_ != header.file_size) {
    refuse(fmt::format("{}, at {} bytes for {}", size_ < header.file_size ? "is cut short" : "has grown", size_,
                       header.file_size));
  }
  identity_ = header.identity();
  form_ = header.form;
  try {
    if (header.directory_offset > size_ || header.block_count > most_blocks(variant, id.material) ||
        (form_ != Form::standard && id.metric != Metric::wdl)) {
      throw MalformedBytes();
    }
    const Bytes directory = file.read(header.directory_offset, size_ - header.directory_offset);
    if (checksum(directory, identity_) != header.directory_checksum) throw MalformedBytes();
    read_directory(directory, header.block_count, header.directory_offset);
  } catch (const MalformedBytes&) {
    refuse("has a damaged block directory");
  }
}

void TableFile::read_directory(ByteSpan compressed, std::uint64_t block_count, std::uint64_t blocks_end) {
  const Bytes contents = decompress(compressed, block_count * sizeof(std::uint32_t) + max_tally_bytes);
  ByteReader reader(contents);
  tally_ = Tally::read(reader);
  if (reader.rest().size() != block_count * sizeof(std::uint32_t)) throw MalformedBytes();
  directory_.reserve(block_count);
  offsets_.reserve(block_count);
  std::uint64_t offset = sizeof(Header);
  while (!reader.rest().empty()) {
    const auto entry = reader.read<std::uint32_t>();
    if (entry == first_size_entry || entry > first_size_entry + max_block_bytes) throw MalformedBytes();
    if (entry == left_out.number && form_ == Form::standard) throw MalformedBytes();
    directory_.push_back(entry);
    offsets_.push_back(offset);
    if (entry > first_size_entry) offset += entry - first_size_entry + checksum_bytes;
  }
  if (offset != blocks_end) throw MalformedBytes();
}

EncodedBlock TableFile::read_block(const File& file, std::uint64_t block) const {
  if (const std::optional<Code> value = uniform_value(block)) return {*value, {}};
  const std::size_t size = directory_[block] - first_size_entry;
  Bytes bytes = file.read(offsets_[block], size + checksum_bytes);
  if (bytes.size() != size + checksum_bytes) refuse("is cut short");
  ByteReader reader(bytes);
  const std::uint64_t expected = checksum(reader.take(size), identity_ + block);
  if (reader.read<std::uint64_t>() != expected) refuse(fmt::format("fails its checksum in block {}", block));
  bytes.resize(size);
  return {{}, std::move(bytes)};
}

void TableFile::refuse(std::string_view fault) const {
  throw CorruptTable(fmt::format("{} {}{} delete the file and generate it again", path_.string(), fault,
                                 fault.ends_with("or else") ? "" : ";"));
}

void write_table_file(const std::filesystem::path& path, const Variant& variant, TableId id, Form form,
                      const Tally& tally, std::uint64_t block_count,
                      const std::function<EncodedBlock(std::uint64_t)>& block_at) {
  const auto byte = [](int count) { return static_cast<std::uint8_t>(count); };
  const auto [mover, waiter] = id.material;
  Header header{.metric = id.metric,
                .form = form,
                .material = {byte(mover.kings), byte(mover.men), byte(waiter.kings), byte(waiter.men)},
                .fingerprint = variant.fingerprint(),
                .wins = tally.count(Outcome::win),
                .draws = tally.count(Outcome::draw),
                .losses = tally.count(Outcome::loss),
                .block_count = block_count};
  std::ranges::copy(variant.name(), header.variant.begin());
  const std::uint64_t identity = header.identity();

  replace_file(path, [&](const File& file) {
    std::uint64_t written = sizeof(Header);
    Bytes pending;
    const auto flush = [&] {
      file.write(written, pending);
      written += pending.size();
      pending.clear();
    };
    Bytes directory;
    tally.write(directory);
    for (std::uint64_t number = 0; number < block_count; ++number) {
      const EncodedBlock block = block_at(number);
      append(directory, static_cast<std::uint32_t>(block.bytes.empty() ? block.uniform.number
                                                                       : first_size_entry + block.bytes.size()));
      if (block.bytes.empty()) continue;
      append_bytes(pending, block.bytes);
      append(pending, checksum(block.bytes, identity + number));
      if (pending.size() >= max_block_bytes) flush();
    }
    flush();
    header.directory_offset = written;
    append_compressed(pending, {directory}, 3);
    header.directory_checksum = checksum(pending, identity);
    flush();
    header.file_size = written;
    header.header_checksum = header.own_checksum();
    file.write(0, bytes_of(header));
  });
}

}  // namespace crownhead
