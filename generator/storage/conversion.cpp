#include "generator/storage/conversion.hpp"

#include <atomic>

#include "compression/packed/run_codec.hpp"
#include "compression/paged/paged_file.hpp"
#include "crownhead/generator/plan.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "indexing/stored_cells.hpp"
#include "indexing/tables_behind.hpp"

namespace crownhead {
namespace {

class Converter {
 public:
  Converter(BuildContext& build, TableId id) : build_(build), id_(id), reader_(open_blocks(build, id)) {}

  [[nodiscard]] const TableFile& table() const { return reader_.table(); }

  /// What its blocks take as run lengths, which foretells the compact size better than the standard size does.
  [[nodiscard]] std::uint64_t bytes_as_runs() const {
    std::atomic<std::uint64_t> bytes = 0;
    parallel_for(table().block_count(), [&](std::size_t number) {
      build_.check_stop();
      const EncodedBlock block = reader_.read(number);
      if (block.bytes.empty()) return;
      const CellMask stored = stored_cells_of(number);
      bytes += encode_runs(pack_outcomes(reader_.decode(block, number, stored), stored)).bytes.size();
    });
    return bytes;
  }

  /// Keeps only what costs nothing: the uniform blocks.
  void imply() const {
    rewrite(Form::implied, {}, [&](std::uint64_t, const EncodedBlock& block) {
      return block.bytes.empty() ? block : EncodedBlock{left_out, {}};
    });
  }

  void tighten(const ShareListener& listener) const {
    rewrite(Form::compact, listener, [&](std::uint64_t number, const EncodedBlock& block) {
      if (block.bytes.empty()) return block;
      if (mirrors_a_stored_block(number)) return EncodedBlock{left_out, {}};
      const CellMask stored = stored_cells_of(number);
      return encode_compact_block(reader_.decode(block, number, stored), reader_.place(number, stored));
    });
  }

  void upgrade(const ShareListener& listener) const {
    const Form form = id_.metric != Metric::wdl && can_do_without_wins() ? build_.form_of(id_) : table().form();
    rewrite(form, listener, [&](std::uint64_t number, const EncodedBlock& block) {
      if (is_compact(form) || (block.bytes.empty() && form == Form::standard)) return block;
      const CellMask stored = stored_cells_of(number);
      BlockValues values = reader_.decode(block, number, stored);
      return encode_paged_block(values, stored, form);
    });
  }

 private:
  using Recoder = std::function<EncodedBlock(std::uint64_t number, const EncodedBlock& block)>;

  void rewrite(Form form, const ShareListener& listener, const Recoder& recode) const {
    const std::uint64_t at_once = id_.metric == Metric::wdl ? 512 : 64;
    const std::uint64_t count = table().block_count();
    std::vector<EncodedBlock> batch;
    write_table_file(table().path(), build_.variant(), id_, form, table().tally(), count, [&](std::uint64_t number) {
      if (number % at_once == 0) {
        if (listener) listener(static_cast<double>(number) / static_cast<double>(count));
        batch.assign(std::min(at_once, count - number), {});
        parallel_for(batch.size(), [&](std::size_t nth) {
          build_.check_stop();
          batch[nth] = recode(number + nth, reader_.read(number + nth));
        });
      }
      return std::move(batch[number % at_once]);
    });
  }

  [[nodiscard]] CellMask stored_cells_of(std::uint64_t block) const {
    return stored_cells(build_.variant(), reader_.index(), reader_.grid().rows_of(block),
                        reader_.grid().columns_of(block));
  }

  /// A folder may have been given only some tables, and must not lose what those tell.
  [[nodiscard]] bool can_do_without_wins() const {
    return std::ranges::all_of(tables_behind(build_.variant(), id_), [&](TableId table) {
      return std::filesystem::exists(table_path(build_.folder(), build_.variant(), table));
    });
  }

  /// Between equal forces, a step from a cell whose row is in an earlier tile than its column leads to one whose row
  /// is in a later tile. So half of the table can stand in for the other side to move.
  [[nodiscard]] bool mirrors_a_stored_block(std::uint64_t block) const {
    if (id_.material != id_.material.swapped()) return false;
    const BlockGrid& grid = reader_.grid();
    const auto tile = std::ranges::partition_point(
        reader_.index().rows().tiles(), [&](const Axis::Tile& t) { return t.places.end <= grid.rows_of(block).begin; });
    return grid.columns_of(block).begin >= tile->places.end;
  }

  BuildContext& build_;
  TableId id_;
  BlockReader reader_;
};

bool is_smaller(const Converter& one, const Converter& other) {
  const std::uint64_t own = one.table().size();
  const std::uint64_t theirs = other.table().size();
  const bool near = 2 * std::max(own, theirs) < 3 * std::min(own, theirs);
  return near ? one.bytes_as_runs() <= other.bytes_as_runs() : own < theirs;
}

}  // namespace

BlockReader open_blocks(BuildContext& build, TableId table) {
  std::optional<File> file = File::open_to_read(table_path(build.folder(), build.variant(), table));
  if (!file) throw MissingTable(build.folder(), build.variant(), table);
  return {std::move(*file), build.variant(), table, build.index(table.material)};
}

void compact_pair(BuildContext& build, Material pair, const ShareListener& listener) {
  const Converter first(build, {pair});
  if (pair == pair.swapped()) {
    if (first.table().form() == Form::standard) first.tighten(listener);
    return;
  }
  const Converter second(build, {pair.swapped()});
  // The smaller table is kept, unless a run that was stopped has chosen already.
  const Form one = first.table().form();
  const Form other = second.table().form();
  const bool keep_first = one == Form::standard && other == Form::standard
                              ? is_smaller(first, second)
                              : one == Form::compact || other == Form::implied;
  const Converter& kept = keep_first ? first : second;
  const Converter& implied = keep_first ? second : first;
  if (kept.table().form() == Form::standard) kept.tighten(listener);
  if (implied.table().form() == Form::standard) implied.imply();
}

void upgrade_pair(BuildContext& build, TableId pair, const ShareListener& listener) {
  const std::vector<Material> materials = materials_of(pair.material);
  for (double done = 0; const Material material : materials) {
    if (std::filesystem::exists(table_path(build.folder(), build.variant(), {material, pair.metric}))) {
      const Converter converter(build, {material, pair.metric});
      if (converter.table().header().version < format_version && !converter.table().is_outdated()) {
        converter.upgrade([&](double share) { listener((done + share) / static_cast<double>(materials.size())); });
      }
    }
    ++done;
  }
}

}  // namespace crownhead
