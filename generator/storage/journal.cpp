#include "generator/storage/journal.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <stdexcept>

namespace crownhead {
namespace {

/// A record is this head, an index and the blocks that it names, which lie anywhere before the index. The head is
/// written last, and the next one has its place right behind the index.
struct RecordHead {
  std::uint64_t index_offset;
  std::uint64_t index_size;
  /// Of the index. Seeded with the rules, the pair and the layout, so that no foreign record passes.
  std::uint64_t checksum;
  std::uint64_t head_checksum = 0;

  [[nodiscard]] std::uint64_t own_checksum() const {
    return crownhead::checksum(bytes_of(*this).first(offsetof(RecordHead, head_checksum)));
  }
};

constexpr int offset_bits = 52;
/// A file system gives back no less room than this.
constexpr std::uint64_t disk_page = 4096;

std::uint32_t block_checksum(ByteSpan bytes) { return static_cast<std::uint32_t>(checksum(bytes)); }

struct JournalPaths {
  std::filesystem::path own;
  std::filesystem::path parts;  ///< a folder
};

JournalPaths journal_paths(const std::filesystem::path& folder, const Variant& variant, TableId pair,
                           const DrawRules& rules) {
  const std::filesystem::path table = table_path(folder, variant, pair, rules);
  return {std::filesystem::path(table) += ".part", std::filesystem::path(table) += ".parts"};
}

}  // namespace

Journal::Journal(File file, std::filesystem::path parts, TableId pair, std::uint64_t fingerprint)
    : parts_(std::move(parts)), pair_(pair), fingerprint_(fingerprint) {
  files_.push_back(std::move(file));
}

std::optional<Journal> Journal::try_lock(const std::filesystem::path& folder, const Variant& variant, TableId pair,
                                         std::optional<PairPart> part, const DrawRules& rules) {
  auto [path, parts] = journal_paths(folder, variant, pair, rules);
  if (part) {
    create_folder(parts);
    path = parts / fmt::format("{}-{}-{}", part->row, part->column, part->side);
  }
  while (true) {
    File file = File::open_to_write(path);
    if (!file.try_lock()) return std::nullopt;
    // The build that had the lock may have removed the file between our opening and our locking it.
    if (file.still_at_path()) return Journal(std::move(file), parts, pair, variant.fingerprint());
  }
}

bool Journal::exists(const std::filesystem::path& folder, const Variant& variant, TableId pair,
                     const DrawRules& rules) {
  const auto [own, parts] = journal_paths(folder, variant, pair, rules);
  std::error_code none;
  return std::filesystem::exists(own, none) || std::filesystem::exists(parts, none);
}

std::uint64_t Journal::bytes_of_all(const std::filesystem::path& folder, const Variant& variant, TableId pair,
                                    const DrawRules& rules) {
  const auto [own, parts] = journal_paths(folder, variant, pair, rules);
  std::error_code none;
  const auto size_of = [&](const std::filesystem::path& path) {
    const std::uint64_t size = std::filesystem::file_size(path, none);
    return none ? 0 : size;
  };
  std::uint64_t bytes = size_of(own);
  for (const auto& entry : std::filesystem::directory_iterator(parts, none)) bytes += size_of(entry.path());
  return bytes;
}

void Journal::resume(std::uint64_t layout, std::array<std::uint64_t, 2> block_counts) {
  const std::string name = file_name(pair_);
  Bytes identity(name.begin(), name.end());
  append(identity, layout);
  append(identity, standard_format);
  forget(checksum(identity, fingerprint_), block_counts);

  go_on_from(resume_file(0));
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator(parts_, none)) {
    if (entry.path() == files_.front().path() || entry.is_directory(none) || files_.size() >> (64 - offset_bits) != 0)
      continue;
    if (std::optional<File> file = File::open_to_read(entry.path())) {
      files_.push_back(std::move(*file));
      resume_file(files_.size() - 1);
    }
  }
  if (patches_.empty()) std::filesystem::remove_all(drafts(), none);
}

void Journal::begin_anew(std::array<std::uint64_t, 2> block_counts) {
  forget(fingerprint_, block_counts);
  go_on_from(0);
}

void Journal::forget(std::uint64_t seed, std::array<std::uint64_t, 2> block_counts) {
  seed_ = seed;
  for (const int side : {0, 1}) tables_[side] = {{}, std::vector<StoredBlock>(block_counts[side])};
  patches_.clear();
}

void Journal::go_on_from(std::uint64_t offset) {
  files_.front().resize(offset);
  next_head_ = offset;
  shared_->end = offset + sizeof(RecordHead);
}

std::uint64_t Journal::resume_file(std::uint64_t number) {
  const bool has_every_block = !is_moving();
  for (std::uint64_t offset = 0;;) {
    const Bytes head_bytes = files_[number].read(offset, sizeof(RecordHead));
    if (head_bytes.size() < sizeof(RecordHead)) return offset;
    const auto head = ByteReader(head_bytes).read<RecordHead>();
    if (head.head_checksum != head.own_checksum()) return offset;
    const Bytes index = files_[number].read(head.index_offset, head.index_size);
    if (checksum(index, seed_) != head.checksum || !resume_record(index, number, has_every_block)) return offset;
    offset = head.index_offset + head.index_size;
  }
}

bool Journal::resume_record(ByteSpan index, std::uint64_t file_number, bool has_every_block) {
  ByteReader reader(index);
  const std::uint64_t patch = reader.read_varint();
  std::vector<PatchOutput> outputs;
  while (!reader.rest().empty()) {
    const Material material = reader.read_varint() == 0 ? pair_.material : pair_.material.swapped();
    outputs.push_back({material, Tally::read(reader)});
    for (std::uint64_t left = reader.read_varint(); left > 0; --left) {
      const std::uint64_t number = reader.read_varint();
      auto block = reader.read<StoredBlock>();
      block.offset |= file_number << offset_bits;
      if (has_every_block && block.size > 0 && !read_if_sound(block)) return false;
      outputs.back().blocks.emplace_back(number, block);
    }
  }
  adopt(patch, outputs);
  return true;
}

bool Journal::has_patch(std::uint64_t patch) const {
  const std::scoped_lock lock(shared_->mutex);
  return patches_.contains(patch);
}

StoredBlock Journal::store(const EncodedBlock& block) {
  if (block.bytes.empty()) return {.check = block.uniform.number};
  const std::uint64_t offset = shared_->end.fetch_add(block.bytes.size());
  files_.front().write(offset, block.bytes);
  return {offset, static_cast<std::uint32_t>(block.bytes.size()), block_checksum(block.bytes)};
}

void Journal::finish_patch(std::uint64_t patch, std::span<const PatchOutput> outputs) {
  Bytes index;
  append_varint(index, patch);
  for (const PatchOutput& output : outputs) {
    append_varint(index, side_of(output.material));
    output.tally.write(index);
    append_varint(index, output.blocks.size());
    for (const auto& [number, block] : output.blocks) {
      append_varint(index, number);
      append(index, block);
    }
  }
  const std::scoped_lock lock(shared_->mutex);
  RecordHead head{shared_->end.fetch_add(index.size() + sizeof(RecordHead)), index.size(), checksum(index, seed_)};
  head.head_checksum = head.own_checksum();
  files_.front().write(head.index_offset, index);
  files_.front().write(next_head_, bytes_of(head));
  next_head_ = head.index_offset + head.index_size;
  adopt(patch, outputs);
}

void Journal::adopt(std::uint64_t patch, std::span<const PatchOutput> outputs) {
  if (!patches_.insert(patch).second) return;
  for (const PatchOutput& output : outputs) {
    Table& table = tables_[side_of(output.material)];
    table.tally.merge(output.tally);
    for (const auto& [number, block] : output.blocks) table.blocks.at(number) = block;
  }
}

std::optional<Bytes> Journal::read_if_sound(const StoredBlock& block) const {
  Bytes bytes = files_[block.offset >> offset_bits].read(block.offset % (std::uint64_t{1} << offset_bits), block.size);
  if (bytes.size() != block.size || block_checksum(bytes) != block.check) return std::nullopt;
  return bytes;
}

EncodedBlock Journal::read_block(Material material, std::uint64_t block) const {
  const StoredBlock& stored = tables_[side_of(material)].blocks[block];
  if (stored.size == 0 && stored.check == StoredBlock::unsolved)
    throw std::logic_error(fmt::format("a block of {} was read before it was solved", file_name(pair_)));
  if (stored.size == 0) return {{static_cast<std::uint16_t>(stored.check)}, {}};
  std::optional<Bytes> bytes = read_if_sound(stored);
  if (const Elsewhere& elsewhere = tables_[side_of(material)].elsewhere; !bytes && elsewhere) {
    for (Bytes& moved : elsewhere(block)) {
      if (moved.size() == stored.size && block_checksum(moved) == stored.check) return {{}, std::move(moved)};
    }
  }
  if (!bytes) {
    const char* const lost = is_moving() ? "the pair" : "the damaged part";
    std::error_code none;
    std::filesystem::remove_all(drafts(), none);  // so that the next run tests every block
    throw StorageError(
        fmt::format("{} was damaged while in use, by another program or a faulty disk; run the command "
                    "again, which solves {} anew",
                    files_[stored.offset >> offset_bits].path().string(), lost));
  }
  return {{}, std::move(*bytes)};
}

void Journal::begin_moving() {
  let_go_.resize(size() / disk_page + 1);
  // The next run takes its blocks on trust once the folder is there.
  files_.front().sync();
  create_folder(drafts());
}

// The journals of parts stay whole, since a job that is still running may read them.
void Journal::let_go(Material material, std::uint64_t block) {
  const StoredBlock& stored = tables_[side_of(material)].blocks[block];
  if (stored.size == 0 || stored.offset >> offset_bits != 0) return;
  const std::uint64_t end = stored.offset + stored.size;
  std::uint64_t first_page = stored.offset / disk_page;
  std::uint64_t end_page = (end - 1) / disk_page + 1;
  std::unique_lock lock(shared_->mutex);
  for (std::uint64_t page = first_page; page < end_page; ++page)
    let_go_[page] += std::min(end, (page + 1) * disk_page) - std::max(stored.offset, page * disk_page);
  if (let_go_[end_page - 1] < disk_page) --end_page;
  if (let_go_[first_page] < disk_page) ++first_page;
  lock.unlock();
  if (first_page < end_page) files_.front().discard(first_page * disk_page, (end_page - first_page) * disk_page);
}

void Journal::remove() const {
  std::error_code ignored;  // a journal that stays behind only wastes room, until the next build
  std::filesystem::remove(files_.front().path(), ignored);
  std::filesystem::remove_all(parts_, ignored);
}

}  // namespace crownhead
