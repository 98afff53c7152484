#include "probe/ruled_files.hpp"

#include "compression/block.hpp"

namespace crownhead {
namespace {

constexpr std::size_t max_open_ruled_files = 64;

int plane_of_runs(const RunPlanes& planes, const GameState& state) {
  const auto of = [&](const RunStates& states, Colour colour) {
    return states.state_of(state.position.army(colour).kings, colour, state.run(colour));
  };
  return planes.plane(of(planes.mover, state.position.to_move), of(planes.waiter, opponent(state.position.to_move)));
}

}  // namespace

std::shared_ptr<const RuledTablebase::Files::Table> RuledTablebase::Files::find(TableId id) {
  const std::scoped_lock lock(mutex_);
  if (const auto open = tables_.find(id); open != tables_.end()) return open->second;
  std::optional<File> file = File::open_to_read(ruled_path(folder_, variant_, rules_, id));
  if (!file) return nullptr;
  require_indexable(variant_, id.material);
  const auto axis = [&](Force force) {
    std::shared_ptr<const Axis>& made = axes_[force];
    if (!made) made = std::make_shared<Axis>(variant_, force);
    return made;
  };
  auto table = std::make_shared<const Table>(Table{id,
                                                   {std::move(*file), variant_, rules_, id},
                                                   {variant_, axis(id.material.mover), axis(id.material.waiter)},
                                                   {rules_, id.material},
                                                   limits_of(rules_, id.material).is_ending()});
  if (tables_.size() == max_open_ruled_files) tables_.clear();
  return tables_[id] = std::move(table);
}

std::shared_ptr<const RuledTablebase::Files::Table> RuledTablebase::Files::get(TableId id) {
  std::shared_ptr<const Table> table = find(id);
  if (!table) throw MissingRuledTable(folder_, variant_, rules_, id);
  return table;
}

std::shared_ptr<const Bytes> RuledTablebase::Files::plane(const Table& table, PlaneId id) {
  if (!table.file.has(id)) return nullptr;
  const PlaneKey key(table.id, id.key());
  std::unique_lock lock(mutex_);
  if (const auto held = plane_by_key_.find(key); held != plane_by_key_.end()) {
    planes_.splice(planes_.end(), planes_, held->second);
    return held->second->second;
  }
  lock.unlock();
  const std::size_t cells = BlockGrid(table.index).cells_per_block();
  auto bytes = std::make_shared<const Bytes>(table.file.read(id, table.id.metric == Metric::wdl ? cells / 4 : cells));
  lock.lock();
  if (plane_by_key_.contains(key)) return bytes;
  plane_by_key_[key] = planes_.emplace(planes_.end(), key, bytes);
  for (bytes_held_ += bytes->size(); bytes_held_ > cache_bytes_; planes_.pop_front()) {
    bytes_held_ -= planes_.front().second->size();
    plane_by_key_.erase(planes_.front().first);
  }
  return bytes;
}

Outcome RuledTablebase::Files::outcome(const Table& table, const GameState& state, Outcome without_rules) {
  const BlockGrid grid(table.index);
  const TableCell cell = table.index.rank(state.position);
  const std::size_t offset = grid.offset_of(cell);
  unsigned code = Code::of(without_rules).number;
  for (int number = plane_of_runs(table.planes, state);; number = table.planes.parent(number)) {
    if (const std::shared_ptr<const Bytes> bytes = plane(table, {grid.block_of(cell), number})) {
      code ^= ByteReader(ByteSpan(*bytes).subspan(offset / 64 * sizeof(OutcomeBits)))
                  .read<OutcomeBits>()
                  .at(offset % 64)
                  .number;
      const bool stands_alone = bytes->size() % 2 == 1;
      if (stands_alone) code ^= Code::of(without_rules).number;
    }
    if (number == 0) break;
  }
  if (code > 2) table.file.refuse("disagrees with its plain table");
  return Code{static_cast<std::uint16_t>(code)}.outcome();
}

std::vector<Need> RuledTablebase::Files::needs(const Table& table, const GameState& state) {
  const BlockGrid grid(table.index);
  const TableCell cell = table.index.rank(state.position);
  const auto byte_in = [&](int number) -> int {
    const std::shared_ptr<const Bytes> bytes = plane(table, {grid.block_of(cell), number});
    return bytes ? (*bytes)[grid.offset_of(cell)] : 0;
  };
  if (!table.is_ending) {
    int sum = byte_in(0);
    for (int number = plane_of_runs(table.planes, state); number != 0; number = table.planes.parent(number)) {
      sum += byte_in(number);
    }
    return {{0, sum % 256}};
  }
  std::vector<Need> needs{{byte_in(0), byte_in(1)}};
  for (int number = 2; needs.back().quiet > 1 && number < 2 * max_count; number += 2) {
    const int ending = byte_in(number);
    if (ending == 0) break;
    needs.push_back({ending, byte_in(number + 1)});
  }
  return needs;
}

}  // namespace crownhead
