#include "generator/plan/progress_meter.hpp"
#include "tests/generator/built_files.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {

TEST_CASE("The time left starts from the estimate, and then follows the build's own speed", "[generator]") {
  const TempFolder folder;
  Plan plan = plan_for(folder, "english", "KvK", false);
  constexpr double year = 3e7;
  plan.jobs.front().cost.cpu_seconds = year;
  double left = 0;
  const GenerateOptions options{.threads = 1,
                                .on_progress = [&](const Progress& progress) { left = progress.seconds_left; }};
  ProgressMeter meter(plan, options);

  meter.advance(plan.jobs.front(), 1e-15, false);
  CHECK(left > 0.99 * year);
  CHECK(left < 1.01 * year);
  meter.advance(plan.jobs.front(), 0.5, false);
  CHECK(left < 0.05 * year);
}

}  // namespace crownhead::test
