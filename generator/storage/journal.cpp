#include "generator/storage/journal.hpp"

#include <cstddef>

namespace crownhead {
namespace {

/// A record is this head, the patch's blocks in any order, and their index. The head is written last.
struct RecordHead {
  std::uint64_t index_offset;
  std::uint64_t index_size;
  /// Of the index. Seeded with the rules, the pair, the layout and the patch's number, so that no foreign record
  /// passes.
  std::uint64_t checksum;
  std::uint64_t head_checksum = 0;

  [[nodiscard]] std::uint64_t own_checksum() const {
    return crownhead::checksum(bytes_of(*this).first(offsetof(RecordHead, head_checksum)));
  }
};

std::uint32_t block_checksum(ByteSpan bytes) { return static_cast<std::uint32_t>(checksum(bytes)); }

}  // namespace

std::optional<Journal> Journal::try_lock(const std::filesystem::path& folder, const Variant& variant, TableId pair) {
  while (true) {
    File file = File::open_to_write(table_path(folder, variant, pair).string() + ".part");
    if (!file.try_lock()) return std::nullopt;
    // The build that had the lock may have removed the file between our opening and our locking it.
    if (file.still_at_path()) return Journal(std::move(file), pair, variant.fingerprint());
  }
}

void Journal::resume(std::uint64_t layout, std::array<std::uint64_t, 2> block_counts) {
  const std::string name = file_name(pair_);
  Bytes identity(name.begin(), name.end());
  append(identity, layout);
  append(identity, format_version);
  seed_ = checksum(identity, seed_);
  for (const int side : {0, 1}) tables_[side].blocks.resize(block_counts[side]);

  while (resume_patch()) continue;
  file_.resize(end_);
}

void Journal::begin_anew(std::array<std::uint64_t, 2> block_counts) {
  for (const int side : {0, 1}) tables_[side] = {{}, std::vector<StoredBlock>(block_counts[side])};
  file_.resize(end_ = 0);
  patch_count_ = 0;
}

bool Journal::resume_patch() {
  const Bytes head_bytes = file_.read(end_, sizeof(RecordHead));
  if (head_bytes.size() < sizeof(RecordHead)) return false;
  const auto head = ByteReader(head_bytes).read<RecordHead>();
  if (head.head_checksum != head.own_checksum()) return false;
  const Bytes index = file_.read(head.index_offset, head.index_size);
  if (checksum(index, seed_ + patch_count_) != head.checksum) return false;

  std::vector<PatchOutput> outputs;
  for (ByteReader reader(index); !reader.rest().empty();) {
    const Material material = reader.read_varint() == 0 ? pair_.material : pair_.material.swapped();
    outputs.push_back({material, Tally::read(reader)});
    for (std::uint64_t left = reader.read_varint(); left > 0; --left) {
      const std::uint64_t number = reader.read_varint();
      const auto block = reader.read<StoredBlock>();
      if (block.size > 0 && !read_if_sound(block)) return false;
      outputs.back().blocks.emplace_back(number, block);
    }
  }
  adopt(outputs, head.index_offset + head.index_size);
  return true;
}

void Journal::begin_patch() { *stored_end_ = end_ + sizeof(RecordHead); }

StoredBlock Journal::store(const EncodedBlock& block) {
  if (block.bytes.empty()) return {.check = block.uniform.number};
  const std::uint64_t offset = stored_end_->fetch_add(block.bytes.size());
  file_.write(offset, block.bytes);
  return {offset, static_cast<std::uint32_t>(block.bytes.size()), block_checksum(block.bytes)};
}

void Journal::finish_patch(std::span<const PatchOutput> outputs) {
  Bytes index;
  for (const PatchOutput& output : outputs) {
    append_varint(index, side_of(output.material));
    output.tally.write(index);
    append_varint(index, output.blocks.size());
    for (const auto& [number, block] : output.blocks) {
      append_varint(index, number);
      append(index, block);
    }
  }
  RecordHead head{*stored_end_, index.size(), checksum(index, seed_ + patch_count_)};
  head.head_checksum = head.own_checksum();
  file_.write(head.index_offset, index);
  file_.write(end_, bytes_of(head));
  adopt(outputs, head.index_offset + head.index_size);
}

void Journal::adopt(std::span<const PatchOutput> outputs, std::uint64_t end) {
  for (const PatchOutput& output : outputs) {
    Table& table = tables_[side_of(output.material)];
    table.tally.merge(output.tally);
    for (const auto& [number, block] : output.blocks) table.blocks.at(number) = block;
  }
  end_ = end;
  ++patch_count_;
}

std::optional<Bytes> Journal::read_if_sound(const StoredBlock& block) const {
  Bytes bytes = file_.read(block.offset, block.size);
  if (bytes.size() != block.size || block_checksum(bytes) != block.check) return std::nullopt;
  return bytes;
}

EncodedBlock Journal::read_block(Material material, std::uint64_t block) const {
  const StoredBlock& stored = tables_[side_of(material)].blocks[block];
  if (stored.size == 0) return {{static_cast<std::uint16_t>(stored.check)}, {}};
  std::optional<Bytes> bytes = read_if_sound(stored);
  if (!bytes) {
    throw StorageError(file_.path().string() +
                       " was damaged while in use, by another program or a faulty disk; run the command again, which "
                       "solves the damaged part anew");
  }
  return {{}, std::move(*bytes)};
}

void Journal::remove() const {
  std::error_code ignored;  // a journal that stays behind wastes room, and no more
  std::filesystem::remove(file_.path(), ignored);
}

}  // namespace crownhead
