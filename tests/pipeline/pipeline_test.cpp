#include <nlohmann/json.hpp>

#include "crownhead/oracle/on_demand.hpp"
#include "tests/notation/mutation.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

using nlohmann::json;
using Lines = std::vector<std::string>;

std::string small_tables() { return test::shared_tables(variant_named("english"), 3, true).folder().string(); }

test::Finished probe(const std::string& input, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"probe", "-", "--dir", small_tables()});
  return test::run_crownhead(arguments, input);
}

TEST_CASE("Every known form of FEN holds on the command line", "[probe]") {
  std::map<std::string, std::vector<test::Row>> by_variant;
  for (const test::Row& row : test::data_rows("fen-forms.tsv")) by_variant[row.at("variant")].push_back(row);
  for (const auto& [variant, rows] : by_variant) {
    std::vector<std::string> arguments{"probe",     "-",     "--json",       "--no-generate",
                                       "--variant", variant, "--draw-rules", "none"};
    std::string input;
    for (const test::Row& row : rows) input += row.at("input") + '\n';
    for (const test::Row& row : rows) arguments.push_back(row.at("input"));
    const Lines lines = test::run_crownhead(arguments, input).lines();
    REQUIRE(lines.size() == 2 * rows.size());
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string& expected = rows[i % rows.size()].at("expected");
      const json answer = json::parse(lines[i]);
      CAPTURE(lines[i]);
      if (expected.starts_with("error: ")) {
        CHECK_THAT(answer.at("error"), ContainsSubstring(expected.substr(7)));
      } else {
        CHECK(answer.at("fen") == expected);
      }
    }
  }
}

TEST_CASE("Each line gets one line back, in order, whatever its fate", "[probe]") {
  const std::string input =
      "\xEF\xBB\xBFW:WK14:BK4\r\n\r\n  \nnonsense\xFF\n" + std::string(100'000, 'W') + "\nB:WK14:BK1";
  const test::Finished run = probe(input, {"--json"});
  CHECK(run.status == 1);
  const Lines lines = run.lines();
  REQUIRE(lines.size() == 4);
  CHECK(
      lines[0] ==
      R"({"fen":"W:WK14:BK4","wdl":"win","dtw":7,"dtc":7,"source":"table","at_least":"win","at_most":"win","draw_rules":"none"})");
  CHECK(json::parse(lines[1])["input"] == "nonsense\uFFFD");
  CHECK_THAT(lines[2], ContainsSubstring("at most 4096") && !ContainsSubstring(std::string(100, 'W')));
  CHECK(
      lines[3] ==
      R"({"fen":"B:WK14:BK1","wdl":"draw","dtw":null,"dtc":null,"source":"table","at_least":"draw","at_most":"draw","draw_rules":"none"})");

  json with_moves = json::parse(probe("W:WK14:BK4", {"--json", "--moves"}).out);
  CHECK(with_moves.erase("moves") == 1);
  CHECK(with_moves == json::parse(lines[0]));

  const test::Finished plain = probe(input, {});
  REQUIRE(plain.lines().size() == 4);
  CHECK(plain.lines()[0] == "W:WK14:BK4                    win  dtw 7  dtc 7  rules none");
  CHECK_THAT(plain.err, ContainsSubstring("line 4: 'nonsense"));
}

TEST_CASE("Refused input stays text in a spreadsheet", "[probe]") {
  const Lines lines = probe("W:WK14:BK4\n=1+\"2\"\n @x\n1-2\nW:W33:B5\n", {"--csv"}).lines();
  REQUIRE(lines.size() == 6);
  CHECK(lines[0] == "fen,wdl,dtw,dtc,input,error,wdl_without_rules,rule,plies_to_spare,draw_rules");
  CHECK(lines[1] == "\"W:WK14:BK4\",win,7,7,,,,,,none");
  CHECK(lines[2].starts_with(R"(,,,,"'=1+""2""","no side)"));
  CHECK(lines[3].starts_with(R"(,,,,"' @x",)"));
  CHECK(lines[4].starts_with(R"(,,,,"'1-2",)"));
  CHECK(lines[5].starts_with(R"(,,,,"W:W33:B5","square off)"));
  CHECK(probe("W:W18:B14", {"--csv", "--moves", "--line"}).lines() ==
        Lines{"fen,wdl,dtw,dtc,moves,line,input,error,wdl_without_rules,rule,plies_to_spare,draw_rules",
              R"("W:W18:B14",win,1,1,"18x9 win 1","1... 18x9",,,,,,none)"});
  CHECK(probe("", {"--csv", "--json"}).status == 2);
}

TEST_CASE("A program that waits for each answer gets it", "[probe]") {
  const test::TempFolder folder;
  const test::Finished run = test::run_shell("cd '" + folder.path().string() + R"(' && mkfifo in out
      timeout 60 "$CROWNHEAD" probe - --csv <in >out &
      exec 3>in 4<out
      read -r header <&4
      printf 'W:W18:B14\r\nB:W18' >&3; read -r first <&4
      printf ':B\n' >&3; read -r second <&4
      exec 3>&-; wait $! && echo "$first $second")");
  CHECK(run.out == "\"W:W18:B14\",win,,,,,,,,none \"B:W18:B\",loss,0,0,,,,,,none\n");
}

TEST_CASE("A closed pipe ends the run in silence", "[probe]") {
  const std::string trap = GENERATE("", "trap '' PIPE; ");
  const test::Finished run = test::run_shell(trap + "yes B:W18:B 2>/dev/null | \"$CROWNHEAD\" probe - | head -n 1");
  CHECK(run.lines().size() == 1);
  CHECK(run.err.empty());
  CHECK(test::run_shell("\"$CROWNHEAD\" probe - >/dev/full", "B:W18:B\n").status == 3);
}

TEST_CASE("Moves without distances say how to get them", "[probe]") {
  const test::TempFolder folder;
  const test::Finished bare = test::run_crownhead({"probe", "W:WK14,K15:BK1", "--moves", "--dir", folder.path()});
  CHECK_THAT(bare.out, ContainsSubstring("14-10  win"));
  CHECK_THAT(bare.err, ContainsSubstring("add --dtw"));
  const test::Finished ranked =
      test::run_crownhead({"probe", "W:WK14,K15:BK1", "--moves", "--dtw", "--dir", folder.path()});
  CHECK_THAT(ranked.out, ContainsSubstring("win  dtw"));
  CHECK_THAT(ranked.err, !ContainsSubstring("add --dtw"));
}

TEST_CASE("A table that is too large is planned once, and the run goes on", "[probe]") {
  const test::Finished run = probe("W:W25-28:B5-7\nW:WK14:BK4\n", {"--json"});
  CHECK(run.status == 3);
  CHECK_THAT(run.lines().at(0), ContainsSubstring("crownhead generate MMMMvMMM"));
  CHECK_THAT(run.lines().at(1), ContainsSubstring("\"win\""));

  const Tablebase tablebase(small_tables(), variant_named("english"));
  const OnDemand tables(tablebase, {.max_cpu_seconds = 0});
  const auto refusal = [&]() -> std::exception_ptr {
    try {
      tables.answer([&] { return tablebase.wdl(parse_fen(tablebase.variant(), "W:W25-28:B5-8")); });
    } catch (const TablesNeeded&) {
      return std::current_exception();
    }
    return nullptr;
  };
  const std::exception_ptr first = refusal();
  CHECK((first != nullptr && refusal() == first));
}

TEST_CASE("A damaged table file gives the right value or none", "[probe]") {
  const Variant english = variant_named("english");
  const Tablebase sound(small_tables(), english);
  const test::TempFolder folder;
  std::filesystem::copy(sound.folder(), folder.path(), std::filesystem::copy_options::recursive);
  const Position position = parse_fen(english, "W:WK14,K15:BK1");
  const TableId table{Material::of(position), GENERATE(Metric::wdl, Metric::dtw)};
  const std::string bytes = test::read_file(table_path(sound.folder(), english, table));
  std::mt19937 random(5);
  for (int round = 0; round < (test::sanitized ? 100 : 1000); ++round) {
    const std::string damaged =
        round % 8 == 0 ? bytes.substr(0, random() % bytes.size()) : test::mutated(bytes, random);
    if (damaged == bytes) continue;
    CAPTURE(round);
    test::write_file(table_path(folder.path(), english, table), damaged);
    const Tablebase tables(folder.path(), english, {.cache_bytes = 0});
    REQUIRE_THROWS_AS(tables.check(table), CorruptTable);
    try {
      const Value value = tables.probe(position);
      REQUIRE(value == sound.probe(position));
    } catch (const CorruptTable& fault) {
      REQUIRE_THAT(fault.what(), ContainsSubstring(file_name(table)));
    }
  }
}

}  // namespace
}  // namespace crownhead
