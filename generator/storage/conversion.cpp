#include "generator/storage/conversion.hpp"

#include "compression/paged/paged_file.hpp"
#include "crownhead/generator/plan.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "indexing/tables_behind.hpp"

namespace crownhead {
namespace {

/// A folder may have been given only some tables, and must not lose what those tell.
bool can_do_without_wins(const BuildContext& build, TableId id) {
  return std::ranges::all_of(tables_behind(build.variant(), id), [&](TableId table) {
    return std::filesystem::exists(table_path(build.folder(), build.variant(), table));
  });
}

}  // namespace

BlockReader open_blocks(BuildContext& build, TableId table) {
  std::optional<File> file = File::open_to_read(table_path(build.folder(), build.variant(), table));
  if (!file) throw MissingTable(build.folder(), build.variant(), table);
  return {std::move(*file), build.variant(), table, build.index(table.material)};
}

TableFile table_of(const BuildContext& build, TableId table) {
  std::optional<TableFile> file = find_table_file(build.folder(), build.variant(), table);
  if (!file) throw MissingTable(build.folder(), build.variant(), table);
  return *std::move(file);
}

void recode_table(BuildContext& build, TableId table, const ShareListener& listener) {
  const BlockReader old = open_blocks(build, table);
  const bool has_wins = old.table().form() == Form::whole;
  const Form form = has_wins && can_do_without_wins(build, table) ? build.form_of(table) : old.table().form();
  const auto recode = [&](std::uint64_t number) {
    EncodedBlock block = old.read(number);
    if (block.bytes.empty() && form == old.table().form()) return block;
    const CellMask stored = old.stored_cells(number);
    BlockValues values = old.decode(block, number, stored);
    return encode_paged_block(values, stored, form);
  };

  const std::uint64_t at_once = table.metric == Metric::wdl ? 512 : 64;
  const std::uint64_t count = old.table().block_count();
  std::vector<EncodedBlock> batch;
  const auto block_at = [&](std::uint64_t number) {
    if (number % at_once == 0) {
      listener(static_cast<double>(number) / static_cast<double>(count));
      batch.assign(std::min(at_once, count - number), {});
      parallel_for(batch.size(), [&](std::size_t nth) {
        build.check_stop();
        batch[nth] = recode(number + nth);
      });
    }
    return std::move(batch[number % at_once]);
  };
  write_table_file(old.table().path(), build.variant(), table, {form, old.table().tally(), count, block_at});
}

void upgrade_pair(BuildContext& build, TableId pair, const ShareListener& listener) {
  const std::vector<Material> materials = materials_of(pair.material);
  for (double done = 0; const Material material : materials) {
    const std::optional<TableFile> file = find_table_file(build.folder(), build.variant(), {material, pair.metric});
    if (file && file->header().version < standard_format && !file->header().is_compact() && !file->is_outdated()) {
      recode_table(build, {material, pair.metric},
                   [&](double share) { listener((done + share) / static_cast<double>(materials.size())); });
    }
    ++done;
  }
}

}  // namespace crownhead
