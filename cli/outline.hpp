#pragma once

#include <algorithm>
#include <string>
#include <vector>

// The commands with their arguments, and the texts that are written from it. None of them ends with a line end.

#include "cli/command.hpp"

namespace crownhead::cli {

struct CommandOutline {
  std::string name;
  std::string summary;
  std::vector<Argument> operands;  ///< the arguments by position
  std::vector<Argument> options;

  [[nodiscard]] bool has(const Argument& option) const {
    return std::ranges::count(options, option.name, &Argument::name) > 0;
  }
};

struct ProgramOutline {
  CommandOutline top;  ///< the program before a command is named
  std::vector<CommandOutline> commands;
  std::string version;
  std::string example;
};

[[nodiscard]] std::string manual_page(const ProgramOutline& program);

/// An option or an operand is completed by what its value is called: FILE, OUT, DIR, or the NAME of --variant.
[[nodiscard]] std::string bash_completion(const ProgramOutline& program);
[[nodiscard]] std::string zsh_completion(const ProgramOutline& program);
[[nodiscard]] std::string fish_completion(const ProgramOutline& program);

}  // namespace crownhead::cli
