#include "analysis/scan.hpp"

#include "indexing/needs.hpp"

namespace crownhead {
namespace {

TableIndex index_for_scan(const Tablebase& tablebase, Material material, const Filter& filter, bool needs_lengths) {
  require_applicable(tablebase.variant(), material, filter);
  const Metric metric = needs_lengths || filter.bounds_length() ? filter.metric : Metric::wdl;
  for (const TableId table : tables_behind(tablebase.variant(), {material, metric})) {
    if (!tablebase.has(table)) throw MissingTable(tablebase.folder(), tablebase.variant(), table);
  }
  return {tablebase.variant(), material};
}

/// Calls `visit(army)` for each army that may pass, as it stands on the board in that colour.
template <class Visit>
void for_each_candidate(const Board& board, const Axis& axis, IndexRange places, Colour colour, const Filter& filter,
                        Visit visit) {
  axis.for_each(places, [&](ArmyIndex, const Army& whites) {
    const Army army = colour == Colour::white ? whites : turned(board, whites);
    if (may_pass(filter, army, colour)) visit(army);
  });
}

std::vector<IndexRange> runs_with_candidates(const Board& board, const Axis& axis, int length, Colour colour,
                                             const Filter& filter) {
  std::vector<IndexRange> runs;
  for (ArmyIndex begin = 0; begin < axis.size(); begin += length) {
    bool any = false;
    for_each_candidate(board, axis, {begin, begin + length}, colour, filter, [&](const Army&) { any = true; });
    if (any) runs.push_back({begin, begin + length});
  }
  return runs;
}

}  // namespace

Scan::Scan(const Tablebase& tablebase, Material material, const Filter& filter, const FindOptions& options,
           bool needs_lengths)
    : tablebase_(tablebase),
      filter_(filter),
      options_(options),
      index_(index_for_scan(tablebase, material, filter, needs_lengths)),
      rows_(
          runs_with_candidates(tablebase.variant().board(), index_.rows(), Axis::narrow_strip, filter.to_move, filter)),
      columns_(runs_with_candidates(tablebase.variant().board(), index_.columns(), index_.columns().strip(),
                                    opponent(filter.to_move), filter)) {}

void Scan::for_each_match(std::size_t part, const std::function<void(const Position&)>& visit) const {
  const Board& board = tablebase_.variant().board();
  const Colour mover = filter_.to_move;
  std::vector<Army> waiters;
  for_each_candidate(board, index_.columns(), columns_[part / rows_.size()], opponent(mover), filter_,
                     [&](const Army& army) { waiters.push_back(army); });
  for_each_candidate(board, index_.rows(), rows_[part % rows_.size()], mover, filter_, [&](const Army& army) {
    for (const Army& waiter : waiters) {
      if (army.all().intersects(waiter.all())) continue;
      const Position position = mover == Colour::white ? Position{army, waiter, mover} : Position{waiter, army, mover};
      if (passes(tablebase_, filter_, position)) visit(position);
    }
  });
}

}  // namespace crownhead
