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
      if (bytes.size() > most_held) throw LimitExceeded("--build takes at most 256 MiB from a pipe; save it as a file");
    }
  }
  return text_source(held_[file]);
}

void build_for_books(const Common& common, const std::vector<std::string>& files,
                     const std::function<ByteSource(const std::string&)>& open, std::optional<double> cpu_limit) {
  BookNeeds needs(common.folder, common.variant, common.variant_given);
  for (const std::string& file : files) {
    PdnReader reader(open(file));
    while (const std::optional<PdnGame> game = reader.next()) needs.add(*game);
  }
  OnDemandOptions options = on_demand_options(common);
  options.max_cpu_seconds = cpu_limit.value_or(std::numeric_limits<double>::infinity());
  const std::vector<NeededTable> tables = needs.priced(options);
  report(tables.empty() ? "there is no table to build"
                        : "missing tables, cheapest first, each with all that it rests on:");
  for (const auto& [variant, table, games, hint] : tables) {
    const std::string price =
        hint.obstacle.empty() ? fmt::format("about {}, {} of memory and {} of disk", duration_text(hint.seconds + 0.05),
                                            bytes_text(hint.cost.memory), bytes_text(hint.cost.disk))
                              : "not as things stand: " + hint.obstacle;
    report(fmt::format("  {} {}, for {} game{}: {}", variant->name(), name_of(table.material), count_text(games),
                       games == 1 ? "" : "s", price));
  }
  needs.build(options);
}

}  // namespace crownhead::cli
