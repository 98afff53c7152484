#include <fmt/format.h>

#include "tests/support/program.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

std::string times(std::size_t count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

/// Runs a line of sh in a folder.
Finished run_in(const TempFolder& folder, const std::string& line, const std::string& input = "") {
  return run_shell(fmt::format("cd '{}' && {}", folder.path().string(), line), input);
}

}  // namespace

TEST_CASE("An output leaves the file OUT.new alone, whether or not the run fails", "[check]") {
  const std::string flag = GENERATE("--annotate", "--html");
  const TempFolder folder;
  write_file(folder.path() / "out.new", "mine");
  CHECK(run_in(folder, "$CROWNHEAD check absent.pdn " + flag + " out").status == 3);
  CHECK(run_in(folder, "$CROWNHEAD check - " + flag + " out", "1. 9-13 *").status == 0);
  CHECK(read_file(folder.path() / "out.new") == "mine");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 2);
}

TEST_CASE("Of two runs with one output, the later one's games are there whole", "[check][posix]") {
  const TempFolder folder;
  const Finished both = run_in(folder, R"(mkfifo games answers
    $CROWNHEAD check - --annotate out <games >answers & first=$!
    exec 3>games 4<answers
    printf '[Event "first"] 1. 9-13 *\n[Event "more"]\n' >&3
    read -r line <&4
    printf '[Event "second"] 1. 9-14 22-18 2. 5-9 *' | $CROWNHEAD check - --annotate out >/dev/null || exit 1
    grep -q second out || exit 1
    exec 3>&-; cat <&4; wait $first)");
  CHECK(both.status == 0);
  CHECK_THAT(read_file(folder.path() / "out"),
             ContainsSubstring("first") && ContainsSubstring("more") && !ContainsSubstring("second"));
}

TEST_CASE("Tables keep their form unless generate is asked for the other", "[cli]") {
  const TempFolder folder;
  const auto file_after = [&](const std::string& arguments) {
    CHECK(run_in(folder, "$CROWNHEAD generate --dir . " + arguments).status == 0);
    return read_file(folder.path() / "english/KKvK.wdl");
  };
  const std::string standard = file_after("KKvK");
  const std::string compact = file_after("KKvK --compact");
  REQUIRE(compact != standard);
  CHECK((file_after("KKvK") == compact && file_after("KMvK --dtw") == compact));
  CHECK((file_after("KKvK --standard") == standard));
}

TEST_CASE("A table of a later release is to be kept", "[cli]") {
  const std::string name = GENERATE("english/KvK.wdl", "english/draw-rules-official/KvK.wdl");
  const TempFolder folder;
  const std::string probe = "$CROWNHEAD probe W:WK32:BK26 --draw-rules official --dir .";
  REQUIRE(run_in(folder, probe).status == 0);
  std::string bytes = read_file(folder.path() / name);
  bytes[8] = 99;
  write_file(folder.path() / name, bytes);
  CHECK_THAT(run_in(folder, probe).err, ContainsSubstring("upgrade crownhead") && !ContainsSubstring("delete"));
}

TEST_CASE("Without distances, Third Position's solution says that it is incomplete, and has no blunder",
          "[cli][large]") {
  const Finished run =
      run_shell("$CROWNHEAD generate KKMvKK && $CROWNHEAD probe B:WK14,K22:B5,K13,K21 --solution --no-generate");
  CHECK_THAT(run.out, ContainsSubstring("1. 13-9!") && ContainsSubstring("incomplete") && !ContainsSubstring("14-10"));
}

TEST_CASE("A booklet's limit is met before any game is judged", "[check]") {
  const TempFolder folder;
  const Finished run = run_in(folder, "$CROWNHEAD check - --html out", times(10'001, "[FEN \"W:W22:B18\"] *\n"));
  CHECK_THAT(run.err, ContainsSubstring("at most 10,000 games"));
  CHECK(run.out.empty());
}

// The limit is on CPU time, which other programs hardly change. This takes two seconds, and a quadratic check ten times
// that.
TEST_CASE("A game's set-ups are checked in linear time under draw rules", "[check][posix][large]") {
  const Finished run = run_shell("ulimit -t 12; $CROWNHEAD check - --draw-rules official | tail -n 2",
                                 "[FEN \"W:WK18:BK16\"]" + times(49'000, "/FEN \"W:WK18:BK16\"/ 18-15\n"));
  CHECK_THAT(run.out, ContainsSubstring("1 game: "));
}

TEST_CASE("The largest file of claims is judged in little memory", "[claims][posix][large]") {
  const TempFolder folder;
  write_file(folder.path() / "a.toml", times(100'000, "[[claim]]\nname = \"a\"\nline = \"9-13\"\n"));
  CHECK_THAT(run_in(folder, "ulimit -v 500000; $CROWNHEAD claims a.toml --threads 1 | tail -n 1").out,
             ContainsSubstring("100000 confirmed"));
}

TEST_CASE("Short of memory, a command advises only its own flags", "[cli][posix][large]") {
  const Finished run = run_shell("ulimit -v 200000; $CROWNHEAD probe W:WK32:BK26");
  CHECK_THAT(run.err, ContainsSubstring("give probe a lower --cache") && !ContainsSubstring("--memory"));
}

TEST_CASE("A claim may be a result alone", "[claims][posix]") {
  const Finished run =
      run_crownhead({"claims", "/dev/stdin", "--no-generate"}, "[[claim]]\nname = \"a\"\nwdl = \"draw\"");
  CHECK_THAT(run.out, ContainsSubstring("1 unknown"));
}

TEST_CASE("The tables of Fourth Position are built on demand in modest memory", "[claims][posix][large]") {
  const Finished run = run_shell("env time -f %M $CROWNHEAD claims --name 'Fourth Position is drawn' 2>&1");
  CHECK_THAT(run.out, ContainsSubstring("1 confirmed"));
  CHECK(std::stoi(run.lines().back()) < 500'000);  // KiB
}

}  // namespace crownhead::test
