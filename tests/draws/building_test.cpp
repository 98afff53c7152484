// However tables under draw rules are built, the files are the same. values_test.cpp holds them against the reference.

#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "tests/generator/built_files.hpp"

namespace crownhead::test {
namespace {

struct RuledRequest {
  Variant variant;
  Request request;

  RuledRequest(const Variant& game, const DrawRules& rules, const std::string& material)
      : variant(game), request{.materials = {parse_material(game, material)}, .draw_rules = rules} {}

  [[nodiscard]] Plan plan(const TempFolder& folder) const { return make_plan(folder.path(), variant, request); }
  [[nodiscard]] Files files(const TempFolder& folder) const {
    return files_in(variant_folder(folder.path(), variant, request.draw_rules));
  }
  [[nodiscard]] Files built(const GenerateOptions& options = {}) const {
    const TempFolder folder;
    generate(plan(folder), options);
    return files(folder);
  }
};

RuledRequest built_in(const std::string& name, const std::string& set, const std::string& material) {
  const Variant variant = variant_named(name);
  return {variant, *load_draw_rules(variant, set), material};
}

RuledRequest from_rule_file(const std::string& text, const std::string& material) {
  const TempFolder folder;
  write_file(folder.path() / "house.toml", text);
  const Variant variant = load_variant((folder.path() / "house.toml").string());
  return {variant, *official_draw_rules(variant), material};
}

/// Between them they have every kind of entry, and counts so short that they change some blocks and leave others.
std::vector<RuledRequest> requests() {
  std::vector<RuledRequest> all{{variant_named("english"), {"official", 9}, "KMvKM"},
                                from_rule_file("base = 'frisian'\nsize = 6\n[draw_rules]\nking_limit = 2", "KMvKM"),
                                from_rule_file(R"(base = "russian"
[draw_rules]
quiet = 5
[[draw_rules.ending]]
materials = ["KKvK", "KMvK", "KvK", "KKvKK", "KKvKM", "KMvKM"]
plies = 7
group = 1
[[draw_rules.ending]]
materials = ["KMvMM", "KKvMM"]
plies = 9)",
                                               sanitized ? "KMvK" : "KMvMM")};
  if (sanitized) return all;
  all.push_back({variant_named("english"), {"official", 25}, "KMMvKM"});
  all.push_back({variant_named("russian"), {"official", 12}, "KMMvKM"});
  all.push_back({variant_named("turkish"), {"official", 6}, "KMvM"});
  all.push_back(built_in("russian", "official", "KMMvK"));
  all.push_back(built_in("russian", "lidraughts", "KMMvKK"));
  all.push_back(built_in("international", "official", "KKMvKK"));
  return all;
}

TEST_CASE("Under draw rules, what is passed over or read back gives the files that solving it gives") {
  for (const RuledRequest& wanted : requests()) {
    INFO(wanted.variant.name() << ' ' << name_of(wanted.request.materials.front()));
    // Without notes of the plain build, and with every sheet in memory, each crossing is solved and none is read back.
    const TempFolder solved;
    generate(make_plan(solved.path(), wanted.variant, {.materials = wanted.request.materials}));
    const Plan plan = wanted.plan(solved);
    generate(plan);
    const Files expected = wanted.files(solved);

    CHECK(wanted.built() == expected);
    CHECK(wanted.built({.panel_size = 512, .keep_sheets = false}) == expected);

    // As a cluster's jobs do.
    const TempFolder pair_by_pair;
    for (const Job& job : plan.jobs) {
      generate(make_plan(pair_by_pair.path(), wanted.variant,
                         {.materials = {job.pair.material}, .draw_rules = wanted.request.draw_rules}));
    }
    CHECK(wanted.files(pair_by_pair) == expected);
  }
}

TEST_CASE("The notes of a streamed crossing serve as well", "[large]") {
  const RuledRequest wanted{variant_named("english"), {"official", 9}, "KKvKM"};
  CHECK(wanted.built({.stream_crossings = true}) == wanted.built());
}

TEST_CASE("A build under draw rules that is stopped carries on inside its pair", "[large]") {
  const RuledRequest wanted =
      GENERATE(built_in("russian", "official", "KMMvK"), built_in("frisian", "official", "KMMvK"));
  const TempFolder folder;
  const Plan plan = wanted.plan(folder);
  const TableId last = plan.jobs.back().pair;
  const std::filesystem::path journal = table_path(folder.path(), wanted.variant, last, wanted.request.draw_rules) +=
      ".part";
  StopSource stop;
  int patches = 0;
  const auto stop_at_the_tenth = [&](const Progress& progress) {
    if (progress.table == last && std::filesystem::exists(journal) && ++patches == 10) stop.request_stop();
  };
  REQUIRE_THROWS_AS(
      generate(plan, {.threads = 1, .on_progress = stop_at_the_tenth, .stop = stop.get_token(), .panel_size = 512}),
      Cancelled);

  const Plan rest = wanted.plan(folder);
  CHECK(rest.jobs.size() == 1);
  int resumed = 0;
  const auto count_resumed = [&](const Progress& progress) { resumed += progress.positions_per_second == 0 ? 1 : 0; };
  generate(rest, {.on_progress = count_resumed, .panel_size = 512});
  CHECK(resumed == 10);
  const Files whole = wanted.files(folder);
  CHECK(whole == wanted.built());

  write_file(journal, "left by a kill after the files were written");
  generate(wanted.plan(folder));
  CHECK(wanted.files(folder) == whole);
}

TEST_CASE("A pair under draw rules can be solved in parts", "[large]") {
  RuledRequest wanted = built_in("russian", "official", "KMvKM");
  const Files expected = wanted.built();
  const TempFolder folder;
  for (const PairPart part : {PairPart{1, 2, 2}, PairPart{2, 2, 2}}) {
    wanted.request.part = part;
    generate(wanted.plan(folder), {.panel_size = 512});
    CHECK_FALSE(wanted.files(folder).contains("KMvKM.wdl"));
  }
  wanted.request.part.reset();
  double own_pace = 0;
  const auto on_progress = [&](const Progress& progress) { own_pace += progress.positions_per_second; };
  generate(wanted.plan(folder), {.on_progress = on_progress, .panel_size = 512});
  CHECK(own_pace == 0);
  CHECK(wanted.files(folder) == expected);
}

TEST_CASE("Six pieces under the official rules ask for no more memory than a workstation has") {
  for (const char* name : {"russian", "frisian"}) {
    const Variant variant = variant_named(name);
    const Request request{.materials = materials_up_to(variant, 6), .draw_rules = *official_draw_rules(variant)};
    CHECK(make_plan("nowhere", variant, request).cost().least_memory < std::uint64_t{4} << 30);
  }
}

}  // namespace
}  // namespace crownhead::test
