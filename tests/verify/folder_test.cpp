#include <nlohmann/json.hpp>

#include "compression/ruled_file.hpp"
#include "crownhead/generator/generate.hpp"
#include "crownhead/notation/game_state.hpp"
#include "tests/support/program.hpp"
#include "verify/report_json.hpp"

namespace crownhead {
namespace {

struct CheckedFolder {
  explicit CheckedFolder(const char* name) : variant(variant_named(name)) {}

  void build(const char* material, const char* set) const {
    generate(make_plan(temp.path(), variant,
                       {.materials = named(material), .draw_rules = RuleChoice(variant, set).for_positions()}));
  }
  [[nodiscard]] std::vector<Material> named(const char* material) const { return {parse_material(variant, material)}; }
  [[nodiscard]] std::vector<MaterialReport> reports(const FolderCheck& check) const {
    return verify_folder({temp.path(), variant}, check);
  }
  /// Each report's material and rules, and the kind of its first fault.
  [[nodiscard]] std::string verdicts(const FolderCheck& check) const {
    std::string text;
    for (const MaterialReport& report : reports(check)) {
      text += name_of(report.material) + ' ' + report.draw_rules + ' ';
      text.append(report.ok() ? "ok" : name_of(report.faults.front().kind)).append("; ");
    }
    return text;
  }

  test::TempFolder temp;
  Variant variant;
};

TEST_CASE("A folder's plain tables are checked whatever the draw rules, and by default all the others", "[verify]") {
  const CheckedFolder folder("russian");
  CHECK_THROWS_WITH(folder.verdicts({}), ContainsSubstring("no tables in"));
  folder.build("KvM", "none");
  const std::string plain = folder.verdicts({});
  CHECK(std::ranges::count(plain, ';') == 3);
  CHECK_THROWS_WITH(folder.verdicts({.draw_rules = "official"}), ContainsSubstring("--draw-rules official"));
  folder.build("KvK", "official");
  folder.build("KvK", "lidraughts");
  CHECK(folder.verdicts({}) == plain + "KvK official ok; KvK lidraughts ok; ");
  CHECK(folder.verdicts({.draw_rules = "lidraughts"}) == plain + "KvK lidraughts ok; ");
  CHECK(folder.verdicts({.draw_rules = "none"}) == plain);
  CHECK(folder.verdicts({.materials = folder.named("KvM")}) == "KvM none ok; ");
  CHECK_THAT(folder.verdicts({.materials = folder.named("KvM"), .draw_rules = "official"}),
             ContainsSubstring("KvM official missing"));
}

TEST_CASE("A Frisian ending that is asked for must have its tables under the official rules", "[verify]") {
  const CheckedFolder folder("frisian");
  folder.build("KvK", "none");
  CHECK(folder.verdicts({}) == "KvK none ok; ");
  CHECK(folder.verdicts({.materials = folder.named("KvK")}) == "KvK none ok; KvK official missing; ");
  folder.build("KvK", "auto");
  CHECK(folder.verdicts({.materials = folder.named("KvK"), .deep = true}) == "KvK none ok; KvK official ok; ");
}

TEST_CASE("Digests under draw rules are published, and a wrong table does not match them", "[verify]") {
  const CheckedFolder folder("frisian");
  folder.build("KKvK", "official");
  const std::filesystem::path list = folder.temp.path() / "digests.tsv";
  const FolderCheck recording{.materials = folder.named("KKvK"), .record = list};
  const nlohmann::ordered_json json = report_json(folder.variant, folder.reports(recording).back());
  CHECK(json["draw_rules"] == "official");
  CHECK(json["digests_matched"] == 2);
  const std::string recorded = test::read_file(list);
  CHECK_THAT(recorded, ContainsSubstring("frisian/official\tKKvK\t" + json["digests"]["wdl"].get<std::string>()));

  // A sound file that claims that the rules make no difference.
  const DrawRules rules = *official_draw_rules(folder.variant);
  const TableId table{folder.named("KKvK").front()};
  const std::filesystem::path path = table_path(folder.temp.path(), folder.variant, table, rules);
  write_ruled_file(path, RuledFile(*File::open_to_read(path), folder.variant, rules, table).header(),
                   [](const FrameVisitor&) {});
  const std::string refused = "KKvK none ok; KKvK official wrong_digest; ";
  CHECK(folder.verdicts({.materials = recording.materials, .against = list}) == refused);
  CHECK(folder.verdicts(recording) == refused);
  CHECK(test::read_file(list) == recorded);
}

TEST_CASE("A sample under draw rules takes the dtc tables, which the command builds if they are small", "[verify]") {
  const CheckedFolder folder("english");
  folder.build("KKvKK", "official");
  CHECK(folder.verdicts({.materials = folder.named("KKvKK"), .sample = 50}) ==
        "KKvKK none ok; KKvKK official missing; ");
  const test::Finished sampled =
      test::run_crownhead({"verify", "--sample", "50", "--dir", folder.temp.path().string()});
  CHECK(sampled.status == 0);
  CHECK_THAT(sampled.out, ContainsSubstring("Under the official draw rules:"));
  CHECK(folder.verdicts({.materials = folder.named("KKvKK"), .sample = 50}) == "KKvKK none ok; KKvKK official ok; ");
}

TEST_CASE("Where no count runs, a sample needs no dtc table, and a proof still does", "[verify]") {
  const CheckedFolder folder("frisian");
  folder.build("KKvKK", "official");
  const FolderCheck sample{.materials = folder.named("KKvKK"), .sample = 500};
  CHECK(folder.verdicts(sample) == "KKvKK none ok; KKvKK official ok; ");
  CHECK(folder.reports(sample).back().positions == 500);
  CHECK(folder.verdicts({.materials = folder.named("KKvKK"), .deep = true}) ==
        "KKvKK none ok; KKvKK official missing; ");
}

TEST_CASE("Choices that do not go together are refused", "[verify]") {
  CHECK(FolderCheck{.deep = true, .sample = 5}.level() == VerifyLevel::sample);
  CHECK_THROWS_WITH(FolderCheck{.sample = 0}.level(), ContainsSubstring("from 1"));
  CHECK_THROWS_WITH(FolderCheck{.seed = 2}.level(), ContainsSubstring("goes with --sample"));
  CHECK_THROWS_WITH((FolderCheck{.digests = true, .sample = 5}.level()), ContainsSubstring("every value"));
}

}  // namespace
}  // namespace crownhead
