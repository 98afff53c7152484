#include "cli/book_building.hpp"

#include <fmt/format.h>

#include <array>

#include "analysis/books/book_tables.hpp"
#include "cli/building.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {

ByteSource RereadInputs::open(const std::string& file) {
  constexpr std::size_t most_held = std::size_t{256} << 20;
  std::error_code absent;
  if (file != "-" && std::filesystem::is_regular_file(file, absent)) return open_input(file);
  if (!held_.contains(file)) {
    const ByteSource source = open_input(file);
    std::string& bytes = held_[file];
    std::array<char, 1 << 14> buffer;
    while (const std::size_t count = source(buffer)) {
      bytes.append(buffer.data(), count);
      if (bytes.size() > most_held)
        throw LimitExceeded("--build and --html take at most 256 MiB from a pipe; save it as a file");
    }
  }
  return text_source(held_[file]);
}

void build_for_books(const Common& common, const std::vector<std::string>& files,
                     const std::function<PdnReader(const std::string&)>& open, std::optional<double> cpu_limit) {
  Budget budget = building_budget(common);
  budget.max_cpu_seconds = cpu_limit.value_or(std::numeric_limits<double>::infinity());
  BookTables needs(Library(common.folder), common.variant, {common.variant_given, common.draw_rules, budget});
  for (const std::string& file : files) {
    PdnReader reader = open(file);
    while (const std::optional<PdnGame> game = reader.next()) needs.add(*game);
  }
  const std::vector<LackingTable> tables = needs.lacking();
  report(tables.empty() ? "there is no table to build"
                        : "missing tables, cheapest first, each with all that it rests on:");
  for (const auto& [tablebase, table, games, hint] : tables) {
    report(fmt::format(
        "  {} {}{}, for {} game{}: {}", tablebase->variant().name(), name_of(table.material),
        tablebase->rules().any() ? ' ' + rules_text(tablebase->rules()) : "", count_text(games), games == 1 ? "" : "s",
        hint.obstacle.empty() ? price_text(hint.cost, hint.seconds) : "not as things stand: " + hint.obstacle));
  }
  needs.build();
}

}  // namespace crownhead::cli
