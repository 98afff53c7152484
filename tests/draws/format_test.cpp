#include "crownhead/notation/rule_file.hpp"
#include "crownhead/verify/verifier.hpp"
#include "tests/draws/ruled_tables.hpp"

namespace crownhead::test {
namespace {

TEST_CASE("Tables written in the first format under draw rules still open, and hold the right values") {
  const std::filesystem::path folder = source_folder() / "tests/data/format-1-draw-rules";
  const auto [name, largest] = GENERATE(table<std::string, std::string>({{"english", "KKvK"},
                                                                         {"frisian", "KvK"},
                                                                         {"international", "KvK"},
                                                                         {"russian", "KvK"},
                                                                         {"runs.toml", "KMvK"},
                                                                         {"counts.toml", "KMvM"}}));
  const Variant variant = load_variant(is_rule_file(name) ? (folder / name).string() : name);
  const Tablebase plain(folder, variant);
  const Tablebase ruled = plain.under(*official_draw_rules(variant));
  const std::vector<Material> materials = ruled.materials(Metric::dtc);
  REQUIRE(std::ranges::count(materials, parse_material(variant, largest)) == 1);
  for (const MaterialReport& report : verify_tables(ruled, materials, {.level = VerifyLevel::deep})) {
    INFO(name << ' ' << name_of(report.material) << ' ' << (report.ok() ? "" : report.faults[0].message));
    CHECK(report.ok());
    CHECK(report.positions >= position_count(variant, report.material));
  }
}

TEST_CASE("Tables under draw rules that are built today have the digests of the first format's") {
  const std::filesystem::path folder = source_folder() / "tests/data/format-1-draw-rules";
  const Variant variant = load_variant((folder / GENERATE("runs.toml", "counts.toml")).string());
  const Tablebase stored = Tablebase(folder, variant).under(*official_draw_rules(variant));
  const Tablebase built = RuledTables(variant, stored.rules(), stored.materials()).ruled;
  DigestList list;
  for (const MaterialReport& report : verify_tables(stored, stored.materials(), {.level = VerifyLevel::digests})) {
    list.set(variant, report.material, report.digests, stored.rules());
  }
  for (const MaterialReport& report :
       verify_tables(built, stored.materials(), {.level = VerifyLevel::deep, .digests = &list})) {
    INFO(variant.name() << ' ' << name_of(report.material));
    CHECK(report.ok());
    CHECK(report.digests_matched == 2);
  }
}

}  // namespace
}  // namespace crownhead::test
