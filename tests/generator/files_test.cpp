#include <fmt/format.h>

#include <thread>

#include "generator/solver/crossing_solver.hpp"
#include "generator/solver/pair_solver.hpp"
#include "generator/storage/journal.hpp"
#include "platform/thread.hpp"
#include "tests/generator/built_files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

/// A build falls back to the best set that the processor has, which must not pass for a test of a better one.
void compare_with_portable(InstructionSet set) {
  if (best_instruction_set() < set) {
    WARN("not tested: this processor lacks " << name_of(set));
    return;
  }
  const std::string variant = sanitized ? "italian" : GENERATE("english", "italian", "russian-losing", "spanish");
  const std::string material = sanitized ? "KMvK" : variant == "english" ? "KKMvKK" : "KMvKM";
  const Variant game = variant_named(variant);
  const auto built_with = [&](const GenerateOptions& options) {
    BuildContext build({}, game, options, {std::uint64_t{1} << 30});
    REQUIRE(build.solved().kernels().instructions() == options.instructions);
    return built(variant, material, true, options);
  };
  INFO(variant);
  CHECK(built_with({.instructions = set, .panel_size = 2048, .short_step_limit = 9, .keep_sheets = false}) ==
        built_with({.instructions = InstructionSet::portable, .keep_sheets = false}));
}

}  // namespace

// These two are tests of their own under ctest, which lists them as skipped where they cannot run.
TEST_CASE("AVX2 gives the files of the portable kernels", "[generator][.avx2]") {
  compare_with_portable(InstructionSet::avx2);
}

TEST_CASE("AVX-512 gives the files of the portable kernels", "[generator][.avx512]") {
  compare_with_portable(InstructionSet::avx512);
}

TEST_CASE("A board so small that two pieces fill no wide strip gives the files of the portable kernels",
          "[generator]") {
  Rules rules = variant_named("russian").rules();
  rules.board.size = GENERATE(4, 6);
  const Variant small("small", rules);
  REQUIRE(Axis(small, {.men = 2}).strip() == Axis::narrow_strip);
  const auto built_with = [&](const GenerateOptions& options) {
    const TempFolder folder;
    generate(make_plan(folder.path(), small, {{parse_material(small, "MMvMM")}}), options);
    return files_in(folder.path());
  };
  CHECK(built_with({}) == built_with({.instructions = InstructionSet::portable}));
}

// The codecs take their instruction set from the process, so this needs several.
TEST_CASE("Every instruction set codes the same bytes", "[generator][large]") {
  const auto built_with = [](InstructionSet set) {
    const TempFolder folder;
    REQUIRE(run_shell(fmt::format("CROWNHEAD_ISA={} $CROWNHEAD generate KMMvKM --dtw --dir '{}'", name_of(set),
                                  folder.path().string()))
                .status == 0);
    return files_in(folder.path());
  };
  const Files portable = built_with(InstructionSet::portable);
  for (const InstructionSet set : {InstructionSet::avx2, InstructionSet::avx512}) {
    if (set <= best_instruction_set()) CHECK(built_with(set) == portable);
  }
}

TEST_CASE("Pairs can be solved before the files of those that they need are written", "[generator]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "english", "KMvKM", false);
  std::filesystem::create_directory(folder.path() / "english");
  const GenerateOptions options{.keep_sheets = false};
  BuildContext build(plan.folder, plan.variant, options, {std::uint64_t{1} << 30});
  std::vector<std::pair<std::shared_ptr<Journal>, std::function<void()>>> unwritten;
  for (const Job& job : plan.jobs) {
    const auto journal = std::make_shared<Journal>(Journal::try_lock(plan.folder, plan.variant, job.pair).value());
    unwritten.emplace_back(journal, solve_pair(build, job, journal, [](double, bool) {}));
  }
  CHECK(materials_in(plan.folder, plan.variant, Metric::wdl).empty());
  for (const auto& [journal, write_files] : unwritten) {
    write_files();
    journal->remove();
  }
  CHECK(files_in(folder.path()) == built("english", "KMvKM", false, {}));
}

// Not [large]: this is what takes the thread sanitizer into the sweeps and transposes that threads share.
TEST_CASE("Threads that share one crossing give the files of one thread", "[generator]") {
  const Variant english = variant_named("english");
  const auto tile_of = [&](int kings) { return Axis(english, {.kings = kings}).tiles().front().places.size(); };
  REQUIRE(tile_of(3) * tile_of(2) >= min_parallel_cells);
  CHECK(built("english", "KKKvKK", false, {.threads = 4}) == built("english", "KKKvKK", false, {.threads = 1}));
}

TEST_CASE("The files are the same however they are built", "[generator][games]") {
  const std::string variant = sanitized ? "italian" : GENERATE("english", "italian", "russian-losing", "spanish");
  const std::string material = sanitized ? "KMvK" : variant == "english" && every_game_wanted() ? "KKMvKK" : "KMvKM";
  const auto expected = built(variant, material, true, {.threads = 1});
  INFO(variant);
  CHECK(built(variant, material, true, {.threads = 5, .panel_size = 512}) == expected);
  CHECK(built(variant, material, true, {.panel_size = 2048, .short_step_limit = 9, .keep_sheets = false}) == expected);
}

TEST_CASE("Streamed crossings give the files of those that fit the memory", "[generator]") {
  const std::string variant = sanitized ? "english" : GENERATE("english", "russian-losing", "turkish");
  const std::string material = variant == "english" && !sanitized ? "KMvKM" : "KMvK";
  INFO(variant);
  CHECK(built(variant, material, true, {.threads = 3, .short_step_limit = 9, .stream_crossings = true}) ==
        built(variant, material, true, {}));
  if (variant != "english" || sanitized) return;
  CHECK(built(variant, "KKKvKK", false, {.stream_crossings = true}) == built(variant, "KKKvKK", false, {}));
}

TEST_CASE("A pair that is solved in parts, in any order, gives the same files", "[generator]") {
  const std::string material = sanitized ? "KMvKM" : GENERATE("KMvKM", "KMMvKM");
  const TempFolder folder;
  const Plan whole = plan_for(folder, "english", material, false);
  // Whether the build found anything left to solve.
  const auto solve = [&](std::optional<PairPart> part) {
    Request request = whole.request;
    request.part = part;
    bool worked = false;
    const auto on_progress = [&](const Progress& progress) { worked = progress.positions_per_second > 0; };
    generate(make_plan(folder.path(), whole.variant, request), {.on_progress = on_progress, .panel_size = 512});
    return worked;
  };
  CHECK(solve(PairPart{1, 2, 2}));
  CHECK_FALSE(solve(PairPart{1, 1, 2}));
  CHECK(solve(PairPart{2, 1, 2}) == (material != "KMvKM"));
  CHECK(solve(PairPart{2, 2, 2}));
  CHECK_FALSE(is_finished(folder.path(), whole.variant, whole.jobs.back().pair));
  CHECK_FALSE(solve({}));
  CHECK(files_in(folder.path()) == built("english", material, false, {}));
  CHECK_THROWS_AS(solve(PairPart{3, 1, 2}), InvalidInput);
}

TEST_CASE("Equal forces give the same files in one patch and in many", "[generator][large][games]") {
  const std::string variant = every_game_wanted() ? "turkish" : "english";
  const auto expected = built(variant, "KMvKM", true, {});
  CHECK(built(variant, "KMvKM", true, {.panel_size = 512, .keep_sheets = false}) == expected);
  CHECK(built(variant, "KMvKM", true, {.panel_size = 512, .short_step_limit = 5}) == expected);
}

TEST_CASE("Wins that distance files leave out are read back as they were solved", "[generator]") {
  const std::string variant = sanitized ? "italian" : GENERATE("english", "russian-losing", "armenian", "diagonal");
  const std::string material = sanitized || variant == "armenian" ? "KMvK" : "KMvKM";
  const Files expected = built(variant, material, true, {.most_positions_with_wins = 0});
  INFO(variant);
  CHECK(built(variant, material, true,
              {.panel_size = 512, .short_step_limit = 7, .keep_sheets = false, .most_positions_with_wins = 0}) ==
        expected);
  CHECK(built(variant, material, true, {}) != expected);
}

TEST_CASE("Two builds in one folder give the files of one", "[generator]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "english", "KMvKM", false);
  {
    const Thread other([&] { generate(plan); });
    generate(plan);
  }
  CHECK(files_in(folder.path()) == built("english", "KMvKM", false, {}));
}

TEST_CASE("A build waits for the one that holds its pair", "[generator]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "english", "KvK", false);
  std::filesystem::create_directory(folder.path() / "english");
  std::optional<Journal> held = Journal::try_lock(folder.path(), plan.variant, plan.jobs[0].pair);
  generate(plan, {.on_progress = [&](const Progress& progress) {
             if (progress.waiting) held.reset();
           }});
  CHECK_FALSE(held.has_value());
  CHECK(is_finished(folder.path(), plan.variant, plan.jobs[0].pair));
}

TEST_CASE("A plan has just what its materials depend on, in order", "[generator]") {
  const TempFolder folder;
  std::vector<std::string> names;
  for (const Job& job : plan_for(folder, "english", "KvKM", false).jobs) names.push_back(name_of(job.pair.material));
  CHECK(names == std::vector<std::string>{"KvK", "MvK", "KKvK", "KMvK"});
  generate(plan_for(folder, "english", "KKvK", false));
  CHECK(plan_for(folder, "english", "KvKM", false).jobs.size() == 2);
}

TEST_CASE("Ten English pieces, five a side, need less than 20 GB but more than one", "[generator]") {
  const TempFolder folder;
  const Variant english = variant_named("english");
  const Plan plan = make_plan(folder.path(), english, {materials_up_to(english, 10, 5)});
  CHECK(plan.cost().positions > 10'000'000'000'000);
  CHECK(plan.cost().least_memory < 20'000'000'000);
  CHECK_THROWS_AS(generate(plan, {.memory = 1 << 30}), LimitExceeded);
}

}  // namespace crownhead::test
