#include "tests/support/program.hpp"

#include <fmt/format.h>
#ifndef _WIN32
#include <sys/wait.h>
#endif

#include <cstdlib>

#include "platform/text.hpp"

namespace crownhead::test {

std::filesystem::path program_path() {
  const char* const other = std::getenv("CROWNHEAD_TEST_PROGRAM");
  return other == nullptr ? CROWNHEAD_PROGRAM : other;
}

std::vector<std::string> Finished::lines() const { return split(out, '\n'); }

#ifdef _WIN32
Finished run_shell(const std::string& /*line*/, const std::string& /*input*/) {
  throw std::logic_error("Windows has no sh: run this test on Linux, with CROWNHEAD_TEST_PROGRAM");
}
#else
Finished run_shell(const std::string& line, const std::string& input) {
  const TempFolder scratch;
  write_file(scratch.path() / "in", input);
  const std::string command =
      fmt::format("export CROWNHEAD={0} CROWNHEAD_DIR={1}/tables; ( {2}\n) <{1}/in >{1}/out 2>{1}/err",
                  shell_word(program_path().string()), shell_word(scratch.path().string()), line);
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(scratch.path() / "out"),
          read_file(scratch.path() / "err")};
}
#endif

Finished run_crownhead(const std::vector<std::string>& arguments, const std::string& input) {
  std::string line = "\"$CROWNHEAD\"";
  for (const std::string& argument : arguments) line += ' ' + shell_word(argument);
  return run_shell(line, input);
}

}  // namespace crownhead::test
