#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "compression/table_file.hpp"
#include "crownhead/generator/plan.hpp"

namespace crownhead {

/// Where an encoded block lies in a journal.
struct StoredBlock {
  static constexpr std::uint32_t unsolved = ~0U;  ///< no code is as large

  std::uint64_t offset = 0;  ///< with the number of its file in the top bits, once it is read back
  std::uint32_t size = 0;
  std::uint32_t check = unsolved;  ///< the checksum of its bytes; without any, its uniform code
};

/// What solving a patch gives for one table.
struct PatchOutput {
  Material material;
  Tally tally;
  std::vector<std::pair<std::uint64_t, StoredBlock>> blocks;  ///< with their numbers

  void add(const PatchOutput& more) {
    tally.merge(more.tally);
    blocks.insert(blocks.end(), more.blocks.begin(), more.blocks.end());
  }
};

/// The table after which a job's journal is named.
[[nodiscard]] inline TableId journal_name(const Job& job) {
  return {job.pair.material, job.with_needs ? Metric::dtc : job.pair.metric};
}

/// The finished patches of a pair of tables, in a file that grows until all are there, and may then give its room
/// back while the tables are written. A build that was killed carries on from the last sound record.
/// The file is also the lock that keeps two builds off the same pair.
/// Each *part* of a pair that is solved as a job of its own has a journal of its own, and reads those of the others.
class Journal {
 public:
  /// Locks the journal of the pair, or of a part of it. Nothing if another build holds it.
  [[nodiscard]] static std::optional<Journal> try_lock(const std::filesystem::path& folder, const Variant& variant,
                                                       TableId pair, std::optional<PairPart> part = {},
                                                       const DrawRules& rules = {});

  /// Whether the pair or any part of it has a journal.
  [[nodiscard]] static bool exists(const std::filesystem::path& folder, const Variant& variant, TableId pair,
                                   const DrawRules& rules = {});

  /// The size of those journals. As much of the pair's files is on the disk already.
  [[nodiscard]] static std::uint64_t bytes_of_all(const std::filesystem::path& folder, const Variant& variant,
                                                  TableId pair, const DrawRules& rules);

  /// Takes over the records of earlier runs and of other parts with the same `layout`, and drops all else of its own.
  /// The block counts are those of the pair's table and of its swapped one.
  void resume(std::uint64_t layout, std::array<std::uint64_t, 2> block_counts);

  /// Drops every record. No resume() takes over those that follow.
  void begin_anew(std::array<std::uint64_t, 2> block_counts);

  // Many threads may call these at once.

  [[nodiscard]] bool has_patch(std::uint64_t patch) const;
  /// Writes a block as soon as it is encoded, so that no patch waits in memory.
  [[nodiscard]] StoredBlock store(const EncodedBlock& block);
  void finish_patch(std::uint64_t patch, std::span<const PatchOutput> outputs);
  /// A block of a finished patch. Throws StorageError if the file no longer holds what was stored.
  [[nodiscard]] EncodedBlock read_block(Material material, std::uint64_t block) const;

  [[nodiscard]] std::uint32_t size_of(Material material, std::uint64_t block) const {
    return tables_[side_of(material)].blocks[block].size;
  }
  [[nodiscard]] const Tally& tally(Material material) const { return tables_[side_of(material)].tally; }

  [[nodiscard]] std::uint64_t size() const { return shared_->end; }

  /// Where else a block of a table may be. What it gives is checked.
  using Elsewhere = std::function<std::vector<Bytes>(std::uint64_t block)>;
  /// Where the draft of a table's file lies once its blocks have begun to move. A journal that has such a folder is
  /// resumed although it lacks blocks.
  [[nodiscard]] std::filesystem::path draft_path(Material material) const {
    return drafts() / file_name({material, pair_.metric});
  }
  [[nodiscard]] bool is_moving() const { return std::filesystem::exists(drafts()); }
  /// These two are for a journal with all its patches, before other threads read it.
  void begin_moving();
  void look_also(Material material, Elsewhere elsewhere) {
    tables_[side_of(material)].elsewhere = std::move(elsewhere);
  }
  /// Gives back the room of a block that is safely elsewhere.
  void let_go(Material material, std::uint64_t block);

  /// Notes that this is the work of making finished tables compact, and so no leftover of solving them.
  void mark_as_packing() const { create_folder(parts_ / "packing"); }
  [[nodiscard]] bool is_packing() const { return std::filesystem::exists(parts_ / "packing"); }
  /// Where a table may then wait in the standard form.
  [[nodiscard]] std::filesystem::path interim_path(Material material) const {
    return parts_ / "packing" / file_name({material, pair_.metric});
  }

  /// Removes those of the parts too, and any interim table.
  void remove() const;

 private:
  struct Table {
    Tally tally;
    std::vector<StoredBlock> blocks;
    Elsewhere elsewhere;
  };

  struct Shared {
    std::mutex mutex;
    std::atomic<std::uint64_t> end = 0;  ///< of all that has been given a place in the file
  };

  Journal(File file, std::filesystem::path parts, TableId pair, std::uint64_t fingerprint);

  [[nodiscard]] std::filesystem::path drafts() const { return parts_ / "moving"; }
  [[nodiscard]] int side_of(Material material) const { return material == pair_.material ? 0 : 1; }
  [[nodiscard]] std::optional<Bytes> read_if_sound(const StoredBlock& block) const;
  /// Takes over a file's records, as far as they are sound, and returns where those end.
  std::uint64_t resume_file(std::uint64_t number);
  bool resume_record(ByteSpan index, std::uint64_t file_number, bool has_every_block);
  void adopt(std::uint64_t patch, std::span<const PatchOutput> outputs);
  void forget(std::uint64_t seed, std::array<std::uint64_t, 2> block_counts);
  void go_on_from(std::uint64_t offset);

  std::vector<File> files_;  ///< its own first
  std::filesystem::path parts_;
  TableId pair_;
  std::uint64_t fingerprint_;
  std::uint64_t seed_ = 0;
  std::uint64_t next_head_ = 0;
  std::unique_ptr<Shared> shared_ = std::make_unique<Shared>();
  std::set<std::uint64_t> patches_;
  std::array<Table, 2> tables_;
  std::vector<std::uint16_t> let_go_;  ///< the bytes of each page of its own file
};

}  // namespace crownhead
