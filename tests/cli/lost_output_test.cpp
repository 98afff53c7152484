#include "tests/support/program.hpp"

namespace crownhead::test {

TEST_CASE("Output that is lost gives status 3, whatever the command", "[cli]") {
  const std::string command = GENERATE("generate --pieces 2 --dry-run", "probe W:WK1:BK32", "variants", "--version",
                                       "probe --help", "search W:WK1:BK32 --depth 1", "hub", "perft 1");
  const std::string output = GENERATE(">/dev/full", ">&-");
  CAPTURE(command, output);
  const Finished finished = run_shell("\"$CROWNHEAD\" " + command + ' ' + output, "ping\n");
  CHECK(finished.status == 3);
  CHECK_THAT(finished.err, ContainsSubstring("cannot write the output"));
}

}  // namespace crownhead::test
