#pragma once

#include "tests/support/support.hpp"

namespace crownhead::test {

/// This build's, unless CROWNHEAD_TEST_PROGRAM names another, such as a script that runs one in an emulator.
[[nodiscard]] std::filesystem::path program_path();

struct Finished {
  int status;  ///< 128 + the signal, if it was killed
  std::string out;
  std::string err;

  [[nodiscard]] std::vector<std::string> lines() const;
};

/// Runs the crownhead program to its end. Its default folder is an empty one of its own.
[[nodiscard]] Finished run_crownhead(const std::vector<std::string>& arguments, const std::string& input = "");
/// Runs a line of sh, in which $CROWNHEAD is the program.
[[nodiscard]] Finished run_shell(const std::string& line, const std::string& input = "");

}  // namespace crownhead::test
