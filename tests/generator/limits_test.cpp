#include <fmt/format.h>

#include "generator/plan/estimate.hpp"
#include "generator/storage/workspace.hpp"
#include "platform/text.hpp"
#include "tests/generator/built_files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

/// The most memory that `crownhead generate` has resident. Our own child would start from this process's figure.
std::uint64_t peak_of_generating(const TempFolder& folder, const std::string& arguments) {
  const Finished run = run_shell(fmt::format(R"(env time -f %M "$CROWNHEAD" generate {} --dir {})", arguments,
                                             shell_word(folder.path().string())));
  INFO(run.err);
  REQUIRE(run.status == 0);
  return 1024 * std::stoull(split(run.err, '\n').back());
}

void check_disk_estimate(const Variant& variant, int pieces, bool distances) {
  const TempFolder empty;
  const Plan plan = make_plan(empty.path(), variant, {materials_up_to(variant, pieces), distances, distances});
  const Tablebase tablebase = shared_tables(variant, plan.request);
  std::map<Metric, double> said;
  std::map<Metric, double> written;
  for (const Job& job : plan.jobs) {
    said[job.pair.metric] += static_cast<double>(job.cost.disk);
    for (const Material material : materials_of(job.pair.material)) {
      written[job.pair.metric] += static_cast<double>(tablebase.summary({material, job.pair.metric}).bytes);
    }
  }
  for (const auto& [metric, bytes] : written) {
    INFO(variant.name() << ' ' << pieces << ' ' << name_of(metric) << "; benchmarks/fit_disk_model.py refits this");
    CHECK(std::max(said[metric] / bytes, bytes / said[metric]) < 1.5);
  }
}

}  // namespace

TEST_CASE("At its limit the workspace drops the oldest thing that nobody holds", "[generator]") {
  constexpr std::size_t thing_bytes = std::size_t{4} << 20;
  struct Thing {
    [[nodiscard]] static std::size_t memory_bytes() { return thing_bytes; }
  };
  Workspace workspace(3 * thing_bytes);
  std::vector<int> made;
  const auto get = [&](int kings) {
    return workspace.get<Thing>({Workspace::Kind::axis, {.kings = kings}}, [&] {
      made.push_back(kings);
      return std::make_shared<Thing>();
    });
  };
  const std::shared_ptr<const Thing> held = get(0);
  for (const int kings : {1, 2, 3, 0, 2, 3, 1}) get(kings);
  CHECK(made == std::vector<int>{0, 1, 2, 3, 1});
}

TEST_CASE("The least memory has room for what cannot be evicted, and less is refused", "[generator][large]") {
  // A long axis of men, and a large crossing.
  const auto [variant, material] =
      GENERATE(table<std::string, std::string>({{"ossetian", "MMMMMvM"}, {"english", "KKKKvKKK"}}));
  const TempFolder folder;
  const Plan plan = plan_for(folder, variant, material, false);
  const std::uint64_t least = plan.cost().least_memory;
  INFO(material);
  CHECK_THROWS_WITH(generate(plan, {.memory = least - 1}), ContainsSubstring("--memory"));
  CHECK(files_in(folder.path()).empty());
  const std::uint64_t peak =
      peak_of_generating(folder, fmt::format("{} --variant {} --threads 8 --memory {}", material, variant, least));
  CHECK(peak <= least);
  CHECK(peak > (least - uncounted_memory) * 3 / 4);
}

// Smaller sets stay within their least memory whatever the limit.
TEST_CASE("Six pieces take what is announced, or keep to the least memory and give the same files",
          "[generator][.][games]") {
  const TempFolder tight;
  const TempFolder roomy;
  const Variant english = variant_named("english");
  const Plan plan = make_plan(tight.path(), english, {materials_up_to(english, 6)});
  const std::uint64_t least = plan.cost().least_memory;
  const std::uint64_t expected = expected_memory(plan, {.threads = 2});
  const std::uint64_t usual_peak = peak_of_generating(roomy, "--pieces 6 --threads 2");
  CHECK(usual_peak > least);
  CHECK(usual_peak < expected * 3 / 2);
  CHECK(expected < usual_peak * 3 / 2);
  CHECK(peak_of_generating(tight, fmt::format("--pieces 6 --threads 2 --memory {}", least)) <= least);
  CHECK(files_in(tight.path()) == files_in(roomy.path()));
}

TEST_CASE("Six Ossetian pieces are built in 250 MiB", "[generator][.][games]") {
  const TempFolder folder;
  CHECK(peak_of_generating(folder, "--pieces 6 --variant ossetian --memory 250M") <= std::uint64_t{250} << 20);
}

TEST_CASE("Disk estimates are within a factor of 1.5", "[generator][large][games]") {
  for (const Variant& game : games_to_try({"english", "russian-losing", "international", "turkish", "ossetian"})) {
    // Rule files with other kings are not measured, and take the figures of a game whose endings go otherwise.
    if (!game.name().ends_with("-king")) check_disk_estimate(game, 3, true);
  }
  for (const Variant& game : games_to_try({"english-losing", "english-optional-capture", "german-southern"})) {
    check_disk_estimate(game, 4, false);
  }
}

TEST_CASE("Beyond the measured sizes, the disk estimate goes on at the rate of the largest", "[generator]") {
  const TempFolder folder;
  const auto bytes_each = [&](const char* material) {
    const Cost cost = plan_for(folder, "english", material, false).jobs.back().cost;
    return static_cast<double>(cost.disk) / static_cast<double>(cost.positions);
  };
  CHECK(std::abs(bytes_each("MMMMvMMMM") / bytes_each("MMMvMMM") - 1) < 0.01);
  CHECK(bytes_each("MMMMvMMM") > bytes_each("MMMvMM"));
  CHECK(bytes_each("MMMMvMMM") < bytes_each("MMMvMMM"));
}

}  // namespace crownhead::test
