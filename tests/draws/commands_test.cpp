#include "tests/support/program.hpp"

namespace crownhead::test {
namespace {

/// Runs the program on one folder that all these tests share.
Finished run_in_folder(std::vector<std::string> arguments, const std::string& input = "") {
  static const TempFolder folder;
  arguments.insert(arguments.end(), {"--dir", folder.path().string()});
  return run_crownhead(arguments, input);
}

Finished check_officially(const std::string& pdn) {
  return run_in_folder({"check", "-", "--draw-rules", "official"}, pdn);
}

TEST_CASE("probe gives the value under draw rules, and says when it has ignored them") {
  CHECK_THAT(run_in_folder({"probe", "W:WK4,K32:BK30"}).out,
             ContainsSubstring("may draw the game; --draw-rules official"));
  const Finished ruled =
      run_in_folder({"probe", "-", "--json", "--draw-rules", "official"}, "W:WK4,K32:BK30:H69\nW:WK4,K32:BK30:H70\n");
  CHECK(ruled.out ==
        R"({"fen":"W:WK4,K32:BK30:H69","wdl":"win","dtw":null,"dtc":11,"source":"table","at_least":"win",)"
        R"("at_most":"win","draw_rules":"official","wdl_without_rules":"win","dtw_without_rules":null,)"
        R"("plies_to_spare":0,"rule":null})"
        "\n"
        R"({"fen":"W:WK4,K32:BK30:H70","wdl":"draw","dtw":null,"dtc":null,"source":"table","at_least":"draw",)"
        R"("at_most":"draw","draw_rules":"official","wdl_without_rules":"win","dtw_without_rules":null,)"
        R"("plies_to_spare":null,"rule":"quiet count"})"
        "\n");
  CHECK(run_in_folder({"probe", "W:WK4,K32:BK30:H70", "--csv", "--draw-rules", "official"}).out ==
        "fen,wdl,dtw,dtc,input,error,wdl_without_rules,rule,plies_to_spare,draw_rules\n"
        "\"W:WK4,K32:BK30:H70\",draw,,,,,win,quiet count,,official\n");
  CHECK_THAT(run_in_folder({"probe", "W:WK4,K32:BK30:H70"}).out,
             ContainsSubstring("White to move: draw") && ContainsSubstring("what changes it is the quiet count"));
  CHECK_THAT(run_in_folder({"probe", "W:WK4,K32:BK30"}).out, !ContainsSubstring("--draw-rules"));
}

TEST_CASE("Unknown draw rules and unknown values are refused") {
  CHECK(run_in_folder({"probe", "W:WK4:BK30", "--draw-rules", "fmjd"}).status == 2);
  CHECK(run_in_folder({"generate", "KvK", "--variant", "dameo", "--draw-rules", "official"}).status == 1);
  REQUIRE(run_in_folder({"generate", "KKvK", "--variant", "italian"}).status == 0);
  const Finished unknown =
      run_in_folder({"probe", "W:WK14,K15:BK29", "--variant", "italian", "--draw-rules", "official", "--no-generate"});
  CHECK(unknown.status == 3);
  CHECK_THAT(unknown.err, ContainsSubstring("unknown") && ContainsSubstring("generate KKvK") &&
                              ContainsSubstring("--draw-rules official"));
}

TEST_CASE("generate, stats and verify work under draw rules") {
  const auto run = [](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--variant", "frisian", "--draw-rules", "official"});
    return run_in_folder(arguments);
  };
  REQUIRE(run({"generate", "KKvK"}).status == 0);
  CHECK_THAT(run({"generate", "KKvK"}).err, ContainsSubstring("nothing to do"));
  CHECK(run({"stats", "KKvK", "--json"}).out !=
        run_in_folder({"stats", "KKvK", "--json", "--variant", "frisian", "--draw-rules", "none"}).out);
  const Finished proof = run({"verify", "KvK", "--deep"});
  CHECK(proof.status == 0);
  CHECK_THAT(proof.out, ContainsSubstring("Under the official draw rules:\nok"));
}

TEST_CASE("check follows the counts through a game", "[large]") {
  CHECK_THAT(check_officially("[GameType \"40\"][Result \"1-1\"][FEN \"W:WK42,K47:BK5\"] 1-1").out,
             ContainsSubstring("agrees") && ContainsSubstring("draw by the ending count"));
  const Finished fourth = check_officially(
      "[GameType \"40\"][FEN \"W:W45,K47:B6\"] 1. 47-42 6-11 2. 42-48 11-16 3. 48-42 16-21 4. 42-47 *");
  CHECK(fourth.status == 1);
  CHECK_THAT(fourth.out, ContainsSubstring("invalid") && ContainsSubstring("4. 42-47 breaks the king limit"));
  CHECK_THAT(check_officially("[GameType \"40\"][FEN \"W:WK42,45:B21:+0+342\"] 1. 42-47 *").out,
             ContainsSubstring("1. 42-47 breaks the king limit"));
  CHECK_THAT(check_officially("[FEN \"W:WK4,K32:BK30:H69\"] 32-28 *").out,
             ContainsSubstring("32-28 turns a win into a draw by the quiet count"));
  CHECK_THAT(check_officially("[FEN \"W:WK4,K32:BK30:H78\"] 4-8 30-25 8-11 0-1").out,
             ContainsSubstring("the quiet count draws the game after 2. 30-25, though the result is 0-1"));
  CHECK_THAT(check_officially("[GameType \"31\"][FEN \"W:WK4:BK30\"] *").out,
             ContainsSubstring("no official draw rules are known for thai"));
}

}  // namespace
}  // namespace crownhead::test
