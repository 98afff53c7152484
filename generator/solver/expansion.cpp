#include "generator/solver/expansion.hpp"

#include "crownhead/generator/plan.hpp"
#include "generator/solver/footprints.hpp"
#include "generator/solver/table_reader.hpp"

namespace crownhead {
namespace {

/// The journal only puts the blocks into the file's order. An expansion that is stopped begins the table again.
void expand_table(BuildContext& build, SolvedTables& solved, Material material, Journal& journal,
                  const ShareListener& listener) {
  const BlockReader old = open_blocks(build, {material});
  if (!is_compact(old.table().form())) return;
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
                                 journal.store(solved.kernels().encode(results.base, results, block, Form::standard))};
      });
    }
  }
  journal.finish_patch(0, {&output, 1});
  write_table_file(old.table().path(), build.variant(), {material}, Form::standard, old.table().tally(),
                   grid.block_count(), [&](std::uint64_t block) { return journal.read_block(material, block); });
}

}  // namespace

void expand_pair(BuildContext& build, Material pair, Journal& journal, const ShareListener& listener) {
  SolvedTables& solved = build.solved();
  std::vector<Material> materials = materials_of(pair);
  // The implied table comes second, so that it reads its swapped one in the quicker form.
  if (open_blocks(build, {pair}).table().form() == Form::implied) std::ranges::reverse(materials);
  for (double done = 0; const Material material : materials) {
    expand_table(build, solved, material, journal,
                 [&](double share) { listener((done + share) / static_cast<double>(materials.size())); });
    ++done;
  }
  listener(1);
}

}  // namespace crownhead
