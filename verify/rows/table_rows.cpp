#include "verify/rows/table_rows.hpp"

#include "crownhead/probe/tablebase.hpp"
#include "indexing/tables_behind.hpp"
#include "verify/rows/row_play.hpp"

namespace crownhead::checking {

RowOutcomes StoredBlock::row(std::size_t row) const {
  RowOutcomes cells;
  for (std::size_t nth = 0, across = words_across(); nth < across; ++nth) {
    cells.wins.words[nth] = outcomes[row * across + nth].wins;
    cells.losses.words[nth] = outcomes[row * across + nth].losses;
  }
  return cells;
}

void TableRows::start_afresh(std::uint64_t bytes) {
  tables_.clear();
  axes_.clear();
  most_bytes_ = bytes;
}

const BlockReader& TableRows::table(Material material) {
  const std::scoped_lock lock(opening_);
  if (const auto open = tables_.find(material); open != tables_.end()) return open->second;
  std::optional<File> file = File::open_to_read(table_path(folder_, variant_, {material}));
  if (!file) throw MissingTable(folder_, variant_, {material});
  const auto axis = [&](Force force) {
    return axes_[force] ? axes_[force] : axes_[force] = std::make_shared<const Axis>(variant_, force);
  };
  const TableIndex index(variant_, axis(material.mover), axis(material.waiter));
  return tables_.try_emplace(material, *std::move(file), variant_, TableId{material}, index).first->second;
}

StoredBlock TableRows::stored(const BlockReader& table, ArmyIndex row, const BlackStrip& columns, int depth) {
  const std::uint64_t block = table.grid().block_of({row, columns.places().begin});
  const EncodedBlock encoded = table.read(block);
  StoredBlock values = decode(table, encoded, block, columns);
  if (table.leaves_out(encoded)) add_left_out(table, columns, depth, values);
  return values;
}

StoredBlock TableRows::decode(const BlockReader& table, const EncodedBlock& encoded, std::uint64_t block,
                              const BlackStrip& columns) {
  const IndexRange rows = table.grid().rows_of(block);
  const std::size_t width = columns.places().size();
  StoredBlock values{.stored = {rows.size(), width, width}};
  values.whites.reserve(rows.size());
  table.index().rows().for_each(rows, [&](ArmyIndex row, const Army& white) {
    const Cells positions = columns.positions(white);
    values.whites.emplace_back(row - rows.begin, white);
    values.positions += positions.count(width);
    values.stored.set(row - rows.begin, 0, columns.unforced(white, positions));
  });
  values.outcomes = table.decode(encoded, block, values.stored.words()).outcomes;
  return values;
}

void TableRows::add_left_out(const BlockReader& table, const BlackStrip& columns, int depth, StoredBlock& values) {
  // Each further block is a capture or a crowning away, unless both tables of a pair are left out.
  if (depth > 8 * max_pieces) table.table().refuse("is left to its swapped table, and that one to it");
  const bool has_losses = table.table().form() == Form::losses;
  RowPlay play(*this, columns, depth + 1, has_losses ? Wanted::losses : Wanted::all);
  for (const auto& [row, white] : values.whites) {
    const Cells open = values.stored.get(row) - values.row(row).losses;
    if (!open.any()) continue;
    const RowOutcomes due =
        play.unforced(white, army_steps(variant_, table.index().rows(), white, Colour::white), open).outcomes;
    for (std::size_t nth = 0, across = values.words_across(); nth < across; ++nth) {
      values.outcomes[row * across + nth].wins |= due.wins.words[nth];
      if (!has_losses) values.outcomes[row * across + nth].losses = due.losses.words[nth];
    }
  }
}

std::shared_ptr<TableRows::Kept> TableRows::place_for(const BlockReader& table, std::uint64_t key) {
  constexpr std::uint64_t bookkeeping = 320;
  const std::scoped_lock lock(keeping_);
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    kept_.splice(kept_.begin(), kept_, found->second);
    return kept_.front();
  }
  for (; bytes_kept_ > most_bytes_; kept_.pop_back()) {
    bytes_kept_ -= kept_.back()->bytes;
    by_key_.erase(kept_.back()->key);
  }
  const auto& kept = kept_.emplace_front(std::make_shared<Kept>());
  kept->key = key;
  bytes_kept_ += kept->bytes = table.grid().cells_per_block() / 4 + bookkeeping;
  by_key_[key] = kept_.begin();
  return kept;
}

std::shared_ptr<const Replies> TableRows::replies(const BlockReader& table, std::uint64_t block, int depth,
                                                  Wanted wanted) {
  const std::shared_ptr<Kept> kept = place_for(table, key_of(table, block, wanted));
  std::unique_lock lock(kept->making);
  if (kept->replies) return kept->replies;
  const EncodedBlock encoded = table.read(block);
  const bool takes_a_ply = table.leaves_out(encoded) && (wanted == Wanted::all || table.table().form() != Form::losses);
  // Other blocks wait only for smaller tables. These could, in a faulty folder, wait for each other.
  if (takes_a_ply) lock.unlock();

  const BlockShape shape = table.grid().shape();
  const BlackStrip columns(variant_, table.index().columns(), table.grid().columns_of(block).begin);
  StoredBlock values = decode(table, encoded, block, columns);
  if (takes_a_ply) add_left_out(table, columns, depth, values);
  CellMatrix wins(shape.rows(), shape.columns(), shape.columns());
  CellMatrix losses = wins;
  RowPlay play(*this, columns, depth + 1);
  for (const auto& [row, white] : values.whites) {
    const RowOutcomes stored = values.row(row);
    const RowOutcomes forced = play.forced(white, columns.positions(white) - values.stored.get(row));
    wins.set(row, 0, stored.wins | forced.wins);
    losses.set(row, 0, stored.losses | forced.losses);
  }
  auto made = std::make_shared<const Replies>(Replies{wins.transposed(shape.rows()), losses.transposed(shape.rows())});
  if (!lock.owns_lock()) lock.lock();
  return kept->replies = std::move(made);
}

std::uint64_t useful_reply_bytes(const Variant& variant, Material material) {
  constexpr std::uint64_t columns_in_use = std::uint64_t{1} << 14;
  const auto places = [&](Force force) {
    return static_cast<double>(Axis::unpadded_size(variant, force) + Axis::wide_strip);
  };
  double cells = places(material.mover) * std::min<double>(places(material.waiter), columns_in_use);
  for (const TableId behind : tables_behind(variant, {material})) {
    if (behind.material.piece_count() == material.piece_count()) continue;
    cells += places(behind.material.mover) * places(behind.material.waiter);
  }
  return static_cast<std::uint64_t>(std::min(cells / 3, 0x1p60));
}

}  // namespace crownhead::checking
