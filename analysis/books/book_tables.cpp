#include "analysis/books/book_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crownhead/notation/pdn_play.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

/// The first that is found missing: forced captures are played out, so it may be smaller than the position's own.
std::optional<TableId> table_lacking_for(const Tablebase& tablebase, const Position& position) {
  try {
    std::ignore = tablebase.wdl(position);
    return std::nullopt;
  } catch (const MissingTable& missing) {
    return TableId{pair_of(missing.table.material)};
  } catch (const LimitExceeded&) {
    return std::nullopt;
  }
}

BuildHint price_for_book(const Tablebase& tablebase, TableId table, const OnDemandOptions& options) {
  BuildHint hint = build_hint(tablebase.folder(), tablebase.variant(), {&table, 1}, options.generate.threads);
  if (!hint.obstacle.empty()) return hint;
  if (!hint.read_only_folder.empty()) {
    hint.obstacle = hint.read_only_folder + " is read-only";
  } else if (hint.cost.cpu_seconds > options.max_cpu_seconds) {
    hint.obstacle = fmt::format("its {} of CPU time are over the limit", duration_text(hint.cost.cpu_seconds));
  } else {
    try {
      require_room(make_plan(tablebase.folder(), tablebase.variant(), request_for({&table, 1})), options.generate);
    } catch (const LimitExceeded& limit) {
      hint.obstacle = limit.what();
    }
  }
  return hint;
}

}  // namespace

void BookNeeds::add(const PdnGame& game) {
  if (game.fault) return;
  try {
    const GameReading reading = reading_of(game, variant_, force_variant_);
    Position wanted = start_of(reading.written, game);
    if (wanted.piece_count() > max_pieces) wanted = replay(reading.written, wanted, game.main).end;
    if (wanted.piece_count() > 2 * max_pieces) return;
    const std::string& name = reading.variant.name();
    if (!by_variant_.contains(name)) by_variant_.emplace(name, WaitingGames{Tablebase(folder_, reading.variant)});
    ++by_variant_.at(name).games[wanted];
  } catch (const InvalidInput&) {
    return;
  }
}

std::vector<NeededTable> BookNeeds::priced(const OnDemandOptions& options) const {
  std::vector<NeededTable> needs;
  for (const auto& [name, of_variant] : by_variant_) {
    of_variant.tablebase.refresh();
    std::map<TableId, std::uint64_t> waiting;
    for (const auto& [position, games] : of_variant.games) {
      if (const std::optional<TableId> table = table_lacking_for(of_variant.tablebase, position))
        waiting[*table] += games;
    }
    for (const auto& [table, games] : waiting) {
      needs.push_back(
          {&of_variant.tablebase.variant(), table, games, price_for_book(of_variant.tablebase, table, options)});
    }
  }
  // What could not even be planned has no price.
  std::ranges::stable_sort(needs, {}, [](const NeededTable& need) {
    return std::pair(need.hint.cost.positions == 0, need.hint.cost.cpu_seconds);
  });
  return needs;
}

void BookNeeds::build(const OnDemandOptions& options) const {
  for (;;) {
    // Each build makes others cheaper, and leaves them less disk.
    const std::vector<NeededTable> needs = priced(options);
    const auto next = std::ranges::find_if(needs, [](const NeededTable& need) { return need.hint.obstacle.empty(); });
    if (next == needs.end()) return;
    const Plan plan = make_plan(folder_, *next->variant, request_for({&next->table, 1}));
    if (plan.jobs.empty()) return;
    if (options.on_build) options.on_build(plan);
    generate(plan, options.generate);
  }
}

}  // namespace crownhead
