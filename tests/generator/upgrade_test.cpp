#include "crownhead/platform/parallel.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "generator/solver/solved_tables.hpp"
#include "indexing/table_index.hpp"
#include "tests/generator/built_files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

/// A copy of the tables that the first release wrote.
struct OldFolder : TempFolder {
  explicit OldFolder(const char* fixtures = "tests/data/format-1") {
    std::filesystem::copy(source_folder() / fixtures, path(), std::filesystem::copy_options::recursive);
  }

  [[nodiscard]] int files_in_format_1() const {
    int count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path())) {
      const bool table = entry.is_regular_file() && entry.path().extension() != ".part";
      count += table && read_file(entry.path())[8] == 1 ? 1 : 0;
    }
    return count;
  }
};

/// Positions of the old tables to which the folder now gives another value.
int changed_values(const OldFolder& folder, const Variant& variant) {
  const Tablebase old(source_folder() / "tests/data/format-1", variant);
  const Tablebase now(folder.path(), variant);
  int changed = 0;
  for (const Material material : old.materials()) {
    TableIndex(variant, material).for_each([&](TableCell cell, const Position& position) {
      if ((cell.row + cell.column) % (sanitized ? 101 : 3) == 0)
        changed += old.probe(position) == now.probe(position) ? 0 : 1;
    });
  }
  return changed;
}

}  // namespace

TEST_CASE("An upgrade keeps every value and every form, in every variant of the folder", "[generator]") {
  const OldFolder folder;
  REQUIRE(folder.files_in_format_1() > 0);
  REQUIRE(run_crownhead({"generate", "--upgrade", "--dir", folder.path()}).status == 0);
  CHECK(folder.files_in_format_1() == 0);
  for (const char* name : {"canadian", "english", "russian"}) {
    const Variant variant = variant_named(name);
    CHECK(changed_values(folder, variant) == 0);
    CHECK(make_plan(folder.path(), variant, {.upgrade = true}).empty());
  }
  const Variant russian = variant_named("russian");
  CHECK(Tablebase(folder.path(), russian).summary({parse_material(russian, "KKvKM")}).compact);
}

TEST_CASE("An upgrade that is stopped anywhere leaves right values, and ends with the files of a new build",
          "[generator]") {
  const OldFolder folder;
  const Variant english = variant_named("english");
  int stops = 0;
  for (Plan plan = make_plan(folder.path(), english, {.upgrade = true}); !plan.empty();
       plan = make_plan(folder.path(), english, {.upgrade = true})) {
    int reports = 0;
    try {
      generate(plan, {.on_progress =
                          [&](const Progress&) {
                            if (++reports == 5) throw Cancelled("stopped");
                          },
                      .most_positions_with_wins = 0});
    } catch (const Cancelled&) {
      ++stops;
    }
    REQUIRE(changed_values(folder, english) == 0);
  }
  CHECK(stops > 1);
  const Files upgraded = files_in(folder.path() / "english");
  for (const auto& [name, sum] : built("english", "KKvK", true, {.most_positions_with_wins = 0}))
    CHECK(upgraded.at(name) == sum);
}

TEST_CASE("Older compact tables become new ones, and stay compact and right wherever that is stopped",
          "[generator][large]") {
  const OldFolder folder(GENERATE("tests/data/format-1", "tests/data/format-2"));
  const Variant russian = variant_named("russian");
  const Material material = parse_material(russian, "KMvKK");
  int stops = 0;
  for (Plan plan = make_plan(folder.path(), russian, {.upgrade = true}); !plan.empty();
       plan = make_plan(folder.path(), russian, {.upgrade = true})) {
    int reports = 0;
    const auto stop_soon = [&](const Progress&) {
      if (++reports == 3 + stops) throw Cancelled("stopped");
    };
    try {
      generate(plan, {.threads = 1, .on_progress = stop_soon});
    } catch (const Cancelled&) {
      ++stops;
    }
    REQUIRE(Tablebase(folder.path(), russian).summary({material}).compact);
    REQUIRE(changed_values(folder, russian) == 0);
  }
  CHECK(stops > 3);
  generate(make_plan(folder.path(), russian, {.upgrade = true}));
  const Files upgraded = files_in(folder.path() / "russian");
  const TempFolder fresh;
  generate(make_plan(fresh.path(), russian, {.materials = {material}, .compact = true}));
  for (const auto& [name, sum] : files_in(fresh.path())) CHECK(upgraded.at(name) == sum);
  CHECK(std::ranges::all_of(upgraded, [](const auto& file) { return file.first.ends_with(".wdl"); }));
}

TEST_CASE("Tables of format 1 are made compact as new ones are", "[generator]") {
  const OldFolder folder;
  const TempFolder fresh;
  const Variant english = variant_named("english");
  const Request request{.materials = {parse_material(english, "KKvK")}, .dtw = true, .compact = true};
  for (const std::filesystem::path& path : {folder.path(), fresh.path()}) {
    generate(make_plan(path, english, request), {.most_positions_with_wins = 0, .samples_for_every_model = 2000});
  }
  const Files packed = files_in(folder.path() / "english");
  for (const auto& [name, sum] : files_in(fresh.path())) CHECK(packed.at(name) == sum);
}

TEST_CASE("A build reads a table rightly though it changes from the older compact form meanwhile",
          "[generator][large]") {
  const OldFolder folder("tests/data/format-2");
  const Variant russian = variant_named("russian");
  const Material material = parse_material(russian, "KKvKK");
  const GenerateOptions options;
  BuildContext build(folder.path(), russian, options, {std::uint64_t{1} << 28});
  const auto contents_of = [&](Known known) {
    const std::shared_ptr<PagedSheet> sheet = build.solved().sheet(material, known);
    Pager::Lease lease(build.pager());
    const std::uint8_t* const block = lease.block(*sheet, 0);
    return Bytes(block, block + sheet->grid().cells_per_block() / 4);
  };
  with_threads(1, [&] {
    const Bytes before = contents_of(Known::all);
    generate(make_plan(folder.path(), russian, {.upgrade = true}));
    build.solved().shelf().forget(material);
    // The old file's reader would ask for this sheet, and count on its wins.
    CHECK(contents_of(Known::kept_half) == before);
    CHECK(contents_of(Known::losses) != before);
  });
}

TEST_CASE("An upgrade keeps the wins of a distance table whose swapped one is missing", "[generator]") {
  const OldFolder folder;
  const Variant english = variant_named("english");
  std::filesystem::remove(folder.path() / "english/KvKK.dtw");
  const Position position = parse_fen(english, "W:WK1,K2:BK32");
  const std::optional<Plies> before = Tablebase(folder.path(), english).distance(position, Metric::dtw);
  generate(make_plan(folder.path(), english, {.upgrade = true}), {.most_positions_with_wins = 0});
  CHECK(before.has_value());
  CHECK(Tablebase(folder.path(), english).distance(position, Metric::dtw) == before);
}

TEST_CASE("A build goes on from format 1, standard or compact, and leaves it as it is", "[generator][large]") {
  const OldFolder folder;
  const std::string name = GENERATE("english", "russian");
  const Variant variant = variant_named(name);
  const int old_files = folder.files_in_format_1();
  const bool distances = name == "english";
  generate(make_plan(folder.path(), variant,
                     {.materials = {parse_material(variant, "KMvKM")}, .dtw = distances, .dtc = distances}));
  CHECK(folder.files_in_format_1() == old_files);
  const Files mixed = files_in(folder.path() / name);
  for (const auto& [file, sum] : built(name, "KMvKM", distances, {})) {
    if (read_file(folder.path() / name / file)[8] != 1) CHECK(mixed.at(file) == sum);
  }
}

TEST_CASE("A dtc of format 1 that ends at sideways steps is not used, and an upgrade solves it again", "[generator]") {
  const OldFolder folder("tests/data/format-1-sideways");
  const Variant turkish = variant_named("turkish");
  const TableId table{parse_material(turkish, "MvM"), Metric::dtc};
  const Tablebase tablebase(folder.path(), turkish);
  CHECK(tablebase.has({parse_material(turkish, "KvK"), Metric::dtc}));
  CHECK_THROWS_WITH(tablebase.summary(table), ContainsSubstring("sideways") && ContainsSubstring("generate MvM --dtc"));
  const std::filesystem::path journal = table_path(folder.path(), turkish, table) += ".part";
  write_file(journal, "of the solving again");
  generate(make_plan(folder.path(), turkish, {}));
  CHECK(std::filesystem::exists(journal));
  generate(make_plan(folder.path(), turkish, {.upgrade = true}));
  const TempFolder fresh;
  generate(make_plan(fresh.path(), turkish, {.materials = {table.material}, .dtc = true}));
  CHECK(files_in(folder.path()) == files_in(fresh.path()));
}

}  // namespace crownhead::test
