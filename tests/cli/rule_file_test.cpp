#include "crownhead/notation/rule_file.hpp"

#include "tests/support/program.hpp"
#include "tests/support/support.hpp"

namespace crownhead {
namespace {

constexpr const char* flying_rules = "base = \"english\"\nking = \"flying\"\n";
constexpr const char* losing_rules = "base = \"english\"\nlosing = true\n";

struct RuleFolder {
  test::TempFolder temp;

  [[nodiscard]] std::string add(const std::string& name, const std::string& text) const {
    test::write_file(temp.path() / name, text);
    return temp.path() / name;
  }
  [[nodiscard]] int run(std::vector<std::string> arguments, const std::string& rules) const {
    arguments.insert(arguments.end(), {"--variant", rules, "--dir", temp.path()});
    return test::run_crownhead(arguments).status;
  }
};

TEST_CASE("A rule file is read however it is named and saved", "[rule_file]") {
  const RuleFolder folder;
  const Rules flying = parse_rule_file(flying_rules, "fly").rules();
  const Variant shouted = load_variant(folder.add("FLY.TOML", flying_rules));
  CHECK(shouted.name() == "fly");
  CHECK(shouted.rules() == flying);
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string_view(flying_rules)) utf16 += {c, '\0'};
  CHECK(load_variant(folder.add("notepad.toml", utf16)).rules() == flying);
  CHECK(load_variant(folder.add("latin.toml", "# r\xE8gles\r\n" + std::string(flying_rules))).rules() == flying);
  CHECK_THROWS_AS(load_variant(folder.add("long.toml", std::string(max_rule_file_bytes + 1, '#'))), InvalidVariant);
  CHECK_THROWS_AS(load_variant((folder.temp.path() / "none.toml").string()), StorageError);
}

TEST_CASE("Rule files named in other alphabets keep their tables apart", "[rule_file]") {
  const RuleFolder folder;
  const std::string flying = folder.add("дама.toml", flying_rules);
  const std::string losing = folder.add("игра.toml", losing_rules);
  CHECK(load_variant(flying).name() != load_variant(losing).name());
  for (const std::string& rules : {flying, losing}) CHECK(folder.run({"generate", "KvK"}, rules) == 0);
  for (const std::string& rules : {flying, losing}) CHECK(folder.run({"verify"}, rules) == 0);

  // Release 0.1 gave both the same folder. Its tables still serve the rules that made them.
  std::filesystem::remove_all(folder.temp.path() / load_variant(losing).name());
  std::filesystem::rename(folder.temp.path() / load_variant(flying).name(), folder.temp.path() / "________");
  CHECK(folder.run({"verify"}, flying) == 0);
  CHECK(folder.run({"generate", "KvK"}, losing) == 0);
  CHECK(std::filesystem::exists(folder.temp.path() / load_variant(losing).name() / "KvK.wdl"));
}

}  // namespace
}  // namespace crownhead
