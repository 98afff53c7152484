#pragma once

#include <array>
#include <vector>

#include "compression/table_file.hpp"

namespace crownhead {

/// What solving a patch gives for one table.
struct PatchOutput {
  Material material;
  Tally tally;
  std::vector<std::pair<std::uint64_t, EncodedBlock>> blocks;  ///< with their numbers
};

/// The finished patches of a pair of tables, in a file that only grows. A build that was killed carries on from
/// the last whole record. The file is also the lock that keeps two builds off the same pair.
class Journal {
 public:
  /// Locks the pair's journal. Nothing if another build holds it.
  [[nodiscard]] static std::optional<Journal> try_lock(const std::filesystem::path& folder, const Variant& variant,
                                                       TableId pair);

  /// Takes over the records of an earlier run with the same `layout`, and drops all else.
  /// The block counts are those of the pair's table and of its swapped one.
  void resume(std::uint64_t layout, std::array<std::uint64_t, 2> block_counts);

  [[nodiscard]] std::size_t patch_count() const { return patch_count_; }
  void add_patch(std::span<const PatchOutput> outputs);

  [[nodiscard]] const Tally& tally(Material material) const { return tables_[side_of(material)].tally; }
  /// A block of a finished patch. Many threads may read at once, but not while a patch is added.
  [[nodiscard]] EncodedBlock read_block(Material material, std::uint64_t block) const;

  void remove() const;

 private:
  struct Place {
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
    Code uniform;
  };
  struct Table {
    Tally tally;
    std::vector<Place> blocks;
  };

  Journal(File file, TableId pair, std::uint64_t fingerprint)
      : file_(std::move(file)), pair_(pair), seed_(fingerprint) {}

  [[nodiscard]] int side_of(Material material) const { return material == pair_.material ? 0 : 1; }
  void index_record(ByteSpan record);

  File file_;
  TableId pair_;
  std::uint64_t seed_;
  std::uint64_t end_ = 0;
  std::size_t patch_count_ = 0;
  std::array<Table, 2> tables_;
};

}  // namespace crownhead
