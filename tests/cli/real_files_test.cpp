// Files as people write them, from tests/data/cases.

#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

using nlohmann::json;

std::string case_file(const std::string& name) { return read_file(source_folder() / "tests/data/cases" / name); }

/// The JSON lines of a command that reads standard input.
json answers_to(const std::string& command, const std::string& input, std::vector<std::string> arguments = {}) {
  static const TempFolder tables;
  arguments.insert(arguments.begin(), {command, "-", "--json", "--dir", tables.path().string()});
  json answers = json::array();
  for (const std::string& line : run_crownhead(arguments, input).lines()) answers.push_back(json::parse(line));
  return answers;
}

json checked_case(const std::string& name) { return answers_to("check", case_file(name + ".pdn")); }

std::string each(const json& answers, std::initializer_list<const char*> keys) {
  std::string text;
  for (const json& answer : answers) {
    for (const char* const key : keys)
      text += (answer.contains(key) && answer[key].is_string() ? answer[key].get<std::string>() : "?") + ' ';
  }
  return text;
}

}  // namespace

TEST_CASE("Each problem as people write it gets its verdict, and keeps it when annotated", "[check]") {
  const auto [name, expected, last_fen] = GENERATE(table<std::string, std::string, std::string>({
      {"repeated-event-tag", "russian agrees ", ""},
      {"tags-go-to-the-problem-before", "english agrees russian agrees ", ""},
      {"variant-beats-gametype-russian", "russian-losing agrees ", ""},
      {"result-decimal-comma", "russian refuted ", ""},
      {"site-english-study", "english agrees ", ""},
      {"site-spanish-study", "spanish agrees ", ""},
      {"variant-long-name-russian", "russian agrees ", ""},
      {"commas-english", "english agrees ", "B:WK18:BK17"},
      {"win-mark-x", "brazilian agrees ", "B:We5:B"},
      {"cyrillic-files-in-moves", "russian agrees ", "B:We5:B"},
      {"short-capture-with-blanks", "russian agrees ", "B:We5:B"},
      {"black-moves-in-brackets", "international agrees ", "W:WK26:B14,22"},
      {"lone-star-english", "english agrees ", "B:WK18:BK17"},
      {"words-in-brackets", "english agrees ", "W:WK27:BK22"},
      {"numbered-heading", "english agrees ", "B:WK27:BK26"},
  }));
  CAPTURE(name);
  const TempFolder folder;
  const json games = answers_to("check", case_file(name + ".pdn"), {"--annotate", folder.path() / "out.pdn"});
  REQUIRE(each(games, {"variant", "verdict"}) == expected);
  CHECK(games[0].contains("warnings") == (name == "words-in-brackets"));
  if (!last_fen.empty()) CHECK(games[0].at("ending").at("fen") == last_fen);
  CHECK(each(answers_to("check", read_file(folder.path() / "out.pdn")), {"variant", "verdict", "fen"}) ==
        each(games, {"variant", "verdict", "fen"}));
}

TEST_CASE("A mistake is found behind a semicolon, and named as the file numbers it", "[check]") {
  const auto first_mistake = [](const std::string& name) {
    const json games = checked_case(name);
    for (const json& remark : games.at(0).at("remarks")) {
      if (remark["kind"] == "mistake") return each(json::array({remark}), {"number", "move"});
    }
    return std::string();
  };
  CHECK(first_mistake("semicolons-hide-a-mistake") == "2. 19-24 ");
  CHECK(first_mistake("black-starts-at-one") == "2. a7-b6 ");
}

TEST_CASE("Results and tags that cannot be taken as they stand are named", "[check]") {
  const auto with_tags = [](const std::string& tags) { return tags + "[FEN \"W:WK32:BK26\"] *"; };
  for (const char* const result : {"=", "Black wins", "0,5 : 0,5", "Red wins."}) {
    CHECK(each(answers_to("check", with_tags("[Result \"" + std::string(result) + "\"]")), {"verdict"}) == "refuted ");
  }
  CHECK_THAT(run_crownhead({"check", "-", "--brief"}, with_tags("[Result \"blanc gagne\"]")).out,
             ContainsSubstring("'blanc gagne' is not understood"));
  CHECK_THAT(each(answers_to("check", with_tags(R"([GameType "25"][Variant "Italian"])")), {"error"}),
             ContainsSubstring("Variant 'Italian'") && ContainsSubstring("GameType '25'"));
  CHECK_THAT(each(checked_case("variant-in-cyrillic"), {"error"}), ContainsSubstring("'Русские шашки'"));
}

TEST_CASE("PlayStrategy's Spanish numbers are read where the tags show them, and otherwise never guessed", "[probe]") {
  CHECK(each(checked_case("site-spanish-study"), {"usual_fen"}) == "W:W22,25:B16,26 ");
  const std::vector<std::string> spanish{"--variant", "spanish"};
  CHECK_THAT(each(answers_to("probe", case_file("site-spanish-fen.txt"), spanish), {"error"}),
             ContainsSubstring("W:W12,16:B5,11") && ContainsSubstring("W:W20,24:B23,25"));
  CHECK(each(answers_to("probe", "W:W12,16:B5,11\nW:W20,24:B23,25:H2", spanish), {"wdl"}) == "loss win ");
}

TEST_CASE("A list of positions may be tags, a sheet, our own output or words", "[probe]") {
  const auto values = [](const std::string& input) { return each(answers_to("probe", input), {"wdl"}); };
  CHECK(values(case_file("fen-tag-and-result.txt")) == "win draw ");
  CHECK(values(case_file("forum-english.txt")) == "win ");
  const std::string sheet = case_file("positions.csv");
  CHECK(values(sheet) == "win win ");
  CHECK(values("My endings,\n\n" + sheet) == "? win win ");
  CHECK(values(run_crownhead({"probe", "-", "--csv", "--moves"}, sheet).out) == "win win ");
  CHECK(values(run_crownhead({"find", "KvK", "--wdl", "win", "--limit", "2", "--json"}).out) == "win win ");
  CHECK(values("\xEF\xBB\xBFsep=;\r\nNote;FEN\r\n\"a \"\"b\"\"\r\nc\";W:WK14,K23:BK5\r\n;\r\n") == "win ");
  CHECK(each(answers_to("search", sheet, {"--depth", "1"}), {"fen"}) == "W:WK32:BK26 W:WK14,K23:BK5 ");
  CHECK(each(answers_to("probe", "Red men on 1, 2 and king on 5. White - kings 30, 31; man 21. Red to move and win",
                        {"--no-generate"}),
             {"fen"}) == "B:W21,K30,K31:B1,2,K5 ");
  CHECK(each(answers_to("probe", "W:W\u041A\u04413:\u0412\u04355", {"--variant", "russian"}), {"fen"}) ==
        "W:WKc3:Be5 ");

  CHECK(each(answers_to("probe", "White 32 (K), 20. Black 26 (king). To move: White", {"--no-generate"}), {"fen"}) ==
        "W:W20,K32:BK26 ");
  CHECK(each(answers_to("probe", checked_case("site-spanish-study")[0].dump(), {"--variant", "spanish"}), {"fen"}) ==
        "W:W22,25:B16,26 ");

  const auto [input, cause] = GENERATE(table<std::string, std::string>({
      {"name,fen\nTwo kings,W:WK14,K23:BK5", "needs quotes"},
      {"variant,fen\nrussian,W:W22:B18", "of 'russian', not english"},
      {"Black: king 26, 27. White: 32. White to play", "may be a man or a king"},
      {"Black: 1-3. White: 32. White to play", "may be a range"},
      {"Black: 1. White: 32.", "no side to move"},
      {"Black: 1 man on 26. White: king 32. White to play", "may be no square"},
      {"White 21 to 23. Black 5. White to play", "may be no square"},
      {"White: K32. Black: K26. White to play (12)", "neither colour"},
      {"hello", "a FEN looks like W:W"},
  }));
  CHECK_THAT(each(answers_to("probe", input), {"error"}), ContainsSubstring(cause));
}

TEST_CASE("Text in another encoding is named, in every command that reads any", "[cli]") {
  const std::string fen =
      "W:W\xF1"
      "3:Bd4";  // with the Cyrillic letter, in Windows-1251
  CHECK_THAT(run_crownhead({"probe", "-", "--variant", "russian"}, fen).err,
             ContainsSubstring("line 1 is not UTF-8; --encoding"));
  CHECK(each(answers_to("probe", fen, {"--variant", "russian", "--encoding", "windows-1251"}), {"wdl"}) == "win ");
  const TempFolder folder;
  write_file(folder.path() / "a.toml", "[[claim]]\nname = \"caf\xE9\"\nline = \"9-13\"");
  const Finished unnamed = run_crownhead({"claims", folder.path() / "a.toml"});
  CHECK(unnamed.status == 0);
  CHECK_THAT(unnamed.err, ContainsSubstring("line 2 is not UTF-8; --encoding"));
  CHECK_THAT(run_crownhead({"claims", folder.path() / "a.toml", "--encoding", "latin1"}).out,
             ContainsSubstring("café"));
}

}  // namespace crownhead::test
