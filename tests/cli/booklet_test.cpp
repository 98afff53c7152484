#include "tests/support/program.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

TEST_CASE("check --html prints diagrams, solutions and corrections, and keeps a book's text as text", "[check]") {
  const std::string tables = test::shared_tables(variant_named("english"), 3).folder().string();
  const test::TempFolder folder;
  const std::string page = (folder.path() / "book.html").string();
  const std::string book = R"([Event "<script>alert(1)</script>"] [Result "0-1"] [FEN "W:WK29:BK4"] *
[Event "Wrong"] [Result "0-1"] [FEN "W:WK4,K8:BK7"] *
[Event "Slip"] [Result "1/2-1/2"] [FEN "W:WK23:BK14"] 1... 23-18 *
[Event "Large"] [Result "0-1"] [FEN "W:W21-32:B1-11"] *
[Event "Broken"] [FEN "W:W99:B1"] *
[Event "Opening"] 1. 11-15 *
)";
  const test::Finished run = test::run_crownhead({"check", "-", "--dir", tables, "--html", page}, book);
  CHECK(run.status == 1);
  const std::string html = test::read_file(page);
  CHECK_THAT(html, ContainsSubstring("3 checked, 3 solved, 3 corrected (&dagger;), 1 undecided"));
  CHECK(html.find("<h2>Undecided") < html.find(R"(id="problem-4")"));
  CHECK_THAT(html, ContainsSubstring("W:WK4,<wbr>K8:BK7") && ContainsSubstring("counter(page)"));
  CHECK_THAT(html, !ContainsSubstring("<script") && ContainsSubstring("&#60;script&#62;"));
  CHECK_THAT(html, ContainsSubstring("No. 1. White to play and win") && ContainsSubstring("<p>1...&nbsp;29-&#8288;25"));
  CHECK_THAT(html, ContainsSubstring("The claim is that White wins, but it is a draw"));
  CHECK_THAT(html, ContainsSubstring("23-&#8288;18 turns a draw into a loss"));
  CHECK_THAT(html, ContainsSubstring("White to play and win (not checked)"));
  CHECK_THAT(html, ContainsSubstring(R"(id="correction-5")") && !ContainsSubstring(R"(id="problem-5")") &&
                       !ContainsSubstring("No. 6"));

  SECTION("It replaces neither what it reads nor, after a failure, an earlier booklet") {
    CHECK(test::run_crownhead({"check", page, "--html", page}).status == 2);
    CHECK(test::run_crownhead({"check", "-", "--html", page, "--annotate", page}, book).status == 2);
    CHECK(test::run_crownhead({"check", "-", "--html", page}, "").status == 1);
    CHECK(test::read_file(page) == html);
  }
}

TEST_CASE("check --exercises sets every mistake, with the players and the game's own move numbers", "[check]") {
  const std::string tables = test::shared_tables(variant_named("english"), 4, true).folder().string();
  const test::TempFolder folder;
  const std::string page = (folder.path() / "sheet.html").string();
  const std::string games = R"([White "Ann"] [Black "<Bob>"] [FEN "W:WK23:BK14"] 41... 23-18 42. 14x23 *
[FEN "W:WK18,K32:B12,K24"] *
[White "Eve"] [Black "Fay"] [FEN "W:WK23,K32:B12,K24"] 50... 32-28 51. 24-20 *
)";
  const test::Finished run = test::run_crownhead({"check", "-", "--dir", tables, "--exercises", page, "--why"}, games);
  CHECK_THAT(run.out, ContainsSubstring("The move played allows 14x23, which takes a king"));
  const std::string html = test::read_file(page);
  CHECK_THAT(html, ContainsSubstring("3 exercises") && ContainsSubstring("Ann - &#60;Bob&#62;, move 41"));
  CHECK_THAT(html, ContainsSubstring("Eve - Fay, move 50") && ContainsSubstring("Eve - Fay, move 51"));
  CHECK_THAT(html, ContainsSubstring("In the game, 41...&nbsp;23-&#8288;18? turns a draw into a loss"));
  CHECK_THAT(html, ContainsSubstring("The refutation is 42.&nbsp;14x23."));
  CHECK_THAT(html, ContainsSubstring("<p>50...&nbsp;23-&#8288;18!"));
  CHECK(html.rfind("<figure") < html.find("<h2>Answers"));
  CHECK(test::run_crownhead({"check", "-", "--html", page, "--exercises", page}, games).status == 2);
}

}  // namespace
}  // namespace crownhead
