#include <nlohmann/json.hpp>

#include "crownhead/notation/pdn.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

using nlohmann::json;

std::string book() { return test::read_file(test::source_folder() / "tests/data/problems.pdn"); }

test::Finished check(const std::string& pdn, std::vector<std::string> arguments = {}) {
  const Tablebase tables = test::shared_tables(variant_named("english"), 3);
  arguments.insert(arguments.begin(), {"check", "-", "--dir", tables.folder().string()});
  return test::run_crownhead(arguments, pdn);
}

std::vector<json> reports(const std::string& pdn, std::vector<std::string> arguments = {}) {
  arguments.emplace_back("--json");
  std::vector<json> games;
  for (const std::string& line : check(pdn, arguments).lines()) games.push_back(json::parse(line));
  return games;
}

std::string verdicts(const std::vector<json>& games) {
  std::string text;
  for (const json& game : games) text += game.at("verdict").get<std::string>() + ' ';
  return text;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string utf16_of(const std::string& latin1, bool big_endian) {
  std::string bytes;
  for (const char c : latin1) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

TEST_CASE("Each game of a book gets its verdict, and a bad one its line and cause", "[check]") {
  const std::vector<json> games = reports(book());
  REQUIRE(verdicts(games) == "agrees refuted invalid agrees invalid unknown agrees ");
  CHECK(games[1]["game"] == 2);
  CHECK(games[1]["fen"] == "W:WK14,K15:BK1");
  CHECK(games[1]["claimed"] == "loss");
  CHECK(games[1]["wdl"] == "win");
  CHECK(games[2]["line"] == 15);
  CHECK_THAT(games[2]["error"], ContainsSubstring("man on own crowning row"));
  CHECK(games[4]["line"] == 25);
  CHECK_THAT(games[4]["error"], ContainsSubstring("White's move '10-11' is not legal"));
  CHECK(games[5]["wdl"].is_null());
  CHECK(games[6]["variant"] == "russian");

  const test::Finished run = check(book());
  CHECK(run.status == 1);
  CHECK_THAT(run.out, ContainsSubstring("2  refuted  The café problem, claimed for the wrong side: the claim is that "
                                        "Black wins, but White wins"));
  CHECK_THAT(run.out, ContainsSubstring("7 games: 3 agree, 1 refuted, 1 unknown, 2 invalid"));
  CHECK_THAT(check(book(), {"--brief"}).out, !ContainsSubstring("Two kings against one") && ContainsSubstring("café"));
}

// From 19 a king guards both ways out of 20; from anywhere else it lets the other reach the double corner.
TEST_CASE("Mistakes, only moves and duals are named", "[check]") {
  const json game = reports("[FEN \"W:WK18:BK16\"] 1. 18-15 16-20 2. 15-11 (2. 15-19) 20-24 0-1").at(0);
  const json& remarks = game["remarks"];
  REQUIRE(remarks.size() == 4);
  CHECK((remarks[0]["kind"] == "dual" && remarks[0]["alternatives"] == json::array({"18-23"})));
  CHECK((remarks[1]["kind"] == "mistake" && remarks[1]["move"] == "15-11" && remarks[1]["ply"] == 3));
  CHECK((remarks[1]["before"] == "win" && remarks[1]["after"] == "draw"));
  CHECK((remarks[2]["kind"] == "only_move" && remarks[2]["move"] == "15-19" && remarks[2]["variation"] == true));
  CHECK((remarks[3]["kind"] == "only_move" && remarks[3]["move"] == "20-24" && remarks[3]["before"] == "draw"));
  CHECK((game["ending"]["wdl"] == "draw" && game["ending"]["claimed"] == "win"));
}

TEST_CASE("Line ends, byte order marks and encodings change no report", "[check]") {
  const std::string latin1 = replaced(book(), "é", "\xE9");
  const std::string windows = replaced(latin1, "\n", "\r\n");
  const std::string expected = check(book(), {"--json"}).out;
  for (const std::string& bytes :
       {latin1, windows, replaced(book(), "\n", "\r"), "\xEF\xBB\xBF" + book(), "\xFF\xFE" + utf16_of(windows, false),
        "\xFE\xFF" + utf16_of(latin1, true), utf16_of(latin1, false)}) {
    CHECK(check(bytes, {"--json"}).out == expected);
  }
}

TEST_CASE("An annotated book keeps its verdicts and comments, and annotating it again changes nothing", "[check]") {
  const test::TempFolder folder;
  const std::string path = (folder.path() / "out.pdn").string();
  const std::string pdn = book() + "[Event \"Unreadable\"]\n1. 9-13 oops *\n";
  REQUIRE(check(pdn, {"--annotate", path}).status == 1);
  const std::string first = test::read_file(path);
  CHECK(verdicts(reports(first)) == verdicts(reports(pdn)));
  for (const char* part : {"A few small endings", "{not the way}", "{crownhead: refuted: ", "15-19!", "9-13 oops *"}) {
    CHECK_THAT(first, ContainsSubstring(part));
  }
  std::ignore = check(first, {"--annotate", path});
  const std::string second = test::read_file(path);
  std::ignore = check(second, {"--annotate", path});
  CHECK(test::read_file(path) == second);

  CHECK(test::run_crownhead({"check", path, "--annotate", path}).status == 2);
  CHECK(test::run_crownhead({"check", path + "x", "--annotate", path}).status == 3);
  CHECK(test::read_file(path) == second);
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("Small tables are built as needed, and others are named", "[check]") {
  const std::string problem = "[FEN \"W:WK14,K15:BK1\"] 0-1";
  const test::Finished built = test::run_crownhead({"check", "-"}, problem);
  CHECK(built.status == 0);
  CHECK_THAT(built.out, ContainsSubstring("1 agrees"));
  const test::TempFolder empty;
  const test::Finished bare = test::run_crownhead({"check", "-", "--no-generate", "--dir", empty.path()}, problem);
  CHECK_THAT(bare.out, ContainsSubstring("unknown  needs the table KKvK"));
  CHECK_THAT(bare.err, ContainsSubstring("crownhead generate KKvK"));
  CHECK(std::filesystem::is_empty(empty.path()));
  CHECK(reports("[FEN \"W:W25-28:B5-8\"] 0-1").at(0)["needs"] == "MMMMvMMMM");
}

TEST_CASE("What would be a guess is refused", "[check]") {
  CHECK_THAT(check("[Result \"1-0\"][FEN \"W:WK14:BK4\"] 0-1").out, ContainsSubstring("the Result tag says '1-0'"));
  CHECK(verdicts(reports("[GameType \"99\"] 1-0")) == "invalid ");
  CHECK(verdicts(reports("[FEN \"W:WK14:BK4\"] *")) == "unknown ");
  CHECK(reports("[GameType \"21\"] *", {"--variant", "italian"}).at(0)["variant"] == "italian");
  const test::Finished prose = check("Nothing but words\n");
  CHECK(prose.status == 1);
  CHECK_THAT(prose.err, ContainsSubstring("no PDN game"));
}

TEST_CASE("A bad variation is a warning, and a title cannot steer the terminal", "[check]") {
  const test::Finished run = check("[Event \"a\x1b[2Jb\"][FEN \"W:WK14:BK4\"]\n1. 14-10 (14-15) 0-1");
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring("line 2, in a variation: White's move '14-15'") && ContainsSubstring("a [2Jb"));
}

TEST_CASE("The best line of a probe is a game that check agrees with", "[check]") {
  const test::Finished line = test::run_crownhead({"probe", "W:WK14,K15:BK1", "B:WK14:BK1", "--line", "--pdn"});
  REQUIRE(line.status == 0);
  CHECK(read_pdn(line.out).at(0).main.moves.size() > 4);
  const std::vector<json> games = reports(line.out);
  CHECK(verdicts(games) == "agrees agrees ");
  CHECK(games.at(0)["ending"]["wdl"] == "loss");
  for (const json& remark : games[0]["remarks"]) CHECK(remark["kind"] != "mistake");
}

}  // namespace
}  // namespace crownhead
