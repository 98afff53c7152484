#include "tests/support/program.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

Finished run_with_tables(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--dir", shared_tables(variant_named("english"), 3, true).folder().string()});
  return run_crownhead(arguments);
}

TEST_CASE("explain writes claims that have a page under their own title") {
  const TempFolder folder;
  const std::string file = (folder.path() / "rules.toml").string();
  CHECK_THAT(run_with_tables({"explain", "MvM", "--claims", file}).out, ContainsSubstring("has the opposition"));
  const Finished page = run_with_tables({"claims", file, "--markdown"});
  CHECK(page.status == 0);
  CHECK(page.out.starts_with("# A man against a man\n"));
  CHECK(run_with_tables({"explain", "MvM", "--rules", "0"}).status == 2);
  CHECK(run_with_tables({"explain", "MvM", "--claims", file, "--html", file}).status == 2);
}

TEST_CASE("find counts by a condition, and gives moves and tables") {
  CHECK(run_with_tables({"find", "MvM", "--no-captures", "--count", "--by", "opposition", "--csv"}).lines() ==
        std::vector<std::string>{"material,by,positions,wins,draws,losses,draw_rules", "MvM,yes,353,60,292,1,none",
                                 "MvM,no,360,0,314,46,none"});
  const std::vector<std::string> one{"find", "MvM", "--on", "W:18", "--on", "B:6"};
  const auto with = [&](const std::vector<std::string>& more) {
    std::vector<std::string> arguments = one;
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_with_tables(arguments);
  };
  CHECK_THAT(with({"--moves"}).out, ContainsSubstring("moves: 18-14 win"));
  CHECK_THAT(with({"--why"}).out, ContainsSubstring("18-14 win 3 [wins a piece whatever Black plays"));
  CHECK_THAT(with({"--moves", "--csv"}).lines().at(1), ContainsSubstring(R"("W:W18:B6",win,3,1,"18-14 win 3)"));
  CHECK(with({"--by", "BM"}).status == 2);
}

TEST_CASE("diagram draws arrows and heat maps") {
  const Finished arrows = run_with_tables({"diagram", "W:W18:B6", "--arrow", "18-14", "--arrow", "6-10"});
  CHECK_THAT(arrows.out, ContainsSubstring("M350 450L271 371") && ContainsSubstring("M250 150L329 229"));
  CHECK(run_with_tables({"diagram", "W:W18:B6", "--arrow", "18-22"}).status == 1);
  const Finished heat = run_with_tables({"diagram", "--heat", "KKvK", "--by", "BK"});
  CHECK_THAT(heat.out, ContainsSubstring("with a black king on each square") && ContainsSubstring(">99</text>"));
  CHECK(run_with_tables({"diagram", "--heat", "KKvK", "--by", "BM"}).status == 1);
  CHECK(run_with_tables({"diagram", "--heat", "KKvK"}).status == 2);
}

}  // namespace
}  // namespace crownhead::test
