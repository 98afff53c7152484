#include "generator/storage/journal.hpp"

namespace crownhead {
namespace {

/// Seeded with the rules, the pair, the layout and the patch's number, so that no foreign record passes.
struct RecordHead {
  std::uint64_t size;
  std::uint64_t checksum;
};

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

  for (const std::uint64_t size = file_.size(); size - end_ >= sizeof(RecordHead);) {
    const auto head = ByteReader(file_.read(end_, sizeof(RecordHead))).read<RecordHead>();
    if (head.size > size - end_ - sizeof(RecordHead)) break;
    const Bytes record = file_.read(end_ + sizeof(RecordHead), head.size);
    if (checksum(record, seed_ + patch_count_) != head.checksum) break;
    index_record(record);
  }
  file_.resize(end_);
}

void Journal::add_patch(std::span<const PatchOutput> outputs) {
  Bytes record;
  for (const PatchOutput& output : outputs) {
    append_varint(record, side_of(output.material));
    output.tally.write(record);
    append_varint(record, output.blocks.size());
    for (const auto& [number, block] : output.blocks) {
      append_varint(record, number);
      append_varint(record, block.uniform.number);
      append_varint(record, block.bytes.size());
      append_bytes(record, block.bytes);
    }
  }
  file_.write(end_, bytes_of(RecordHead{record.size(), checksum(record, seed_ + patch_count_)}));
  file_.write(end_ + sizeof(RecordHead), record);
  index_record(record);
}

void Journal::index_record(ByteSpan record) {
  end_ += sizeof(RecordHead) + record.size();
  for (ByteReader reader(record); !reader.rest().empty();) {
    Table& table = tables_.at(reader.read_varint());
    table.tally.merge(Tally::read(reader));
    for (std::uint64_t left = reader.read_varint(); left > 0; --left) {
      Place& place = table.blocks.at(reader.read_varint());
      place.uniform = {static_cast<std::uint16_t>(reader.read_varint())};
      place.size = static_cast<std::uint32_t>(reader.read_varint());
      place.offset = end_ - reader.rest().size();
      reader.take(place.size);
    }
  }
  ++patch_count_;
}

EncodedBlock Journal::read_block(Material material, std::uint64_t block) const {
  const Place& place = tables_[side_of(material)].blocks[block];
  if (place.size == 0) return {place.uniform, {}};
  Bytes bytes = file_.read(place.offset, place.size);
  if (bytes.size() != place.size) {
    throw StorageError(file_.path().string() + " was cut while in use; run the command again");
  }
  return {{}, std::move(bytes)};
}

void Journal::remove() const {
  std::error_code ignored;  // a journal that stays behind wastes room, and no more
  std::filesystem::remove(file_.path(), ignored);
}

}  // namespace crownhead
