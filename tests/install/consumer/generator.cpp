#include <atomic>
#include <crownhead/generator/batch_on_demand.hpp>
#include <crownhead/generator/on_demand.hpp>
#include <crownhead/generator/parallel.hpp>
#include <crownhead/notation/fen.hpp>
#include <crownhead/probe/best_play.hpp>
#include <crownhead/rules/catalogue.hpp>
#include <iostream>

int main() try {
  using namespace crownhead;
  const Variant english = variant_named("english");
  const Tablebase tables("on-demand", english);
  const Position position = parse_fen(english, "W:WK29:BK4");
  const auto line = [&] { return best_line(tables, position); };
  try {
    OnDemand(tables, {.max_cpu_seconds = 0}).answer(line);
  } catch (const TablesNeeded& needed) {
    std::cout << needed.command.substr(0, needed.command.find(" --")) << "; ";
  }
  const GenerateOptions plain{.threads = 1, .instructions = InstructionSet::portable};
  OnDemand(tables, {.generate = plain}).require({.materials = {Material::of(position)}});
  std::cout << BatchOnDemand(tables, {}, 2).answer(line).moves.size() << " plies; ";

  std::atomic<std::size_t> sum = 0;
  with_threads(available_threads(), [&] { parallel_for(5, [&](std::size_t task) { sum += task; }); });
  std::cout << sum << '\n';
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
