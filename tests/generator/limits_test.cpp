#include <fmt/format.h>

#include "crownhead/notation/rule_file.hpp"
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

/// By what factor the plan's estimate for a metric is out, at the worst. `known` has the tables of so many pieces.
double disk_error(const Variant& variant, int known, int pieces, bool distances) {
  const TempFolder empty;
  const Request request{materials_up_to(variant, pieces), distances, distances};
  const Tablebase tablebase = shared_tables(variant, request);
  const PairSizes sizes = make_plan(tablebase.folder(), variant, request).sizes;
  PairSizes small = sizes;
  std::erase_if(small, [&](const auto& pair) { return pair.first.material.piece_count() > known; });
  std::map<Metric, double> said;
  std::map<Metric, double> written;
  for (const Job& job : make_plan(empty.path(), variant, request, small).jobs) {
    said[job.pair.metric] += static_cast<double>(job.cost.disk);
    written[job.pair.metric] += static_cast<double>(sizes.at(job.pair));
  }
  double worst = 1;
  for (const auto& [metric, bytes] : written) worst = std::max({worst, said[metric] / bytes, bytes / said[metric]});
  return worst;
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

TEST_CASE("From the tables of 4 pieces, the disk for 5 is estimated within a factor of 1.5", "[generator][large]") {
  const std::string rules =
      GENERATE("base = 'english'", "base = 'english'\nlosing = true",
               "base = 'english'\nking = 'flying'\nlanding = 'anywhere'", "base = 'german'\nlanding = 'behind'");
  INFO(rules);
  const Variant house = parse_rule_file(rules, fmt::format("house-{}", rules.size()));
  CHECK(disk_error(house, 4, 5, false) < 1.5);
}

TEST_CASE("So is the disk for distances", "[generator][large]") {
  CHECK(disk_error(variant_named("english"), 4, 5, true) < 1.5);
}

TEST_CASE("With no table to go by, the disk is estimated within a factor of 3", "[generator][large][games]") {
  for (const Variant& game : games_to_try({"english", "russian-losing", "international", "turkish", "ossetian"})) {
    INFO(game.name());
    CHECK(disk_error(game, 0, 3, true) < 3);
  }
}

TEST_CASE("The disk under a king limit is estimated within a factor of 1.5", "[generator][large]") {
  constexpr double frisian_6_as_built = 5.99e9;
  const TempFolder folder;
  const Variant frisian = variant_named("frisian");
  const Request request{.materials = materials_up_to(frisian, 6), .draw_rules = *official_draw_rules(frisian)};
  double said = 0;
  for (const Job& job : after_pilot(make_plan(folder.path(), frisian, request)).jobs)
    said += static_cast<double>(job.cost.disk);
  CHECK(std::max(said / frisian_6_as_built, frisian_6_as_built / said) < 1.5);
}

TEST_CASE("A pilot measures the smallest tables of a large plan, and leaves the folder alone", "[generator][large]") {
  const TempFolder folder;
  const Variant english = variant_named("english");
  const auto piloted = [&](int pieces) {
    return after_pilot(make_plan(folder.path(), english, {materials_up_to(english, pieces)}));
  };
  CHECK(piloted(4).sizes.empty());
  const Plan six = piloted(6);
  const Material two_each = parse_material(english, "KMvKM");
  CHECK(six.sizes.at({two_each}) == shared_tables(english, {{two_each}}).summary({two_each}).bytes);
  CHECK(six.cost().positions == 2'571'945'320);
  CHECK(files_in(folder.path()).empty());
}

}  // namespace crownhead::test
