#pragma once

#include <algorithm>
#include <string>
#include <vector>

// What the parser knows of the commands, and the texts that are written from it. None of them ends with a line end.

namespace crownhead::cli {

struct OptionOutline {
  std::string name;  ///< "--dir"
  std::string help;
  std::string value_name;  ///< empty for a flag
};

/// An argument by position.
struct OperandOutline {
  std::string name;
  std::string help;
  bool required;
  bool repeated;
};

struct CommandOutline {
  std::string name;
  std::string summary;
  std::vector<OperandOutline> operands;
  std::vector<OptionOutline> options;

  [[nodiscard]] bool has(const OptionOutline& option) const {
    return std::ranges::count(options, option.name, &OptionOutline::name) > 0;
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
