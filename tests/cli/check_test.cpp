#include <nlohmann/json.hpp>

#include "crownhead/notation/pdn_play.hpp"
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

std::string case_pdn(const std::string& name) {
  return test::read_file(test::source_folder() / "tests/data/games" / (name + ".pdn"));
}

json case_report(const std::string& name) { return reports(case_pdn(name)).at(0); }

std::string annotation_of(const std::string& pdn, std::vector<std::string> arguments = {}) {
  const test::TempFolder folder;
  arguments.insert(arguments.end(), {"--annotate", folder.path() / "out.pdn"});
  std::ignore = check(pdn, arguments);
  return test::read_file(folder.path() / "out.pdn");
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
  CHECK_THAT(run.out, ContainsSubstring("1 whole game: none reaches an ending with a known value\n6 other games: 3 "
                                        "agree, 1 refuted, 0 unknown, 2 invalid"));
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
  for (const std::string& bytes : {latin1, windows}) {
    CHECK(check(bytes, {"--json", "--encoding", "latin1"}).out == expected);
    CHECK(check(bytes, {"--json"}).out == replaced(expected, "é", "\uFFFD"));
  }
  for (const std::string& bytes :
       {replaced(book(), "\n", "\r"), "\xEF\xBB\xBF" + book(), "\xFF\xFE" + utf16_of(windows, false),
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
  CHECK(verdicts(reports("[GameType \"77\"] 1-0")) == "invalid ");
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

TEST_CASE("Games as sites and books write them get their verdicts, and keep them when annotated", "[check]") {
  const auto [name, variant, verdict] = GENERATE(table<std::string, std::string, std::string>({
      {"pool-white-starts", "pool", "agrees"},
      {"pool-algebraic", "pool", "agrees"},
      {"spanish-numbered-from-top-left", "spanish", "agrees"},
      {"gametype-98-losing", "international-losing", "agrees"},
      {"gametype-99-from-position", "international", "agrees"},
      {"jump-by-jump", "english", "agrees"},
      {"windows-1251", "russian", "agrees"},
      {"text-joined-to-last-move", "english", "agrees"},
      {"english-algebraic", "english", "unknown"},
      {"short-algebraic", "russian", "unknown"},
      {"untagged-10x10", "english", "invalid"},
  }));
  CAPTURE(name);
  const json game = case_report(name);
  CHECK(game["variant"] == variant);
  CHECK(game["verdict"] == verdict);
  const json again = reports(annotation_of(case_pdn(name))).at(0);
  for (const char* key : {"variant", "verdict", "fen", "claimed", "title"}) CHECK(again[key] == game[key]);
}

TEST_CASE("Other ways to write moves are read to the last move", "[check]") {
  const std::string english = annotation_of(case_pdn("english-algebraic"));
  CHECK_THAT(english, ContainsSubstring("[GameType \"21,B,8,8,A0,0\"]"));
  const PdnGame game = read_pdn(english).at(0);
  const Variant written = reading_of(game, variant_named("english")).written;
  const Variant usual = variant_named("english");
  CHECK(replay(written, written.start(), game.main).end ==
        replay(usual, usual.start(), read_pdn("9-14 22-18 6-9 24-20").at(0).main).end);
  CHECK_THAT(replaced(annotation_of(case_pdn("short-algebraic")), "\n", " "),
             ContainsSubstring("1. e3-f4 d6-e5 2. f4:d6 c7:e5 *"));
  CHECK_THAT(annotation_of(case_pdn("jump-by-jump")), ContainsSubstring("1. 9x27 *"));
  CHECK(case_report("spanish-numbered-from-top-left")["best_moves"] == json::array({"22x15"}));
  CHECK(case_report("spanish-numbered-from-top-left")["usual_fen"] == "W:W10:B14");
}

TEST_CASE("A slip that leaves a game readable is a warning", "[check]") {
  const json conflict = case_report("result-conflict");
  CHECK_THAT(conflict["warnings"][0]["error"], ContainsSubstring("'1-0'") && ContainsSubstring("'0-1'"));
  CHECK(conflict["verdict"] == "refuted");
  CHECK((conflict["remarks"][0]["kind"] == "mistake" && conflict["remarks"][0]["move"] == "19-16"));
  CHECK_THAT(case_report("text-joined-to-last-move")["warnings"][0]["error"], ContainsSubstring("'Flagfell.'"));
  CHECK_THAT(check(case_pdn("text-joined-to-last-move"), {"--brief"}).out, ContainsSubstring("line 5, warning: "));
}

TEST_CASE("Advice is given only where it helps", "[check]") {
  CHECK_THAT(case_report("untagged-10x10")["error"], ContainsSubstring("--variant international"));
  CHECK(verdicts(reports(case_pdn("untagged-10x10"), {"--variant", "international"})) == "agrees ");
  CHECK_THAT(reports("[FEN \"W:W3:B10\"] *").at(0)["error"], !ContainsSubstring("--variant"));
  const test::Finished beyond = check(case_pdn("hint-cannot-be-built"));
  CHECK_THAT(beyond.out, ContainsSubstring("1 unknown"));
  CHECK_THAT(beyond.out + beyond.err, !ContainsSubstring("crownhead generate"));
}

TEST_CASE("A set-up may begin a game, and a variation may come before its first move", "[check]") {
  const json game = reports("[FEN \"?\"] /FEN \"W:WK15:BK20\"/ (1. 15-11) 1. 15-19 0-1").at(0);
  CHECK((game["verdict"] == "agrees" && game["fen"] == "W:WK15:BK20"));
  const std::string early = "[FEN \"W:WK15:BK20\"] (1. 15-11) 1. 15-19 0-1";
  for (const json& one : {game, reports(early).at(0), reports(annotation_of(early)).at(0)}) {
    REQUIRE(one["remarks"].size() == 2);
    CHECK((one["remarks"][0]["kind"] == "mistake" && one["remarks"][0]["variation"] == true));
    CHECK((one["remarks"][1]["kind"] == "only_move" && one["remarks"][1]["ply"] == 1));
  }
}

TEST_CASE("An encoding can be named, and without its name no text is lost", "[check]") {
  const std::string bytes = case_pdn("windows-1251");
  CHECK(reports(bytes, {"--encoding", "windows-1251"}).at(0)["title"] == "Белые - Чёрные");
  CHECK_THAT(annotation_of(bytes, {"--encoding", "CP1251"}), ContainsSubstring("[Black \"Чёрные\"]"));
  CHECK_THAT(check(bytes).err, ContainsSubstring("is not UTF-8") && ContainsSubstring("--encoding"));
  CHECK(check(bytes, {"--encoding", "klingon"}).status == 2);
  CHECK_THAT(check(bytes, {"--encoding", "utf-8"}).err, ContainsSubstring("is not utf-8"));
  CHECK_THAT(annotation_of(bytes, {"--encoding", "utf-8"}),
             ContainsSubstring(bytes.substr(0, bytes.find("[GameType"))));

  std::string every_byte;
  for (int byte = 0x80; byte <= 0xFF; ++byte) every_byte += static_cast<char>(byte);
  const std::string kept = annotation_of(replaced(bytes, "1. ", '{' + every_byte + "} 1. ") + "[Event \"café\"] *");
  CHECK_THAT(kept, ContainsSubstring(bytes.substr(0, bytes.find("[GameType"))));
  CHECK_THAT(kept, ContainsSubstring(every_byte) && ContainsSubstring("café"));
}

TEST_CASE("An annotated file keeps its mode and its link, and a pipe gets the games as they come", "[check][posix]") {
  namespace fs = std::filesystem;
  const test::TempFolder folder;
  const fs::path file = folder.path() / "private.pdn";
  const fs::path link = folder.path() / "link.pdn";
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  test::write_file(file, "old");
  fs::permissions(file, mode);
  fs::create_symlink(file, link);
  CHECK(check("Nothing but words\n", {"--annotate", link}).status == 1);
  CHECK(test::read_file(file) == "old");
  CHECK(check("1. 9-13 *", {"--annotate", link}).status == 0);
  CHECK_THAT(test::read_file(file), ContainsSubstring("1. 9-13 *"));
  CHECK(fs::status(file).permissions() == mode);
  CHECK(fs::is_symlink(link));
  CHECK_THAT(test::run_shell("\"$CROWNHEAD\" check - --annotate /dev/stdout | cat", "1. 9-13 *").out,
             ContainsSubstring("1. 9-13 *"));
  CHECK(check("1. 9-13 *", {"--annotate", "/dev/full"}).status == 3);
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
