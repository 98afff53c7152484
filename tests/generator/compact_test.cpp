#include <random>

#include "compression/block_reader.hpp"
#include "compression/learned/learned_codec.hpp"
#include "compression/paged/paged_file.hpp"
#include "tests/generator/built_files.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

/// Small tables then take the paths of large ones.
GenerateOptions with_models() { return {.most_positions_with_wins = 0, .samples_for_every_model = 5000}; }

BlockReader blocks_of(const Plan& plan, TableId id) {
  return {File::open_to_read(table_path(plan.folder, plan.variant, id)).value(),
          plan.variant,
          id,
          {plan.variant, id.material}};
}

int learned_blocks(const Plan& plan, TableId id) {
  const BlockReader table = blocks_of(plan, id);
  int count = 0;
  for (std::uint64_t block = 0; block < table.grid().block_count(); ++block)
    count += is_learned(table.read(block)) ? 1 : 0;
  return count;
}

/// Standard tables, and a plan to make the last pair of them compact.
struct HalfPacked {
  TempFolder folder;
  Variant english = variant_named("english");
  Request request{.materials = {parse_material(english, "KKvKK")}, .compact = true};
  TableId table{request.materials[0]};
  std::filesystem::path path = table_path(folder.path(), english, table);

  HalfPacked() {
    generate(make_plan(folder.path(), english, {.materials = {parse_material(english, "KKvK")}, .compact = true}));
    generate(make_plan(folder.path(), english, {.materials = request.materials}));
  }

  /// Stops once all the blocks are in the journal and the new file is written, before it is read back.
  void stop_before_the_end() const {
    GenerateOptions options = with_models();
    options.on_progress = [&](const Progress&) {
      if (std::filesystem::exists(path.string() + ".new")) throw Cancelled("stopped");
    };
    REQUIRE_THROWS_AS(generate(make_plan(folder.path(), english, request), options), Cancelled);
    REQUIRE(is_finished(folder.path(), english, table));
  }
};

}  // namespace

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
  CHECK(std::ranges::none_of(conversion.jobs, &Job::is_plain));
  generate(conversion);
  CHECK(make_plan(folder.path(), plan.variant, request).empty());

  const Tablebase compact(folder.path(), plan.variant);
  std::uint64_t bytes = 0;
  std::uint64_t standard_bytes = 0;
  for (const Material table : compact.materials()) {
    bytes += compact.summary({table}).bytes;
    CHECK(compact.summary({table}).bytes <= standard.summary({table}).bytes);
    standard_bytes += standard.summary({table}).bytes;
    int wrong = 0;
    TableIndex(plan.variant, table).for_each([&](TableCell cell, const Position& position) {
      if (!sanitized || cell.row % 16 == 0) wrong += compact.wdl(position) == standard.wdl(position) ? 0 : 1;
    });
    CHECK(wrong == 0);
  }
  CHECK(bytes < standard_bytes);
  CHECK(plan_for(folder, name, material, false).empty());
  std::swap(request.compact, request.standard);
  const Plan back = make_plan(folder.path(), plan.variant, request);
  CHECK(std::ranges::count(back.jobs, JobKind::expand, &Job::kind) == std::ssize(back.jobs));
  generate(back, {.panel_size = 512});
  CHECK(files_in(folder.path()) == standard_files);
}

TEST_CASE("A compact folder can grow, and stays compact", "[generator]") {
  const Variant english = variant_named("english");
  const auto compact_plan = [&](const TempFolder& folder, const char* material) {
    return make_plan(folder.path(), english, {.materials = {parse_material(english, material)}, .compact = true});
  };
  const TempFolder at_once;
  const TempFolder in_steps;
  generate(compact_plan(at_once, "KMvKK"));
  generate(compact_plan(in_steps, "KKvKK"));
  const Tablebase tablebase(in_steps.path(), english);
  generate(make_plan(in_steps.path(), english, {.materials = {parse_material(english, "KMvKK")}}));
  CHECK(tablebase.summary({parse_material(english, "KKvKK")}).compact);
  generate(compact_plan(in_steps, "KMvKK"));
  CHECK(files_in(in_steps.path()) == files_in(at_once.path()));
}

TEST_CASE("Learned tables give every value and distance, and turn back into the same files", "[generator][games]") {
  for (const Variant& variant : games_to_try(sanitized ? std::set<std::string>{"english"}
                                                       : std::set<std::string>{"english", "frisian", "turkish"})) {
    INFO(variant.name());
    const TempFolder folder;
    Request request{.materials = {parse_material(variant, sanitized ? "MvM" : "MMvM")}, .dtw = true, .dtc = true};
    const Tablebase standard = shared_tables(variant, request);
    generate(make_plan(folder.path(), variant, request), with_models());
    const Files standard_files = files_in(folder.path());
    request.compact = true;
    const Plan plan = make_plan(folder.path(), variant, request);
    generate(plan, with_models());
    const Tablebase compact(folder.path(), variant);
    for (const Metric metric : {Metric::wdl, Metric::dtw}) {
      CHECK(std::ranges::any_of(compact.materials(),
                                [&](Material material) { return learned_blocks(plan, {material, metric}) > 0; }));
    }
    std::mt19937_64 random(1);
    for (const Material material : compact.materials()) {
      const TableIndex index(variant, material);
      for (int trial = 0; trial < 300; ++trial) {
        const Position position =
            index.unrank(index.rank(index.sample(random)), trial % 2 == 0 ? Colour::white : Colour::black).value();
        REQUIRE(compact.probe(position) == standard.probe(position));
      }
    }
    std::swap(request.compact, request.standard);
    generate(make_plan(folder.path(), variant, request), with_models());
    CHECK(files_in(folder.path()) == standard_files);
  }
}

TEST_CASE("A build goes on from learned tables, and writes what it would have from standard ones",
          "[generator][large]") {
  const std::string name = GENERATE("english", "russian-losing");
  const TempFolder folder;
  Plan plan = plan_for(folder, name, "KMvKK", true);
  plan.request.compact = true;
  generate(make_plan(folder.path(), plan.variant, plan.request), with_models());
  const Files compact = files_in(folder.path());
  generate(plan_for(folder, name, "KMvKM", true), with_models());
  const Files mixed = files_in(folder.path());
  for (const auto& [file, sum] : built(name, "KMvKM", true, with_models())) {
    CHECK(mixed.at(file) == (compact.contains(file) ? compact.at(file) : sum));
  }
}

TEST_CASE("Training makes a block far smaller, and alike on any number of threads", "[generator][large]") {
  const auto size_on = [](int threads) {
    const TempFolder folder;
    Plan plan = plan_for(folder, "english", "KKvKK", false);
    plan.request.compact = true;
    generate(make_plan(folder.path(), plan.variant, plan.request),
             {.threads = threads, .samples_for_every_model = 1'000'000});
    const BlockReader table = blocks_of(plan, {plan.request.materials[0]});
    return std::pair(table.read(0).bytes.size(), files_in(folder.path()));
  };
  const auto one = size_on(1);
  CHECK(one.first > 0);
  CHECK(one.first < 400);
  CHECK(size_on(3) == one);
}

TEST_CASE("Packing that was stopped goes on with the model and the blocks that it had", "[generator]") {
  const HalfPacked tables;
  tables.stop_before_the_end();
  generate(make_plan(tables.folder.path(), tables.english, {.materials = tables.request.materials}));
  const Plan plan = make_plan(tables.folder.path(), tables.english, tables.request);
  GenerateOptions other = with_models();  // would train another
  other.width_of_every_model = 64;
  generate(plan, other);
  const HalfPacked unstopped;
  generate(make_plan(unstopped.folder.path(), unstopped.english, unstopped.request), with_models());
  CHECK(learned_blocks(plan, tables.table) > 0);
  CHECK(files_in(tables.folder.path()) == files_in(unstopped.folder.path()));
}

TEST_CASE("A compact file with a cell that reads back wrongly does not replace its table", "[generator]") {
  const HalfPacked tables;
  tables.stop_before_the_end();
  const Plan plan = make_plan(tables.folder.path(), tables.english, tables.request);
  {
    // The journal's blocks become wrong in one cell, by a change of the table that they were made from.
    const BlockReader old = blocks_of(plan, tables.table);
    const CellMask stored = old.stored_cells(0);
    BlockValues values = old.decode(old.read(0), 0, stored);
    const auto word = std::ranges::find_if(values.outcomes, [](OutcomeBits bits) { return bits.losses != 0; });
    word->losses &= word->losses - 1;
    write_table_file(tables.path, tables.english, tables.table,
                     {Form::whole, old.table().tally(), 1,
                      [&](std::uint64_t) { return encode_paged_block(values, stored, Form::whole); }});
  }
  const std::string before = read_file(tables.path);
  CHECK_THROWS_WITH(generate(plan, with_models()), ContainsSubstring("reads back wrongly"));
  CHECK(read_file(tables.path) == before);
  generate(plan, with_models());
  CHECK(learned_blocks(plan, tables.table) > 0);
}

TEST_CASE("A changed bit in any page of a learned table is an error", "[generator]") {
  const HalfPacked tables;
  generate(make_plan(tables.folder.path(), tables.english, tables.request), {.samples_for_every_model = 50'000});
  const Tablebase standard = shared_tables(tables.english, {.materials = tables.request.materials});
  const std::string sound = read_file(tables.path);
  const TableIndex index(tables.english, tables.table.material);
  REQUIRE(sound.size() > 2 * 4096);
  for (std::size_t offset = 200; offset < sound.size(); offset += 4096) {
    std::string damaged = sound;
    damaged[offset] ^= 16;
    write_file(tables.path, damaged);
    const Tablebase compact(tables.folder.path(), tables.english);
    std::mt19937_64 random(offset);
    const auto probe_many = [&] {
      for (int trial = 0; trial < 5000; ++trial) {
        const Position position = index.sample(random);
        if (compact.wdl(position) != standard.wdl(position)) return;
      }
    };
    CHECK_THROWS_AS(probe_many(), CorruptTable);
  }
}

}  // namespace crownhead::test
