// Whole builds, with compressing and writing. Compare the rows of one run with each other.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "crownhead/generator/generate.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "platform/temporary_folder.hpp"
#include "tests/support/reference_solver.hpp"

namespace crownhead {
namespace {

template <class Solve>
void add_benchmark(const std::string& name, const Variant& variant, int pieces, const Solve& solve) {
  const auto run = [=](benchmark::State& state) {
    const std::vector<Material> materials = materials_up_to(variant, pieces);
    for ([[maybe_unused]] auto round : state) solve(materials, state);
    double positions = 0;
    for (const Material material : materials) positions += static_cast<double>(position_count(variant, material));
    state.counters["cpu_per_position"] = {positions,
                                          benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
}

void add_build(const std::string& name, int pieces, const std::string& label = "", const Request& kinds = {},
               const GenerateOptions& options = {.threads = 1}) {
  const Variant variant = variant_named(name);
  add_benchmark(fmt::format("{}/{}{}", name, pieces, label), variant, pieces,
                [=](const std::vector<Material>& materials, benchmark::State& state) {
                  const TemporaryFolder folder("generate");
                  Request request = kinds;
                  request.materials = materials;
                  generate(make_plan(folder.path(), variant, request), options);
                  double bytes = 0;
                  for (const auto& file : std::filesystem::directory_iterator(variant_folder(folder.path(), variant))) {
                    bytes += static_cast<double>(file.file_size());
                  }
                  state.counters["bytes"] = bytes;
                });
}

void add_generate_benchmarks() {
  const Variant english = variant_named("english");
  add_benchmark("english/4/scalar", english, 4, [=](const std::vector<Material>& materials, benchmark::State&) {
    ReferenceSolver solver(english, false);
    for (const Material material : materials) solver.solve(material);
  });
  add_build("english", 4, "/dtw", {.dtw = true});
  add_build("english", 6);
  add_build("english", 6, "/two_threads", {}, {.threads = 2});
  add_build("english", 6, "/avx2", {}, {.threads = 1, .instructions = InstructionSet::avx2});
  add_build("english", 6, "/portable", {}, {.threads = 1, .instructions = InstructionSet::portable});
  add_build("english", 6, "/dtw", {.dtw = true});
  add_build("italian", 6);
  add_build("russian", 6);
  add_build("international", 5);
  add_build("russian", 4, "/dtc", {.dtc = true});
  for (const std::string& name : variant_names()) add_build(name, 4);
}

}  // namespace
}  // namespace crownhead

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  benchmark::Initialize(&argc, argv);
  crownhead::add_generate_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
}
