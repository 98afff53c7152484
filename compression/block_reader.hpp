#pragma once

#include <optional>

#include "compression/learned/model.hpp"
#include "compression/packed/packed_file.hpp"
#include "indexing/stored_cells.hpp"

namespace crownhead {

/// The values of a block of a paged file, or of a journal, which may be uniform. Throws MalformedBytes.
[[nodiscard]] BlockValues decode_block(const EncodedBlock& block, Metric metric, BlockShape shape, StoredCells stored);

/// Nothing if the file has none. Throws CorruptTable.
[[nodiscard]] std::optional<Model> read_model(const File& file, const TableFile& table, const Variant& variant);

/// Reads whole blocks from a table file of any format and form. It keeps the file open, so a file that takes its place
/// meanwhile makes no difference. Many threads may read at once. Members throw CorruptTable.
class BlockReader {
 public:
  /// The variant must outlive the reader.
  BlockReader(File file, const Variant& variant, TableId id, TableIndex index);

  [[nodiscard]] const TableFile& table() const { return table_; }
  [[nodiscard]] bool is_still_there() const { return file_.still_at_path(); }
  [[nodiscard]] const TableIndex& index() const { return index_; }
  [[nodiscard]] const BlockGrid& grid() const { return grid_; }

  [[nodiscard]] EncodedBlock read(std::uint64_t block) const;
  [[nodiscard]] CellMask stored_cells(std::uint64_t block) const {
    return crownhead::stored_cells(variant_, index_, grid_.rows_of(block), grid_.columns_of(block));
  }
  [[nodiscard]] BlockPlace place(std::uint64_t block, StoredCells stored) const {
    return {variant_, index_, grid_.rows_of(block), grid_.columns_of(block), stored};
  }
  /// Whether some outcomes of what read() gave follow only from a ply of moves: all of them, or else the wins.
  [[nodiscard]] bool leaves_out(const EncodedBlock& encoded) const {
    if (!encoded.bytes.empty() || encoded.uniform == Code{}) return table_.form() == Form::losses;
    return encoded.uniform == left_out;
  }
  /// What read() gave for a block. What the file leaves out comes back as draws.
  [[nodiscard]] BlockValues decode(const EncodedBlock& encoded, std::uint64_t block, StoredCells stored) const;

 private:
  [[noreturn]] void refuse_block(std::uint64_t block) const;

  File file_;
  const Variant& variant_;
  TableFile table_;
  TableIndex index_;
  BlockGrid grid_;
  std::optional<PackedDirectory> packed_;
  std::optional<Model> model_;
};

}  // namespace crownhead
