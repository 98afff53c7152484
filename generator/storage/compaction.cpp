#include "generator/storage/compaction.hpp"

#include <fmt/format.h>

#include "compression/codecs/modelled_codec.hpp"
#include "compression/table_file.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "indexing/block_grid.hpp"

namespace crownhead {
namespace {

/// The model takes as long over a nearly uniform block as over a busy one, and gains next to nothing there.
constexpr std::size_t min_bytes_to_model = 512;
constexpr std::uint64_t blocks_per_batch = 2048;

class Compactor {
 public:
  Compactor(BuildContext& build, Material material)
      : build_(build),
        id_{material, Metric::wdl},
        file_(open_file()),
        table_(file_, build.variant(), id_),
        index_(build.variant(), build.axis(material.mover), build.axis(material.waiter)),
        grid_(index_) {
    if (table_.block_count() != grid_.block_count()) table_.refuse("has the wrong number of blocks");
  }

  [[nodiscard]] const TableFile& table() const { return table_; }

  /// Keeps only what costs nothing: the uniform blocks.
  void imply() const {
    rewrite(Form::implied,
            [&](std::uint64_t block) { return EncodedBlock{table_.uniform_value(block).value_or(left_out), {}}; });
  }

  void tighten(const std::function<void(double)>& listener) const {
    std::vector<EncodedBlock> batch;
    rewrite(Form::compact, [&](std::uint64_t block) {
      if (block % blocks_per_batch == 0) {
        listener(static_cast<double>(block) / static_cast<double>(grid_.block_count()));
        batch.resize(std::min(blocks_per_batch, grid_.block_count() - block));
        parallel_for(batch.size(), [&](std::size_t i) { batch[i] = tightened(block + i); });
      }
      return std::move(batch[block % blocks_per_batch]);
    });
  }

 private:
  [[nodiscard]] File open_file() const {
    std::optional<File> file = File::open_to_read(table_path(build_.folder(), build_.variant(), id_));
    if (!file) throw MissingTable(build_.folder(), build_.variant(), id_);
    return std::move(*file);
  }

  void rewrite(Form form, const std::function<EncodedBlock(std::uint64_t)>& block_at) const {
    write_table_file(file_.path(), build_.variant(), id_, form, table_.tally(), table_.block_count(), block_at);
  }

  /// Between equal forces, a step from a cell whose row is in an earlier tile than its column leads to one whose row
  /// is in a later tile. So half of the table can stand in for the other side to move.
  [[nodiscard]] bool mirrors_a_stored_block(std::uint64_t block) const {
    if (id_.material != id_.material.swapped()) return false;
    const auto tile = std::ranges::partition_point(
        index_.rows().tiles(), [&](const Axis::Tile& t) { return t.places.end <= grid_.rows_of(block).begin; });
    return grid_.columns_of(block).begin >= tile->places.end;
  }

  [[nodiscard]] EncodedBlock tightened(std::uint64_t block) const {
    build_.check_stop();
    EncodedBlock runs = table_.read_block(file_, block);
    if (!runs.bytes.empty() && mirrors_a_stored_block(block)) return {left_out, {}};
    if (runs.bytes.size() < min_bytes_to_model) return runs;
    const CellMask stored = stored_cells(build_.variant(), index_, grid_.rows_of(block), grid_.columns_of(block));
    try {
      EncodedBlock modelled =
          encode_modelled(decode_outcomes(runs, count_cells(stored)),
                          {build_.variant(), index_, grid_.rows_of(block), grid_.columns_of(block), stored});
      return modelled.bytes.size() < runs.bytes.size() ? std::move(modelled) : std::move(runs);
    } catch (const MalformedBytes&) {
      table_.refuse(fmt::format("has a malformed block {}", block));
    }
  }

  BuildContext& build_;
  TableId id_;
  File file_;
  TableFile table_;
  TableIndex index_;
  BlockGrid grid_;
};

}  // namespace

void compact_pair(BuildContext& build, Material pair, const std::function<void(double)>& listener) {
  const Compactor first(build, pair);
  if (pair == pair.swapped()) {
    if (first.table().form() == Form::standard) first.tighten(listener);
    return;
  }
  const Compactor second(build, pair.swapped());
  // The smaller table is kept, unless a run that was stopped has chosen already.
  const Form one = first.table().form();
  const Form other = second.table().form();
  const bool keep_first = one == Form::standard && other == Form::standard
                              ? first.table().size() <= second.table().size()
                              : one == Form::compact || other == Form::implied;
  const Compactor& kept = keep_first ? first : second;
  const Compactor& implied = keep_first ? second : first;
  if (kept.table().form() == Form::standard) kept.tighten(listener);
  if (implied.table().form() == Form::standard) implied.imply();
}

}  // namespace crownhead
