#include "compression/block_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compression/learned/learned_codec.hpp"
#include "compression/paged/paged_file.hpp"

namespace crownhead {

BlockValues decode_block(const EncodedBlock& block, Metric metric, BlockShape shape, StoredCells stored) {
  if (!block.bytes.empty()) return decode_paged_block(block, metric, shape, stored);
  BlockValues values(shape, metric);
  if (block.uniform == left_out || block.uniform == Code{}) return values;
  std::ranges::transform(stored, values.outcomes.begin(),
                         [&](std::uint64_t cells) { return OutcomeBits::all(block.uniform, cells); });
  if (values.steps) std::fill_n(values.steps.get(), shape.cells(), block.uniform.steps());
  return values;
}

std::optional<Model> read_model(const File& file, const TableFile& table, const Variant& variant) {
  const TableHeader& header = table.header();
  if (header.version != compact_format) return std::nullopt;
  try {
    const Bytes bytes = PagedFile(file, table).read_model();
    if (bytes.empty()) return std::nullopt;
    return Model(variant, header.id().material, subject_of(header.metric, header.form), bytes);
  } catch (const MalformedBytes&) {
    table.refuse("has a malformed model");
  }
}

BlockReader::BlockReader(File file, const Variant& variant, TableId id, TableIndex index)
    : file_(std::move(file)), variant_(variant), table_(file_, variant, id), index_(std::move(index)), grid_(index_) {
  table_.require_grid(grid_);
  if (!table_.header().is_paged()) packed_.emplace(file_, table_);
  model_ = read_model(file_, table_, variant);
}

EncodedBlock BlockReader::read(std::uint64_t block) const {
  if (packed_) return read_packed_block(file_, table_, block, packed_->entries()[block], packed_->entries()[block + 1]);
  try {
    return PagedFile(file_, table_).read_block(block);
  } catch (const MalformedBytes&) {
    refuse_block(block);
  }
}

BlockValues BlockReader::decode(const EncodedBlock& encoded, std::uint64_t block, StoredCells stored) const {
  const Metric metric = table_.header().metric;
  try {
    if (packed_ && !encoded.bytes.empty()) return decode_packed_block(encoded, metric, place(block, stored));
    if (is_learned(encoded)) {
      if (!model_) throw MalformedBytes();
      return decode_learned_block(*model_, encoded, place(block, stored));
    }
    return decode_block(encoded, metric, grid_.shape(), stored);
  } catch (const MalformedBytes&) {
    refuse_block(block);
  }
}

void BlockReader::refuse_block(std::uint64_t block) const {
  table_.refuse(fmt::format("has a malformed block {}", block));
}

}  // namespace crownhead
