#include "analysis/books/book_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/books/played_line.hpp"
#include "crownhead/generator/generate.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

/// The first that is found missing: forced captures are played out, so it may be smaller than the position's own.
std::optional<TableId> table_lacking_for(const Tablebase& tablebase, const GameState& state) {
  try {
    std::ignore = tablebase.wdl(state);
    return std::nullopt;
  } catch (const MissingTable& missing) {
    return TableId{pair_of(missing.table.material), missing.draw_rules.any() ? Metric::dtc : Metric::wdl};
  } catch (const LimitExceeded&) {
    return std::nullopt;
  }
}

BuildHint price_for_book(const Tablebase& tablebase, TableId table, const Budget& budget) {
  BuildHint hint = build_hint(tablebase, {&table, 1}, budget.threads);
  if (!hint.obstacle.empty()) return hint;
  if (!hint.read_only_folder.empty()) {
    hint.obstacle = hint.read_only_folder + " is read-only";
  } else if (hint.cost.cpu_seconds > budget.max_cpu_seconds) {
    hint.obstacle = fmt::format("its {} of CPU time are over the limit", duration_text(hint.cost.cpu_seconds));
  } else {
    try {
      require_room(make_plan(tablebase.folder(), tablebase.variant(), request_for({&table, 1}, tablebase.rules())),
                   {.threads = budget.threads});
    } catch (const LimitExceeded& limit) {
      hint.obstacle = limit.what();
    }
  }
  return hint;
}

}  // namespace

void BookTables::add(const PdnGame& game) {
  if (game.fault) return;
  try {
    const GameReading reading = reading_of(game, variant_, force_variant_);
    const Referee referee(reading.written, rules_of(oracles_, reading, game));
    GameState wanted = start_of(referee, game);
    // Nobody builds more for a book, so the tables that help are those of the place where its line ends.
    constexpr int most_pieces_priced = 10;
    if (wanted.position.piece_count() > most_pieces_priced) wanted = play_line(referee, wanted, game.main).end;
    if (wanted.position.piece_count() > most_pieces_played_out) return;
    ++games_[&oracles_.library().open(reading.variant, referee.rules())][wanted];
  } catch (const InvalidInput&) {
    return;
  }
}

std::vector<LackingTable> BookTables::lacking() const {
  std::map<std::tuple<std::string, std::string, TableId>, LackingTable> tables;
  for (const auto& [tablebase, states] : games_) {
    tablebase->refresh();
    for (const auto& [state, games] : states) {
      const std::optional<TableId> table = table_lacking_for(*tablebase, state);
      if (!table) continue;
      const Tablebase& owner = table->metric == Metric::dtc ? *tablebase : tablebase->plain();
      tables.try_emplace({owner.variant().name(), owner.rules().name, *table}, LackingTable{&owner, *table, 0})
          .first->second.games += games;
    }
  }
  std::vector<LackingTable> lacking;
  for (auto& [key, table] : tables) {
    table.hint = price_for_book(*table.tablebase, table.table, oracles_.budget());
    lacking.push_back(std::move(table));
  }
  // What could not even be planned has no price.
  std::ranges::stable_sort(lacking, {}, [](const LackingTable& table) {
    return std::pair(table.hint.cost.positions == 0, table.hint.cost.cpu_seconds);
  });
  return lacking;
}

void BookTables::build() const {
  for (;;) {
    // Each build makes others cheaper, and leaves them less disk.
    const std::vector<LackingTable> tables = lacking();
    const auto next =
        std::ranges::find_if(tables, [](const LackingTable& table) { return table.hint.obstacle.empty(); });
    if (next == tables.end() || next->hint.cost.positions == 0) return;
    const Request request = request_for({&next->table, 1}, next->tablebase->rules());
    if (!OnDemand(*next->tablebase, oracles_.budget()).try_for(request)) return;
  }
}

}  // namespace crownhead
