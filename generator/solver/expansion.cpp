#include "generator/solver/expansion.hpp"

#include "crownhead/generator/plan.hpp"
#include "generator/solver/footprints.hpp"
#include "generator/solver/table_reader.hpp"

namespace crownhead {

void expand_table(BuildContext& build, Material material, const std::filesystem::path& path, Journal& journal,
                  const ShareListener& listener) {
  SolvedTables& solved = build.solved();
  const BlockReader old = open_blocks(build, {material});
  const BlockGrid& grid = old.grid();
  const Workspace::Reservation reservation(build.workspace(), 2 * grid.block_count() * bookkeeping_per_block);
  journal.begin_anew({grid.block_count(), grid.block_count()});

  const TableReader reader(build, solved, material, nullptr);
  PatchOutput output{material};
  output.blocks.resize(grid.block_count());
  const std::vector<Panel> columns = solved.panels(old.index().columns(), material.mover);
  for (const Panel& movers : solved.panels(old.index().rows(), material.waiter)) {
    listener(static_cast<double>(movers.places.begin) / static_cast<double>(old.index().rows().size()));
    for (const Panel& waiters : columns) {
      reader.read(movers.places, waiters.places, [&](const CaptureScores& results, StripPart block) {
        const std::uint64_t number = grid.block_of({block.rows.begin, block.column});
        output.blocks[number] = {number,
                                 journal.store(solved.kernels().encode(results.base, results, block, Form::whole))};
      });
    }
  }
  journal.finish_patch(0, {&output, 1});
  write_table_file(path, build.variant(), {material},
                   {Form::whole, old.table().tally(), grid.block_count(),
                    [&](std::uint64_t block) { return journal.read_block(material, block); }});
}

void expand_pair(BuildContext& build, TableId pair, Journal& journal, const ShareListener& listener) {
  std::vector<Material> materials = materials_of(pair.material);
  // The implied table comes second, so that it reads its swapped one in the quicker form.
  if (table_of(build, pair).form() == Form::implied) std::ranges::reverse(materials);
  for (double done = 0; const Material material : materials) {
    const ShareListener own = [&](double share) { listener((done + share) / static_cast<double>(materials.size())); };
    const TableId table{material, pair.metric};
    if (!is_finished(build.folder(), build.variant(), table)) {
      pair.metric == Metric::wdl
          ? expand_table(build, material, table_path(build.folder(), build.variant(), table), journal, own)
          : recode_table(build, table, own);
    }
    ++done;
  }
  listener(1);
}

}  // namespace crownhead
