#pragma once

#include <list>
#include <map>
#include <mutex>
#include <unordered_map>

#include "compression/block_reader.hpp"
#include "verify/rows/black_strip.hpp"

namespace crownhead::checking {

/// A block of a wdl table as its file has it, with White to move.
struct StoredBlock {
  std::vector<std::pair<std::size_t, Army>> whites;  ///< each with its row in the block
  std::uint64_t positions = 0;
  CellMatrix stored;                  ///< the positions in which no capture is forced
  std::vector<OutcomeBits> outcomes;  ///< of those, word for word

  [[nodiscard]] std::size_t words_across() const { return stored.row(1) - stored.row(0); }
  [[nodiscard]] RowOutcomes row(std::size_t row) const;
};

/// The outcomes of a block with its forced captures played, and turned: a row is an army that has just moved.
struct Replies {
  CellMatrix wins;
  CellMatrix losses;
};

/// Losses are enough to tell where a step wins, and a compact table has them without a ply of its own.
enum class Wanted : std::uint8_t { all, losses };

/// The wdl tables of a folder, read a block at a time. It keeps the replies that were used last. For many threads.
/// Members throw MissingTable and CorruptTable.
class TableRows {
 public:
  /// The variant must outlive this.
  TableRows(std::filesystem::path folder, const Variant& variant) : folder_(std::move(folder)), variant_(variant) {}

  /// Closes the files, and keeps so many bytes of replies from now on. Nothing else may run meanwhile.
  void start_afresh(std::uint64_t bytes);

  [[nodiscard]] const BlockReader& table(Material material);

  /// The block from this row on. What a compact file leaves out is worked out from the moves.
  /// `depth` counts the blocks that wait for this one.
  [[nodiscard]] StoredBlock stored(const BlockReader& table, ArmyIndex row, const BlackStrip& columns, int depth = 0);
  [[nodiscard]] std::shared_ptr<const Replies> replies(const BlockReader& table, std::uint64_t block, int depth = 0,
                                                       Wanted wanted = Wanted::all);

  /// Tells a block's replies from all others. Never 0.
  [[nodiscard]] static std::uint64_t key_of(const BlockReader& table, std::uint64_t block, Wanted wanted) {
    const auto [mover, waiter] = table.index().material();
    const bool lacks_wins = wanted == Wanted::losses && table.table().form() == Form::losses;
    return block << 17 | (lacks_wins ? 1 << 16 : 0) | mover.kings << 12 | mover.men << 8 | waiter.kings << 4 |
           waiter.men;
  }

 private:
  struct Kept {
    std::uint64_t key;
    std::uint64_t bytes;
    std::mutex making;
    std::shared_ptr<const Replies> replies;
  };

  [[nodiscard]] std::shared_ptr<Kept> place_for(const BlockReader& table, std::uint64_t key);
  /// What the file itself has.
  [[nodiscard]] static StoredBlock decode(const BlockReader& table, const EncodedBlock& encoded, std::uint64_t block,
                                          const BlackStrip& columns);
  void add_left_out(const BlockReader& table, const BlackStrip& columns, int depth, StoredBlock& values);

  std::filesystem::path folder_;
  const Variant& variant_;
  std::mutex opening_;
  std::map<Force, std::shared_ptr<const Axis>> axes_;
  std::map<Material, BlockReader> tables_;
  std::mutex keeping_;
  std::list<std::shared_ptr<Kept>> kept_;  ///< the latest first
  std::unordered_map<std::uint64_t, decltype(kept_)::iterator> by_key_;
  std::uint64_t bytes_kept_ = 0;
  std::uint64_t most_bytes_ = 0;
};

/// The bytes of replies beyond which a pass over this material gains little.
[[nodiscard]] std::uint64_t useful_reply_bytes(const Variant& variant, Material material);

}  // namespace crownhead::checking
