#include "crownhead/generator/scaling.hpp"

#include "tests/generator/built_files.hpp"
#include "tests/support/program.hpp"

namespace crownhead::test {

TEST_CASE("Scaling is measured on doubling numbers of threads, and leaves the folder as it was", "[generator]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "english", "KKvK", false);
  generate(plan);
  const Files before = files_in(folder.path());

  std::vector<int> threads;
  std::uint64_t positions = 0;
  const auto on_progress = [&](const Progress& progress) { positions = progress.positions; };
  measure_scaling(folder.path(), plan.variant, plan.request, {.threads = 6, .on_progress = on_progress},
                  [&](const TimedBuild& build) {
                    threads.push_back(build.threads);
                    CHECK(std::exchange(positions, 0) == plan.cost().positions);
                    CHECK((build.threads > 1 || build.speed_up == 1));
                  });
  CHECK(threads == std::vector{1, 2, 4, 6});
  CHECK(files_in(folder.path()) == before);
}

TEST_CASE("generate --scaling prints a row for each number of threads", "[generator][cli]") {
  const Finished run = run_crownhead({"generate", "KKvK", "--scaling", "--threads", "2"});
  REQUIRE(run.lines().size() == 3);
  CHECK(run.lines()[0] == "threads  seconds  speed-up  longest chain");
  CHECK(run.lines()[2].starts_with("      2 "));
  CHECK(run_crownhead({"generate", "KKvK", "--scaling", "--dry-run"}).status == 2);
}

}  // namespace crownhead::test
