#include <algorithm>

#include "tests/support/program.hpp"
#include "tests/support/support.hpp"

// Values by search. With --no-generate on an empty folder, nothing else can give one.

namespace crownhead {
namespace {

test::Finished run_proving(std::vector<std::string> arguments, const std::string& input = "") {
  arguments.insert(arguments.end(), {"--no-generate", "--prove", "60"});
  return test::run_crownhead(arguments, input);
}

TEST_CASE("probe says where a value comes from, and searches only when it may", "[prove]") {
  const std::string corners = "W:WK1:BK32";
  CHECK_THAT(run_proving({"probe", corners, "--json"}).out,
             ContainsSubstring(R"("wdl":"draw","dtw":null,"dtc":null,"source":"search","at_least":"draw")"));
  CHECK_THAT(test::run_crownhead({"probe", corners, "--json"}).out, ContainsSubstring(R"("source":"table")"));
  CHECK(test::run_crownhead({"probe", corners, "--no-generate"}).status == 3);
  CHECK(test::run_crownhead({"probe", corners, "--prove", "-1"}).status == 2);
  CHECK(run_proving({"probe", "-", "--csv"}, corners).lines().at(1) ==
        '"' + corners + "\",draw,,,,,search,draw,draw,,,,none");
  CHECK_THAT(run_proving({"probe", "W:WK15:BK20", "--moves"}).out, ContainsSubstring("15-19  win   only move"));

  const test::Finished distance = run_proving({"probe", "W:WK15:BK20", "--dtw", "--json"});
  CHECK(distance.status == 3);
  CHECK_THAT(distance.out, ContainsSubstring(R"("error":)") && ContainsSubstring(R"("at_least":"win")"));

  // These are more pieces than any table has, and Black's men are blocked.
  const std::string blocked = "W:WK1,29,30,31,32:B21,22,23,24,25,26,27,28";
  CHECK_THAT(test::run_crownhead({"probe", blocked, "--json"}).out, ContainsSubstring(R"("source":"search")"));
  CHECK(test::run_crownhead({"probe", blocked, "--prove", "0"}).status == 1);
  CHECK(test::run_crownhead({"probe", "-"}, blocked).status == 1);
}

TEST_CASE("Under draw rules a proved win stands only if it comes in time", "[prove]") {
  const auto probed = [](const char* fen) { return run_proving({"probe", fen, "--draw-rules", "official", "--json"}); };
  CHECK_THAT(probed("W:WK15:BK20").out, ContainsSubstring(R"("wdl":"win")") && ContainsSubstring(R"("move":"15-19")"));
  const test::Finished late = probed("W:WK15:BK20:H79");
  CHECK(late.status == 0);
  CHECK_THAT(late.out, ContainsSubstring(R"("wdl":"draw")") && ContainsSubstring(R"("rule":"quiet count")"));
  const std::string book = "[FEN \"W:WK15:BK20\"] 0-1\n[FEN \"W:WK15:BK20:H79\"] 0-1\n[FEN \"W:WK15:BK20:H79\"] 1-0\n";
  CHECK_THAT(run_proving({"check", "-", "--draw-rules", "official"}, book).out,
             ContainsSubstring("1 agrees, 2 refuted, 0 unknown"));
}

TEST_CASE("A proved problem has a solution, from probe and in a booklet", "[prove]") {
  CHECK_THAT(run_proving({"probe", "W:WK15:BK20", "--solution"}).out, ContainsSubstring("2. 20-24 19x28 White wins."));
  const test::TempFolder folder;
  const std::string page = folder.path() / "book.html";
  CHECK(run_proving({"check", "-", "--html", page}, "[FEN \"W:WK15:BK20\"] 0-1").status == 0);
  CHECK_THAT(test::read_file(page), ContainsSubstring("1 checked, 1 solved"));
}

TEST_CASE("A batch says once that some of its distances are blank, with the command", "[prove]") {
  const test::TempFolder folder;
  const auto run = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--dir", folder.path()});
    return test::run_crownhead(arguments, "W:WK29:BK4\nW:WK1:BK32\nW:WK14,K15:BK32\nW:WK14,K15:B1\n").err;
  };
  run({"generate", "--pieces", "3"});
  CHECK(run({"probe", "-", "--csv"}).empty());
  run({"generate", "--pieces", "2", "--dtw"});
  const std::string told = run({"probe", "-", "--csv"});
  CHECK(std::ranges::count(told, '\n') == 1);
  CHECK_THAT(told, ContainsSubstring("2 of 3 wins and losses lack") && ContainsSubstring("generate KKvM --dtw"));
}

TEST_CASE("A search confirms and refutes claims, but no distance", "[prove]") {
  const test::TempFolder folder;
  const auto judged = [&](const std::string& keys) {
    test::write_file(folder.path() / "c.toml", "[[claim]]\nname = 'x'\nfen = 'W:WK15:BK20'\n" + keys);
    return run_proving({"claims", folder.path() / "c.toml"}).out;
  };
  CHECK_THAT(judged("move = '15-19'\nwdl = 'win'\nonly_move = true"),
             ContainsSubstring("1 confirmed") && ContainsSubstring("proved by search"));
  CHECK_THAT(judged("wdl = 'draw'"), ContainsSubstring("is a win, not a draw") && ContainsSubstring("15-19"));
  CHECK_THAT(judged("line = '15-11'\nwdl = 'win'"), ContainsSubstring("15-11 turns a win into a draw"));
  CHECK_THAT(judged("wdl = 'win'\ndtw = 3"), ContainsSubstring("1 unknown") && ContainsSubstring("proves a win"));
}

TEST_CASE("check judges a solution by search as it does by the tables", "[prove]") {
  const std::string problem = "[FEN \"W:WK18:BK16\"] 1. 18-15 16-20 2. 15-11 (2. 15-19) 20-24 0-1";
  std::string proved = run_proving({"check", "-"}, problem).out;
  const std::string mark = " (proved by search)";
  REQUIRE_THAT(proved, ContainsSubstring(mark));
  CHECK(proved.erase(proved.find(mark), mark.size()) == test::run_crownhead({"check", "-"}, problem).out);
}

TEST_CASE("A game's report says where its ending came within reach, or that it never did", "[prove]") {
  const std::string game = "[FEN \"W:WK18,K27:BK8,K20\"] 1. 27-24 20x27 2. 18-23 27x18 1-0";
  const test::TempFolder folder;
  REQUIRE(test::run_crownhead({"generate", "--pieces", "3", "--dir", folder.path()}).status == 0);
  CHECK_THAT(test::run_crownhead({"check", "-", "--no-generate", "--dir", folder.path()}, game).out,
             ContainsSubstring("within reach after 1. 27-24, with 4 pieces: Black wins, and no move changes that"));
  CHECK_THAT(test::run_crownhead({"check", "-"}, "1. 9-13 22-18 1-0").out,
             ContainsSubstring("the moves end with 24 pieces, still out of reach"));
}

TEST_CASE("An ending that anything wins has a dual at its first move alone", "[prove]") {
  const std::string out = test::run_crownhead({"check", "-"}, "[FEN \"W:WK22,K23:BK1\"] 22-18 1-5 23-19 5-1 0-1").out;
  CHECK_THAT(out, ContainsSubstring("22-18 has a dual") && !ContainsSubstring("23-19 has a dual"));
}

TEST_CASE("check --build prices a book's tables, and builds those within its limit", "[prove]") {
  const test::TempFolder folder;
  const std::string book = "[FEN \"W:W25-28:B5-8\"] 0-1\n[FEN \"W:WK14,K15:BK1\"] 0-1\n";
  const test::Finished run = test::run_crownhead(
      {"check", "-", "--build", "--build-limit", "5", "--prove", "0", "--dir", folder.path()}, book);
  CHECK_THAT(run.out, ContainsSubstring("1 agrees, 0 refuted, 1 unknown"));
  REQUIRE_THAT(run.err, ContainsSubstring("MMMMvMMMM, for 1 game: not as things stand"));
  CHECK(run.err.find("for 1 game: about") < run.err.find("MMMMvMMMM"));
  CHECK(test::run_crownhead({"check", "-", "--build", "--no-generate"}, book).status == 2);
}

TEST_CASE("search takes a position a line, and tells what each move is worth", "[prove]") {
  const test::Finished run =
      test::run_crownhead({"search", "-", "--moves", "--time", "60", "--threads", "2"}, "W:WK15:BK20\nnonsense\n");
  CHECK(run.status == 1);
  REQUIRE(run.lines().size() == 2);
  CHECK_THAT(run.lines()[0], ContainsSubstring("moves: 15-19 win, ") && ContainsSubstring("15-11 draw"));
  CHECK_THAT(run.lines()[1], ContainsSubstring("no answer"));
}

}  // namespace
}  // namespace crownhead
