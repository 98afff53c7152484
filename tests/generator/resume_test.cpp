#include <fmt/format.h>
#include <sys/stat.h>

#include "generator/solver/panel.hpp"
#include "generator/storage/journal.hpp"
#include "platform/text.hpp"
#include "tests/generator/built_files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

std::filesystem::path journal_of(const Plan& plan, TableId pair) {
  return table_path(plan.folder, plan.variant, pair).string() + ".part";
}

void flip_bit(const std::filesystem::path& path, std::uint64_t offset) {
  const File file = File::open_to_write(path);
  Bytes byte = file.read(offset, 1);
  byte.at(0) ^= 4;
  file.write(offset, byte);
}

/// A build whose last pair has many patches.
struct PatchedBuild {
  TempFolder folder;
  Plan plan = plan_for(folder, "english", "KMMvK", false);
  TableId last = plan.jobs.back().pair;
  std::filesystem::path journal = journal_of(plan, last);

  /// Calls `act` with the size of the journal after each patch, once ten are in it.
  void run(const std::function<void(const std::vector<std::uint64_t>&)>& act, StopToken stop = {}) const {
    std::vector<std::uint64_t> ends;
    const auto on_progress = [&](const Progress& progress) {
      if (progress.table != last) return;
      ends.push_back(std::filesystem::file_size(journal));
      if (ends.size() == 10) act(ends);
    };
    generate(plan, {.threads = 1, .on_progress = on_progress, .stop = std::move(stop), .panel_size = 512});
  }

  /// Runs it again to the end, and says how many patches were taken over.
  [[nodiscard]] int finish(std::uint64_t panel_size = 512) const {
    static const Files expected = built("english", "KMMvK", false, {});
    int resumed = 0;
    const auto on_progress = [&](const Progress& progress) { resumed += progress.positions_per_second == 0 ? 1 : 0; };
    generate(plan_for(folder, "english", "KMMvK", false), {.on_progress = on_progress, .panel_size = panel_size});
    CHECK(files_in(folder.path()) == expected);
    return resumed;
  }
};

}  // namespace

TEST_CASE("A stopped build resumes inside a table, even with a torn journal", "[generator]") {
  const PatchedBuild build;
  StopSource stop;
  CHECK_THROWS_AS(build.run([&](const auto&) { stop.request_stop(); }, stop.get_token()), Cancelled);
  CHECK_FALSE(is_finished(build.folder.path(), build.plan.variant, build.last));
  std::filesystem::resize_file(build.journal, std::filesystem::file_size(build.journal) - 3);
  const std::uint64_t panel_size = GENERATE(512, 1024);
  CHECK(build.finish(panel_size) == (panel_size == 512 ? 9 : 0));
}

TEST_CASE("A bit that flips in the journal during a build never reaches a table", "[generator]") {
  const PatchedBuild build;
  // The first block of the fourth patch lies right behind that record's head of 32 bytes.
  CHECK_THROWS_WITH(build.run([&](const std::vector<std::uint64_t>& ends) { flip_bit(build.journal, ends[2] + 33); }),
                    ContainsSubstring("KMMvK.wdl.part was damaged while in use"));
  CHECK(build.finish() == 3);
}

TEST_CASE("A large journal shrinks while its tables are written, and a stop then loses nothing", "[generator][large]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "international", "KKMvKK", false);
  const TableId last = plan.jobs.back().pair;
  const std::filesystem::path journal = journal_of(plan, last);
  const auto share_on_disk = [&] {
    struct stat status{};
    return ::stat(journal.c_str(), &status) == 0 ? 512.0 * status.st_blocks / status.st_size : 1;
  };
  // Once within the first table, and then with that one finished.
  for (const double share : {0.9, 0.4}) {
    StopSource stop;
    const auto on_progress = [&](const Progress& progress) {
      if (progress.table == last && progress.positions == progress.total && share_on_disk() < share)
        stop.request_stop();
    };
    REQUIRE_THROWS_AS(
        generate(plan, {.threads = 1, .on_progress = on_progress, .stop = stop.get_token(), .most_copied_bytes = 8192}),
        Cancelled);
  }
  double solved_again = 0;
  const auto on_progress = [&](const Progress& progress) { solved_again += progress.positions_per_second; };
  generate(plan_for(folder, "international", "KKMvKK", false), {.on_progress = on_progress});
  CHECK(solved_again == 0);
  CHECK(files_in(folder.path()) == built("international", "KKMvKK", false, {}));
}

TEST_CASE("A build that carries on does not ask again for the room that its journal has", "[generator]") {
  const TempFolder folder;
  Plan plan = plan_for(folder, "english", "KvK", false);
  const std::uint64_t too_much = 2 * std::filesystem::space(folder.path()).available;
  plan.jobs.at(0).cost.disk = too_much;
  CHECK_THROWS_AS(require_room(plan, {}), LimitExceeded);
  create_folder(variant_folder(folder.path(), plan.variant));
  File::open_to_write(journal_of(plan, plan.jobs[0].pair)).resize(too_much);
  CHECK_NOTHROW(require_room(plan, {}));
}

TEST_CASE("A pair waits for a missing table, even if all the tables between the two are there", "[generator]") {
  const TempFolder folder;
  const Plan whole = plan_for(folder, "english", "KKKvK", false);
  generate(whole);
  const Files expected = files_in(folder.path());
  for (const char* name : {"KvK", "KKKvK", "KvKKK"})
    std::filesystem::remove(table_path(folder.path(), whole.variant, {parse_material(whole.variant, name)}));

  // The smallest pair is held back until its job has asked for it many times.
  std::optional<Journal> held = Journal::try_lock(folder.path(), whole.variant, whole.jobs.front().pair);
  int waits = 0;
  const auto on_progress = [&](const Progress& progress) {
    if (progress.waiting && ++waits == 10) held.reset();
  };
  generate(plan_for(folder, "english", "KKKvK", false), {.threads = 2, .on_progress = on_progress});
  CHECK(files_in(folder.path()) == expected);
}

TEST_CASE("No bit of a journal can flip unseen between two runs", "[generator]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "english", "KvK", false);
  const TableId pair = plan.jobs.at(0).pair;
  create_folder(variant_folder(folder.path(), plan.variant));
  const auto resumed = [&] {
    Journal journal = Journal::try_lock(folder.path(), plan.variant, pair).value();
    journal.resume(1, {2, 2});
    return journal;
  };
  {
    Journal journal = resumed();
    const std::vector<PatchOutput> outputs{
        {pair.material, {}, {{0, journal.store({{}, {1, 2, 3}})}, {1, journal.store({Code::of(Outcome::win), {}})}}}};
    journal.finish_patch(0, outputs);
  }
  REQUIRE(resumed().read_block(pair.material, 0).bytes == Bytes{1, 2, 3});
  REQUIRE(resumed().read_block(pair.material, 1).uniform == Code::of(Outcome::win));
  const std::string sound = read_file(journal_of(plan, pair));
  for (std::size_t offset = 0; offset < sound.size(); ++offset) {
    write_file(journal_of(plan, pair), sound);
    flip_bit(journal_of(plan, pair), offset);
    INFO("byte " << offset);
    CHECK_FALSE(resumed().has_patch(0));
  }
}

TEST_CASE("A table whose values do not add up to its positions is not written", "[generator]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "english", "KvK", false);
  const TableId pair = plan.jobs.at(0).pair;
  create_folder(variant_folder(folder.path(), plan.variant));
  {
    const std::uint64_t panel_size = usual_panel_size(1, 64, Metric::wdl);
    Journal journal = Journal::try_lock(folder.path(), plan.variant, pair).value();
    journal.resume(panel_size << 32 | panel_size << 2, {1, 1});
    std::vector<PatchOutput> outputs{{pair.material}};
    outputs[0].tally.add(Code::of(Outcome::draw), 32 * 31 - 1);
    journal.finish_patch(0, outputs);
  }
  CHECK_THROWS_WITH(generate(plan), ContainsSubstring("991 values for 992 positions"));
  CHECK(files_in(folder.path()).empty());
  generate(plan);
  CHECK(files_in(folder.path()) == built("english", "KvK", false, {}));
}

TEST_CASE("What a killed build left beside whole tables is removed by the next", "[generator]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "english", "KKvK", true);
  generate(plan);
  const Files whole = files_in(folder.path());
  const std::filesystem::path tables = variant_folder(folder.path(), plan.variant);
  const auto build_nothing = [&] { generate(plan_for(folder, "english", "KvK", false)); };

  SECTION("journals, those of parts, and a table that was being converted") {
    create_folder(tables / "KKvK.dtw.parts");
    for (const char* name : {"KvK.wdl.part", "KKvK.dtw.parts/1-1-2", "KKvK.wdl.part", "KvKK.wdl.new"}) {
      write_file(tables / name, "left");
    }
    build_nothing();
    CHECK(files_in(folder.path()) == whole);
    CHECK_FALSE(std::filesystem::exists(tables / "KKvK.dtw.parts"));
  }
  SECTION("but not what another build holds") {
    const TableId pair{parse_material(plan.variant, "KKvK")};
    const Journal held = Journal::try_lock(folder.path(), plan.variant, pair).value();
    write_file(tables / "KvKK.wdl.new", "in the making");
    build_nothing();
    CHECK(files_in(folder.path()).size() == whole.size() + 2);
  }
  SECTION("nor the journal of a pair with a missing or damaged table") {
    write_file(tables / "KKvK.wdl.part", "needed");
    write_file(tables / "KKvK.dtw.part", "needed");
    std::filesystem::remove(tables / "KvKK.wdl");
    write_file(tables / "KvKK.dtw", "damaged");
    const Files before = files_in(folder.path());
    build_nothing();
    CHECK(files_in(folder.path()) == before);
  }
}

TEST_CASE("A killed build and a full disk leave only whole tables, and the next run carries on", "[generator][large]") {
  const TempFolder folder;
  const Plan plan = plan_for(folder, "english", "KMMvKM", false);
  const std::string command = "\"$CROWNHEAD\" generate KMMvKM --dir " + shell_word(folder.path().string());
  const Finished full = run_shell("ulimit -f 8; " + command);
  CHECK(full.status == 3);
  CHECK_THAT(full.err, ContainsSubstring("make room"));

  int killed_at_work = 0;
  {
    // However late a kill comes, the build has not finished, since it cannot have its last pair.
    const Journal held = Journal::try_lock(folder.path(), plan.variant, plan.jobs.back().pair).value();
    for (const char* material : {"KKKvKK", "KKKvKM", "KKMvKK", "KKMvKM", "KMMvKK"}) {
      const TableId pair{pair_of(parse_material(plan.variant, material))};
      const std::filesystem::path table = table_path(folder.path(), plan.variant, pair);
      const Finished killed = run_shell(fmt::format(
          "{0} & while kill -0 $! && [ ! -s {1}.part ] && [ ! -e {1} ]; do sleep 0.001; done; kill -KILL $!; wait $!",
          command, shell_word(table.string())));
      REQUIRE(killed.status == 128 + 9);
      killed_at_work += std::filesystem::exists(journal_of(plan, pair)) ? 1 : 0;
      const Tablebase tablebase(folder.path(), plan.variant);
      for (const Material whole : tablebase.materials()) CHECK_NOTHROW(tablebase.check({whole}));
    }
  }
  CHECK(killed_at_work > 0);
  CHECK(run_shell(command).status == 0);
  CHECK(files_in(folder.path()) == built("english", "KMMvKM", false, {}));
}

}  // namespace crownhead::test
