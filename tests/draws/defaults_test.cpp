#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

// What a user gets without choosing any draw rules.

namespace crownhead::test {
namespace {

using nlohmann::json;

Finished by_default(std::vector<std::string> arguments, const std::string& input = "") {
  static const TempFolder folder;
  arguments.insert(arguments.end(), {"--dir", folder.path().string()});
  return run_crownhead(arguments, input);
}

json first_object(std::vector<std::string> arguments, const std::string& input = "") {
  arguments.emplace_back("--json");
  const Finished run = by_default(arguments, input);
  INFO(run.err);
  return json::parse(run.lines().at(0));
}

TEST_CASE("Frisian is played by its official rules, in every command", "[large]") {
  const std::string fen = "W:WK42,K47:BK5";
  for (const std::string command : {"probe", "search"}) {
    const json answer = first_object({command, fen, "--variant", "frisian"});
    CHECK(answer["wdl"] == "draw");
    CHECK(answer["wdl_without_rules"] == "win");
    CHECK(answer["draw_rules"] == "official");
  }
  CHECK(first_object({"probe", fen, "--variant", "frisian", "--draw-rules", "none"})["wdl"] == "win");
  CHECK(first_object({"check", "-"}, "[GameType \"40\"][FEN \"" + fen + "\"] 1-1")["verdict"] == "agrees");
  const std::string claim = "[[claim]]\nname = 'x'\nvariant = 'frisian'\nwdl = 'draw'\nfen = '" + fen + "'\n";
  CHECK(first_object({"claims", "/dev/stdin"}, claim)["verdict"] == "confirmed");
  CHECK(first_object({"claims", "/dev/stdin"}, claim + "draw_rules = 'none'")["verdict"] == "refuted");
  CHECK_THAT(by_default({"claims", "/dev/stdin", "--markdown"}, claim).out,
             ContainsSubstring("**confirmed** under the official draw rules"));

  const json stats = first_object({"stats", "KKvK", "--variant", "frisian"});
  const json counted = first_object({"find", "KKvK", "--count", "--variant", "frisian"});
  CHECK(stats["wins"] == counted["wins"]);
  CHECK(stats["wins"] < stats["without_rules"]["wins"]);
  int decided = 0;
  for (const json& bar : stats["dtc"]["histogram"]) decided += bar["positions"].get<int>();
  CHECK(decided == stats["wins"].get<int>() + stats["losses"].get<int>());
  CHECK(stats["dtc"]["longest_win"] == 14);  // all of the ending count

  const auto lines_of_play = [](const std::string& rules) {
    return first_object({"perft", "1", "W:WK42,45:B21:+0+242", "--variant", "frisian", "--draw-rules", rules})["nodes"];
  };
  CHECK(lines_of_play("auto") == lines_of_play("none"));
  CHECK(by_default({"perft", "1", "W:WK42,45:B21:+0+342", "--variant", "frisian"}).out == "1\n");
}

TEST_CASE("A Frisian solution keeps to the king limit, as check finds", "[large]") {
  const auto checked = [](const std::string& rules) {
    const std::string pdn =
        by_default({"probe", "W:W21,K48:BK15,19", "--variant", "frisian", "--solution", "--pdn", "--draw-rules", rules})
            .out;
    return first_object({"check", "-", "--draw-rules", "official"}, pdn);
  };
  const json report = checked("auto");
  CHECK(report["verdict"] == "agrees");
  CHECK(!report.contains("warnings"));
  CHECK_THAT(checked("none").dump(), ContainsSubstring("breaks the king limit"));
}

TEST_CASE("The official counts hold for a FEN that has used some, and not for a bare position") {
  const std::vector<std::string> lines =
      by_default({"probe", "-", "--json", "--moves"}, "W:WK4,K32:BK30:H79\nW:WK4,K32:BK30\nW:WK4,K32:BK30:H0:F9\n")
          .lines();
  REQUIRE(lines.size() == 3);
  const json late = json::parse(lines[0]);
  CHECK(late["wdl"] == "draw");
  CHECK(late["draw_rules"] == "official");
  CHECK(late["moves"][0]["fen"].get<std::string>().ends_with(":H80"));
  for (const std::string& line : {lines[1], lines[2]}) {
    CHECK(json::parse(line)["wdl"] == "win");
    CHECK(json::parse(line)["draw_rules"] == "none");
  }
  CHECK(first_object({"search", "W:WK4,K32:BK30:H69", "--moves"})["moves"][0]["fen"].get<std::string>().ends_with(
      ":H70"));
  const json over = first_object({"search", "W:WK4,K32:BK30:H80"});
  CHECK(over["move"].is_null());
  CHECK(over["wdl"] == "draw");
  const auto map_of = [](const std::string& fen) {
    return by_default({"diagram", fen, "--map", "30", "--caption", "x"}).out;
  };
  CHECK(map_of("W:WK4,K32:BK30:H79") != map_of("W:WK4,K32:BK30"));
}

TEST_CASE("A whole game is checked under the official rules, unless its tag names others") {
  const auto rules_for = [](const std::string& pdn) { return first_object({"check", "-"}, pdn)["draw_rules"]; };
  CHECK(rules_for("1. 11-15 *") == "official");
  CHECK(rules_for("[DrawRules \"None\"] 1. 11-15 *") == "none");
  CHECK(rules_for("[FEN \"W:WK4:BK30\"] *") == "none");
  CHECK(rules_for("[FEN \"W:WK4:BK30\"][DrawRules \"official\"] *") == "official");
  CHECK(rules_for("[GameType \"31\"] *") == "none");
}

TEST_CASE("A position beyond the tables is proved under draw rules, without a large build", "[large]") {
  const TempFolder folder;
  const json answer =
      json::parse(run_crownhead({"probe", "B:Wd2,f4,g5:Ba3,d4,h6", "--variant", "russian", "--draw-rules", "official",
                                 "--prove", "60", "--json", "--dir", folder.path().string()})
                      .out);
  CHECK(!std::filesystem::exists(folder.path() / "russian" / "MMMvMMM.dtw"));
  CHECK(answer["wdl"] == "win");
  CHECK(answer["source"] == "search");
  CHECK(answer["move"] == "a3-b2");
}

TEST_CASE("A mistake that is certain only without the counts is reported, until a table decides it") {
  const TempFolder folder;
  const auto run = [&](std::vector<std::string> arguments, const std::string& input = "") {
    arguments.insert(arguments.end(), {"--dir", folder.path().string()});
    return run_crownhead(arguments, input);
  };
  // 15-11 gives a king away.
  const auto game = [](const std::string& used) { return "[FEN \"W:WK15,K32:BK7:H" + used + "\"] 15-11 *"; };
  const auto remarks = [&](const std::string& used) {
    return json::parse(run({"check", "-", "--no-generate", "--json"}, game(used)).out)["remarks"];
  };
  REQUIRE(run({"generate", "KKvK"}).status == 0);
  for (const std::string used : {"1", "78"}) {
    const json open = remarks(used);
    REQUIRE(open.size() == 1);
    CHECK(open[0]["kind"] == "mistake");
    CHECK(open[0]["confirmed"] == false);
    CHECK_THAT(open[0]["decided_by"], ContainsSubstring("generate KKvK --dtc") && ContainsSubstring("official"));
  }
  CHECK_THAT(run({"check", "-", "--no-generate"}, game("1")).out,
             ContainsSubstring("turns a win into a draw") && ContainsSubstring("certain only without draw rules"));
  const json unknown = json::parse(run({"probe", "W:WK15,K32:BK7:H1", "--no-generate", "--json"}).out);
  CHECK(unknown["wdl"].is_null());
  CHECK(unknown["at_least"] == "draw");
  CHECK(unknown["wdl_without_rules"] == "win");

  REQUIRE(run({"generate", "KKvK", "--dtc", "--draw-rules", "official"}).status == 0);
  CHECK(remarks("1").at(0)["confirmed"] == true);
  CHECK(remarks("78").empty());  // it was too late to win anyway
}

TEST_CASE("Nothing in a book or a claim is passed over in silence") {
  const auto report_on = [](const std::string& pdn) { return first_object({"check", "-"}, pdn); };
  CHECK(
      report_on("[FEN \"W:WK4,K32:BK30\"] 32-27 30-26 /FEN \"W:WK4,K32:BK30:H79\"/ 32-27 *")["drawn_by_rule"]["move"] ==
      "32-27");
  CHECK(report_on("[FEN \"W:WK4,K32:BK30:H79\"] 32-27 30-26 4-12 *")["verdict"] == "invalid");
  const auto verdict_on = [](const std::string& keys, const std::string& rules) {
    return first_object({"claims", "/dev/stdin", "--draw-rules", rules}, "[[claim]]\nname = 'x'\n" + keys)["verdict"];
  };
  const std::string line = "fen = 'W:WK4,K32:BK30:H60'\nline = '32-27'\nends_in = 'B:WK4,K27:BK30";
  CHECK(verdict_on(line + "'", "auto") == "confirmed");
  CHECK(verdict_on(line + ":H61'", "auto") == "confirmed");
  CHECK(verdict_on(line + ":H5'", "auto") == "refuted");
  CHECK(verdict_on("variant = 'frisian'\nfen = 'W:W28,K46:BK43:+0+346'\nwdl = 'draw'", "none") == "unknown");
  CHECK_THAT(by_default({"perft", "1", "W:W28,K46:BK43:+346+0", "--variant", "frisian"}).err,
             ContainsSubstring("Black's run comes first"));
}

TEST_CASE("With only some of the tables, a search goes on and a bound is called a bound", "[large]") {
  const TempFolder folder;
  const auto run = [&](std::vector<std::string> arguments, const std::string& input = "") {
    arguments.insert(arguments.end(), {"--dir", folder.path().string()});
    return run_crownhead(arguments, input);
  };
  REQUIRE(run({"generate", "KKKvK", "--dtw", "--variant", "russian"}).status == 0);
  CHECK(run({"search", "B:Wd2,f4,g5:Ba3,d4,h6:H1", "--variant", "russian", "--nodes", "30000"}).status == 0);
  REQUIRE(run({"generate", "KvK", "--variant", "frisian", "--draw-rules", "none"}).status == 0);
  for (const std::string command : {"stats", "verify"}) {
    CHECK_THAT(run({command, "--variant", "frisian"}).err, ContainsSubstring("to build with: crownhead generate"));
  }
  REQUIRE(run({"generate", "KKvKM"}).status == 0);
  CHECK_THAT(run({"check", "-", "--no-generate"}, "[FEN \"W:WK19,K23:B12,K28:H10\"] 19-16 *").out,
             ContainsSubstring("turns at least a draw into a loss") && ContainsSubstring("19-15 keep at least a draw"));
}

TEST_CASE("A booklet and its duals keep to the counts") {
  const TempFolder folder;
  const std::string page = (folder.path() / "book.html").string();
  const auto duals_at = [&](const std::string& used) {
    const json report =
        first_object({"check", "-", "--html", page}, "[FEN \"W:WK4,K32:BK30:H" + used + "\"] 32-27 0-1");
    return report["remarks"].at(0)["alternatives"].size();
  };
  const std::size_t early = duals_at("1");
  CHECK(duals_at("69") < early);
  CHECK_THAT(read_file(page), ContainsSubstring("W:WK4,<wbr>K32:BK30:H69, under the official draw rules") &&
                                  ContainsSubstring("1 solved"));
}

}  // namespace
}  // namespace crownhead::test
