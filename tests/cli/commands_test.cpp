#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

std::vector<nlohmann::json> objects_in(const Finished& run) {
  std::vector<nlohmann::json> objects;
  for (const std::string& line : run.lines()) objects.push_back(nlohmann::json::parse(line));
  return objects;
}

}  // namespace

TEST_CASE("generate says what it needs, builds, and then has nothing to do", "[cli]") {
  const TempFolder folder;
  const Finished first = run_crownhead({"generate", "KvK", "--dtw", "--dir", folder.path()});
  CHECK(first.status == 0);
  CHECK(first.out.empty());
  CHECK_THAT(first.err, ContainsSubstring("of disk") && ContainsSubstring("of memory"));
  CHECK_THAT(run_crownhead({"generate", "KvK", "--dir", folder.path()}).err, ContainsSubstring("nothing to do"));

  const nlohmann::json stats = objects_in(run_crownhead({"stats", "--json", "--dir", folder.path()})).at(0);
  CHECK(stats["material"] == "KvK");
  CHECK(std::vector<int>{stats["wins"], stats["draws"], stats["losses"], stats["longest_win"], stats["longest_loss"]} ==
        std::vector{230, 654, 108, 11, 10});
  CHECK(stats["bytes"] == std::filesystem::file_size(folder.path() / "english/KvK.wdl") +
                              std::filesystem::file_size(folder.path() / "english/KvK.dtw"));
  CHECK_THAT(run_crownhead({"stats", "KvK", "--dir", folder.path()}).out, ContainsSubstring("longest win: 11, in W:"));
}

TEST_CASE("generate removes the journal of a build that was killed after its last table", "[cli]") {
  const TempFolder folder;
  std::vector<std::string> command{"generate", "KvK", "--dir", folder.path()};
  if (GENERATE(false, true)) command.insert(command.end(), {"--draw-rules", "official"});
  REQUIRE(run_crownhead(command).status == 0);
  const std::filesystem::path journal = folder.path() / "english/KvK.wdl.part";
  write_file(journal, "left");
  command.emplace_back("--dry-run");
  CHECK(run_crownhead(command).status == 0);
  CHECK(std::filesystem::exists(journal));
  command.pop_back();
  CHECK_THAT(run_crownhead(command).err, ContainsSubstring("nothing to do"));
  CHECK_FALSE(std::filesystem::exists(journal));
}

TEST_CASE("A dry run lists each table with its needs, and writes nothing", "[cli]") {
  const TempFolder folder;
  const auto tables = objects_in(run_crownhead({"generate", "KKvK", "--dry-run", "--json", "--dir", folder.path()}));
  REQUIRE(tables.size() == 3);
  CHECK(tables[1]["material"] == "KKvK");
  CHECK(tables[1]["needs"] == nlohmann::json::array({"KvK"}));
  CHECK(tables[1]["positions"] == 14880);
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("probe builds a small table, says so, and answers", "[cli]") {
  const Finished run = run_crownhead({"probe", "W:WK19,K23:B12,K28", "B:WK19,K23:B12,K28", "--json"});
  CHECK(run.status == 0);
  CHECK_THAT(run.err, ContainsSubstring("building"));
  CHECK(objects_in(run).at(0)["wdl"] == "win");
  CHECK(objects_in(run).at(1)["wdl"] == "draw");
}

TEST_CASE("perft counts from the start or from a FEN", "[cli]") {
  CHECK(objects_in(run_crownhead({"perft", "5", "--json"})).at(0)["nodes"] == 7361);
  CHECK(run_crownhead({"perft", "1", "W:Wh6:Bd2,c5,g7", "--variant", "russian"}).out == "1\n");
}

TEST_CASE("A number with a leading zero is decimal", "[cli]") {
  CHECK(objects_in(run_crownhead({"perft", "010", "W:W5:B", "--json"})).at(0)["depth"] == 10);
}

TEST_CASE("A move has its position's distances when the other side has no pieces", "[cli]") {
  const nlohmann::json answer = objects_in(run_crownhead({"probe", "W:W28:B", "--moves", "--json"})).at(0);
  CHECK(answer["dtc"] == 1);
  CHECK(answer["moves"].at(0)["dtc"] == 1);
}

TEST_CASE("A deep verification of a sample says that it is one", "[cli]") {
  const TempFolder folder;
  REQUIRE(run_crownhead({"generate", "KvK", "--dir", folder.path()}).status == 0);
  CHECK_THAT(run_crownhead({"verify", "--deep", "--sample", "3", "--dir", folder.path()}).out,
             ContainsSubstring("no proof"));
  CHECK(objects_in(run_crownhead({"verify", "--deep", "--sample", "3", "--json", "--dir", folder.path()}))
            .at(0)["sampled"] == true);
  CHECK(objects_in(run_crownhead({"verify", "--deep", "--json", "--dir", folder.path()})).at(0)["sampled"] == false);
}

TEST_CASE("variants lists every game and its losing form", "[cli]") {
  const auto variants = objects_in(run_crownhead({"variants", "--json"}));
  REQUIRE(variants.size() == 75);
  CHECK(variants[0]["name"] == "english");
  CHECK(variants[25]["rules"]["losing"] == true);
}

TEST_CASE("The exit status tells the kind of failure", "[cli]") {
  const auto [line, status, message] = GENERATE(table<std::string, int, std::string>({
      {"", 2, "generate"},
      {"generate", 2, "--pieces"},
      {"generate --pieces 3 --fast", 2, "--fast"},
      {"generate --pieces 3 --threads 0", 2, "1 to 4096"},
      {"generate --pieces 13", 1, "2 to 12"},
      {"generate --pieces -3", 1, "too few pieces"},
      {"generate --pieces 4294967298", 1, "4294967298 pieces"},
      {"generate --pieces 0x3", 2, "--pieces: '0x3' is not a whole number"},
      {"generate 4", 2, "goes after --pieces"},
      {"generate --pieces 3 --memory lots", 2, "--memory: 'lots' is not a size"},
      {"probe W:WK1:BK32 --cache lots", 2, "--cache: 'lots' is not a size"},
      {"prob W:WK1:BK32", 2, "unknown command 'prob'"},
      {"probe W:WKa1:BKb8", 1, "another variant"},
      {"probe W:WK1:BK32 --variant absent.toml", 3, "No such file"},
      {"generate --pieces 7 --memory 100M", 1, "needs at least"},
      {"generate --pieces 2 --variant chess", 1, "english, italian"},
      {"generate --pieces 2 --dir /dev/null/tables", 3, "/dev/null/tables"},
      {"probe W:W3:B10", 1, "crowning row"},
      {"probe W:WK1:BK32 --no-generate", 3, "crownhead generate KvK"},
      {"probe B:W30,K31,K32:BK20,21,K22,K23 --dtw --no-generate", 3, "crownhead generate KKKMvKKM --dtw"},
      {"--describe csh", 2, "man, bash, zsh or fish"},
      {"--describe man >/dev/full", 3, "cannot write"},
      {"stats KvK", 3, "KvK.wdl is missing"},
      {"variants >/dev/full", 3, "cannot write"},
  }));
  const Finished run = run_shell("\"$CROWNHEAD\" " + line);
  INFO(line);
  CHECK(run.status == status);
  CHECK_THAT(run.err, ContainsSubstring(message));
}

}  // namespace crownhead::test
