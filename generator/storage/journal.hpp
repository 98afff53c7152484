#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <vector>

#include "compression/table_file.hpp"

namespace crownhead {

/// Where an encoded block lies in a journal.
struct StoredBlock {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t check = 0;  ///< the checksum of its bytes; without any, its uniform code
};

/// What solving a patch gives for one table.
struct PatchOutput {
  Material material;
  Tally tally;
  std::vector<std::pair<std::uint64_t, StoredBlock>> blocks;  ///< with their numbers
};

/// The finished patches of a pair of tables, in a file that only grows. A build that was killed carries on from
/// the last sound record. The file is also the lock that keeps two builds off the same pair.
class Journal {
 public:
  /// Locks the pair's journal. Nothing if another build holds it.
  [[nodiscard]] static std::optional<Journal> try_lock(const std::filesystem::path& folder, const Variant& variant,
                                                       TableId pair);

  /// Takes over the records of an earlier run with the same `layout`, and drops all else.
  /// The block counts are those of the pair's table and of its swapped one.
  void resume(std::uint64_t layout, std::array<std::uint64_t, 2> block_counts);

  /// Drops every record.
  void begin_anew(std::array<std::uint64_t, 2> block_counts);

  [[nodiscard]] std::size_t patch_count() const { return patch_count_; }

  /// Drops what was stored for a patch that was never finished.
  void begin_patch();
  /// Writes a block as soon as it is encoded, so that no patch waits in memory. Many threads may store at once.
  [[nodiscard]] StoredBlock store(const EncodedBlock& block);
  void finish_patch(std::span<const PatchOutput> outputs);

  [[nodiscard]] const Tally& tally(Material material) const { return tables_[side_of(material)].tally; }
  /// A block of a finished patch. Many threads may read at once, but not during finish_patch().
  /// Throws StorageError if the file no longer holds what was stored.
  [[nodiscard]] EncodedBlock read_block(Material material, std::uint64_t block) const;

  void remove() const;

 private:
  struct Table {
    Tally tally;
    std::vector<StoredBlock> blocks;
  };

  Journal(File file, TableId pair, std::uint64_t fingerprint)
      : file_(std::move(file)), pair_(pair), seed_(fingerprint) {}

  [[nodiscard]] int side_of(Material material) const { return material == pair_.material ? 0 : 1; }
  [[nodiscard]] std::optional<Bytes> read_if_sound(const StoredBlock& block) const;
  /// Takes over the record at the end of the finished ones, if all of it is sound.
  bool resume_patch();
  void adopt(std::span<const PatchOutput> outputs, std::uint64_t end);

  File file_;
  TableId pair_;
  std::uint64_t seed_;
  std::uint64_t end_ = 0;  ///< of the finished records
  std::unique_ptr<std::atomic<std::uint64_t>> stored_end_ = std::make_unique<std::atomic<std::uint64_t>>();
  std::size_t patch_count_ = 0;
  std::array<Table, 2> tables_;
};

}  // namespace crownhead
