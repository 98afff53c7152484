#pragma once

#include "generator/ruled/grid_words.hpp"
#include "generator/ruled/ruled_block.hpp"
#include "generator/ruled/ruled_captures.hpp"
#include "generator/solver/table_reader.hpp"

namespace crownhead {

/// Throws MissingTable.
[[nodiscard]] File open_ruled_file(const BuildContext& build, const DrawRules& rules, TableId table);

/// Makes the blocks of a sheet under draw rules: from the plain table, the planes that differ from it, and the
/// captures.
class RuledReader final : public SheetSource {
 public:
  /// Without a journal, the planes come from the table's files.
  RuledReader(RuledTables& tables, const SheetName& name, std::shared_ptr<const Journal> journal);

  [[nodiscard]] std::pair<IndexRange, IndexRange> part_with(TableCell cell) const override;
  void make(IndexRange movers, IndexRange waiters, PagedSheet& sheet, const SheetKeeper& keeper) const override;

 private:
  struct OpenFile {
    File file;
    RuledFile directory;
  };

  /// A block while it is put together. Its layers are results, which the keeper turns.
  struct Block {
    StripPart part;
    std::uint64_t number;
    RuledBlock in_journal;
    StoredCells open;
    std::vector<Grid> layers;
  };

  [[nodiscard]] bool is_plain(TableCell cell) const { return plain_sheet_ && notes_->at(cell).is_plain; }
  /// Empty if it is all 0.
  [[nodiscard]] Bytes plane(const Block& block, Metric metric, int number) const;
  [[nodiscard]] GridWords add_layer(Block& block) const;
  void add_fresh(Block& block, const CaptureScores& plain, const CaptureScores& captures) const;
  void add_run(Block& block, int run) const;
  void add_counts(Block& block, const RuledCaptures::Scores& captures) const;
  void settle_varying(Block& block, const RuledCaptures::Scores& captures, Bytes& counts) const;
  [[nodiscard]] bool is_capped(TableCell cell) const;

  BuildContext& build_;
  Material material_;
  TableEntries entries_;
  RunPlanes planes_;
  int layers_;
  TableIndex index_;
  BlockGrid grid_;
  int strip_;
  std::shared_ptr<const Journal> journal_;
  std::map<Metric, OpenFile> files_;
  TableReader plain_;
  RuledCaptures captures_;
  std::shared_ptr<BlockNotes> notes_;
  std::shared_ptr<PagedSheet> plain_sheet_;  ///< null if no block can be taken from it
};

}  // namespace crownhead
