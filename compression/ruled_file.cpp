#include "compression/ruled_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "compression/table_file.hpp"
#include "compression/zstd.hpp"

namespace crownhead {
namespace {

constexpr std::uint64_t directory_key = ~std::uint64_t{0};
constexpr std::size_t seal_bytes = sizeof(std::uint64_t);
constexpr std::uint64_t max_ruled_frame = 1U << 28;

/// The fingerprint of lidraughts' Russian and Brazilian rules as first released, without the limit of 30 plies while
/// the lone king holds the long diagonal. They differ only where three pieces can come to face a king.
constexpr std::uint64_t first_russian_lidraughts = 0xc42b19ab40ecf6a1;

std::uint64_t own_checksum_of(const RuledHeader& header) {
  return checksum(bytes_of(header).first(offsetof(RuledHeader, header_checksum)));
}

}  // namespace

std::uint64_t fingerprint_of(const DrawRules& rules) {
  Bytes bytes;
  const auto add = [&](std::initializer_list<int> numbers) {
    for (const int number : numbers) append_varint(bytes, static_cast<unsigned>(number));
  };
  add({rules.quiet, rules.king_limit});
  for (const Ending& ending : rules.endings) {
    for (const NumberRange range : {ending.strong.kings, ending.strong.men, ending.strong.pieces, ending.weak.kings,
                                    ending.weak.men, ending.weak.pieces, ending.pieces}) {
      add({range.least, range.most});
    }
    add({ending.plies, ending.group, static_cast<int>(ending.cap), ending.capped_at, ending.quiet.value_or(0)});
    if (ending.capped_limit != no_count) add({ending.capped_limit});
  }
  return checksum(bytes);
}

RuledHeader RuledHeader::of(const Variant& variant, const DrawRules& rules, TableId id) {
  const auto byte = [](int count) { return static_cast<std::uint8_t>(count); };
  const auto [mover, waiter] = id.material;
  return {.metric = id.metric,
          .material = {byte(mover.kings), byte(mover.men), byte(waiter.kings), byte(waiter.men)},
          .fingerprint = variant.fingerprint(),
          .draw_rules = fingerprint_of(rules)};
}

RuledFile::RuledFile(const File& file, const Variant& variant, const DrawRules& rules, TableId id)
    : path_(file.path()) {
  const Bytes head = file.read(0, sizeof(RuledHeader));
  if (head.size() < sizeof(RuledHeader)) refuse("is cut short");
  header_ = ByteReader(head).read<RuledHeader>();
  const RuledHeader expected = RuledHeader::of(variant, rules, id);
  if (header_.magic != expected.magic) refuse("is not a crownhead table under draw rules");
  if (header_.version > expected.version) throw too_new(path_, header_.version);
  if (header_.header_checksum != own_checksum_of(header_)) refuse("has a damaged header");
  if (header_.fingerprint != expected.fingerprint) refuse("was made for another variant");
  const bool has_old_reading = header_.draw_rules == first_russian_lidraughts && rules.name == "lidraughts";
  if (header_.draw_rules != expected.draw_rules && !has_old_reading) refuse("was made under other draw rules");
  outdated_ = has_old_reading && std::max(id.material.mover.size(), id.material.waiter.size()) >= 3;
  if (header_.material != expected.material || header_.metric != id.metric) refuse("holds another table");
  if (file.size() != header_.file_size) refuse(file.size() < header_.file_size ? "is cut short" : "has grown");
  try {
    read_directory(file);
  } catch (const MalformedBytes&) {
    refuse("has a damaged directory");
  }
}

void RuledFile::read_directory(const File& file) {
  if (header_.directory_offset + seal_bytes > header_.file_size) throw MalformedBytes();
  const Bytes directory =
      frame(file, {directory_key, header_.directory_offset, header_.file_size - header_.directory_offset - seal_bytes});
  Entry entry{0, sizeof(RuledHeader), 0};
  for (ByteReader reader(directory); !reader.rest().empty(); entry.offset += entry.size + seal_bytes) {
    entry.key += reader.read_varint();
    entry.size = reader.read_varint();
    entries_.push_back(entry);
  }
  if (entry.offset != header_.directory_offset) throw MalformedBytes();
}

Bytes RuledFile::frame(const File& file, const Entry& entry) const {
  if (entry.size > max_ruled_frame) refuse("has a damaged directory");
  Bytes bytes = file.read(entry.offset, entry.size + seal_bytes);
  if (bytes.size() != entry.size + seal_bytes) refuse("is cut short");
  const auto seal = ByteReader(ByteSpan(bytes).last(seal_bytes)).read<std::uint64_t>();
  bytes.resize(entry.size);
  if (seal != checksum(bytes, header_.header_checksum + entry.key)) {
    refuse(fmt::format("fails its checksum at byte {}", entry.offset));
  }
  return bytes;
}

std::optional<std::size_t> RuledFile::find(PlaneId plane) const {
  const auto entry = std::ranges::lower_bound(entries_, plane.key(), {}, &Entry::key);
  if (entry == entries_.end() || entry->key != plane.key()) return std::nullopt;
  return entry - entries_.begin();
}

Bytes RuledFile::read(const File& file, std::size_t stored, std::size_t size) const {
  try {
    Bytes bytes = decompress(frame(file, entries_[stored]), size + 1);
    if (bytes.size() < size) throw MalformedBytes();
    return bytes;
  } catch (const MalformedBytes&) {
    refuse(fmt::format("has a malformed block {}", plane_of(stored).block));
  }
}

void RuledFile::check(const File& file) const {
  for (const Entry& entry : entries_) std::ignore = frame(file, entry);
}

void RuledFile::refuse(std::string_view fault) const {
  throw CorruptTable(fmt::format("{} {}; delete the file and generate it again", path_.string(), fault));
}

std::optional<RuledFile> find_ruled_file(const std::filesystem::path& folder, const Variant& variant,
                                         const DrawRules& rules, TableId id) {
  const std::optional<File> file = File::open_to_read(table_path(folder, variant, id, rules));
  return file ? std::optional(RuledFile(*file, variant, rules, id)) : std::nullopt;
}

Bytes ruled_frame(ByteSpan plane) {
  Bytes frame;
  if (plane[0] != 0 || std::memcmp(plane.data(), plane.data() + 1, plane.size() - 1) != 0)
    append_compressed(frame, {plane}, 3);
  return frame;
}

void write_ruled_file(const std::filesystem::path& path, RuledHeader header,
                      const std::function<void(const FrameVisitor&)>& for_each_frame) {
  Bytes directory;
  std::uint64_t last_key = 0;
  header.directory_offset = sizeof(RuledHeader);
  for_each_frame([&](PlaneId plane, ByteSpan frame) {
    append_varint(directory, plane.key() - std::exchange(last_key, plane.key()));
    append_varint(directory, frame.size());
    header.directory_offset += frame.size() + seal_bytes;
  });
  header.file_size = header.directory_offset + directory.size() + seal_bytes;
  header.header_checksum = own_checksum_of(header);

  remove_draft_of(path);
  replace_file(path, [&](const File& file) {
    file.write(0, bytes_of(header));
    Bytes pending;
    std::uint64_t offset = sizeof(header);
    const auto seal = [&](std::uint64_t key, ByteSpan bytes) {
      append_bytes(pending, bytes);
      append(pending, checksum(bytes, header.header_checksum + key));
      if (pending.size() < 1U << 20 && key != directory_key) return;
      file.write(offset, pending);
      offset += pending.size();
      pending.clear();
    };
    for_each_frame([&](PlaneId plane, ByteSpan frame) { seal(plane.key(), frame); });
    seal(directory_key, directory);
  });
}

}  // namespace crownhead
