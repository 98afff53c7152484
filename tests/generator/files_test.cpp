#include <thread>

#include "crownhead/generator/generate.hpp"
#include "generator/storage/journal.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

/// A checksum for each file, so that a failure prints names and not contents.
std::map<std::string, std::uint64_t> files_in(const std::filesystem::path& folder) {
  std::map<std::string, std::uint64_t> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    const std::string contents = read_file(entry.path());
    files[entry.path().filename()] = checksum(Bytes(contents.begin(), contents.end()));
  }
  return files;
}

Plan plan_for(const TempFolder& folder, const std::string& variant_name, const std::string& material, bool distances) {
  const Variant variant = variant_named(variant_name);
  return make_plan(folder.path(), variant, {{parse_material(variant, material)}, distances, distances});
}

std::map<std::string, std::uint64_t> built(const std::string& variant, const std::string& material, bool distances,
                                           const GenerateOptions& options) {
  const TempFolder folder;
  generate(plan_for(folder, variant, material, distances), options);
  return files_in(folder.path());
}

}  // namespace

TEST_CASE("The files are the same however they are built", "[generator]") {
  const std::string variant = sanitized ? "italian" : GENERATE("english", "italian", "russian-losing", "spanish");
  const std::string material = sanitized ? "KMvK" : variant == "english" ? "KKMvKK" : "KMvKM";
  const auto expected = built(variant, material, true, {.threads = 1});
  INFO(variant);
  CHECK(built(variant, material, true, {.threads = 5, .panel_size = 512}) == expected);
  CHECK(built(variant, material, true, {.instructions = InstructionSet::portable, .keep_sheets = false}) == expected);
  CHECK(
      built(variant, material, true,
            {.instructions = InstructionSet::avx2, .panel_size = 2048, .short_step_limit = 9, .keep_sheets = false}) ==
      expected);
}

TEST_CASE("Equal forces give the same files in one patch and in many", "[generator][large]") {
  const std::string variant = GENERATE("english", "turkish");
  const auto expected = built(variant, "KMvKM", true, {});
  CHECK(built(variant, "KMvKM", true, {.panel_size = 512, .keep_sheets = false}) == expected);
  CHECK(built(variant, "KMvKM", true, {.panel_size = 512, .short_step_limit = 5}) == expected);
}

TEST_CASE("A build in the least memory that it accepts gives the same files", "[generator][large]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "english", "KKMMvKM", false);
  CHECK_THROWS_WITH(generate(plan, {.memory = plan.cost().least_memory - 1}), ContainsSubstring("--memory"));
  CHECK(files_in(folder.path()).empty());
  generate(plan, {.memory = plan.cost().least_memory});
  CHECK(files_in(folder.path()) == built("english", "KKMMvKM", false, {}));
}

TEST_CASE("A stopped build resumes inside a table, even with a torn journal", "[generator]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "english", "KMMvK", false);
  const TableId last = plan.jobs.back().pair;
  const std::filesystem::path journal = table_path(folder.path(), plan.variant, last).string() + ".part";
  std::stop_source stop;
  int patches = 0;
  GenerateOptions options{.stop = stop.get_token(), .panel_size = 512};
  options.on_progress = [&](const Progress& progress) {
    if (progress.table == last && ++patches == 10) stop.request_stop();
  };
  CHECK_THROWS_AS(generate(plan, options), Cancelled);
  CHECK_FALSE(is_finished(folder.path(), plan.variant, last));
  std::filesystem::resize_file(journal, std::filesystem::file_size(journal) - 3);

  int resumed = 0;
  GenerateOptions again{.panel_size = GENERATE(std::uint64_t{512}, std::uint64_t{1024})};
  again.on_progress = [&](const Progress& progress) { resumed += progress.positions_per_second == 0 ? 1 : 0; };
  generate(plan_for(folder, "english", "KMMvK", false), again);
  CHECK(resumed == (again.panel_size == 512 ? 9 : 0));
  CHECK(files_in(folder.path()) == built("english", "KMMvK", false, {}));
}

TEST_CASE("Two builds in one folder give the files of one", "[generator]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "english", "KMvKM", false);
  {
    const std::jthread other([&] { generate(plan); });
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

TEST_CASE("A killed build and a full disk leave only whole tables, and the next run carries on", "[generator][large]") {
  const TempFolder folder;
  const std::string command = "\"$CROWNHEAD\" generate KMMvKM --dir " + folder.path().string();
  const Finished full = run_shell("ulimit -f 8; " + command);
  CHECK(full.status == 3);
  CHECK_THAT(full.err, ContainsSubstring("make room"));
  for (const char* delay : {"0.02", "0.03", "0.05", "0.08"}) {
    std::ignore = run_shell(std::string("timeout -s KILL ") + delay + ' ' + command);
    const Tablebase tablebase(folder.path(), variant_named("english"));
    for (const Material material : tablebase.materials()) CHECK_NOTHROW(tablebase.check({material}));
  }
  CHECK(run_shell(command).status == 0);
  CHECK(files_in(folder.path()) == built("english", "KMMvKM", false, {}));
}

TEST_CASE("Compact tables are smaller, answer every position alike, and convert back", "[generator]") {
  const std::string name = sanitized ? "english" : GENERATE("english", "russian-losing", "ossetian");
  const std::string material = name == "ossetian" ? "MMvMM" : sanitized ? "KKvKK" : "KMvKM";
  const TempFolder folder;
  const Plan plan = plan_for(folder, name, material, false);
  generate(plan);
  const auto standard_files = files_in(folder.path());
  const Tablebase standard = shared_tables(plan.variant, plan.request);

  Request request = plan.request;
  request.compact = true;
  const Plan conversion = make_plan(folder.path(), plan.variant, request);
  CHECK(conversion.jobs.empty());
  generate(conversion);
  CHECK(make_plan(folder.path(), plan.variant, request).empty());

  const Tablebase compact(folder.path(), plan.variant);
  std::uint64_t bytes = 0;
  std::uint64_t standard_bytes = 0;
  for (const Material table : compact.materials()) {
    bytes += compact.summary({table}).bytes;
    standard_bytes += standard.summary({table}).bytes;
    int wrong = 0;
    TableIndex(plan.variant, table).for_each([&](TableCell cell, const Position& position) {
      if (!sanitized || cell.row % 16 == 0) wrong += compact.wdl(position) == standard.wdl(position) ? 0 : 1;
    });
    CHECK(wrong == 0);
  }
  CHECK(bytes < standard_bytes);
  generate(plan_for(folder, name, material, false));
  CHECK(files_in(folder.path()) == standard_files);
}

TEST_CASE("A compact folder can grow, and stays compact when forms are kept", "[generator]") {
  const Variant english = variant_named("english");
  const auto compact_plan = [&](const TempFolder& folder, const char* material) {
    return make_plan(folder.path(), english, {.materials = {parse_material(english, material)}, .compact = true});
  };
  const TempFolder at_once;
  const TempFolder in_steps;
  generate(compact_plan(at_once, "KMvKK"));
  generate(compact_plan(in_steps, "KKvKK"));
  const Tablebase tablebase(in_steps.path(), english);
  generate(make_plan(in_steps.path(), english, {.materials = {parse_material(english, "KMvKK")}, .keep_forms = true}));
  CHECK(tablebase.summary({parse_material(english, "KKvKK")}).compact);
  generate(compact_plan(in_steps, "KMvKK"));
  CHECK(files_in(in_steps.path()) == files_in(at_once.path()));
}

TEST_CASE("A plan has just what its materials depend on, in order", "[generator]") {
  const TempFolder folder;
  std::vector<std::string> names;
  for (const Job& job : plan_for(folder, "english", "KvKM", false).jobs) names.push_back(name_of(job.pair.material));
  CHECK(names == std::vector<std::string>{"KvK", "MvK", "KKvK", "KMvK"});
  generate(plan_for(folder, "english", "KKvK", false));
  CHECK(plan_for(folder, "english", "KvKM", false).jobs.size() == 2);
}

TEST_CASE("Ten English pieces can be planned, but not built in a gigabyte", "[generator]") {
  const TempFolder folder;
  const Variant english = variant_named("english");
  const Plan plan = make_plan(folder.path(), english, {materials_up_to(english, 10)});
  CHECK(plan.cost().positions > 30'000'000'000'000);
  CHECK_THROWS_AS(generate(plan, {.memory = 1 << 30}), LimitExceeded);
}

}  // namespace crownhead::test
