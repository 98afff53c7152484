#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "crownhead/rules/errors.hpp"
#include "crownhead/rules/variant.hpp"

namespace crownhead::cli {

/// Ordered so that the worse of two is the larger.
enum class ExitStatus : std::uint8_t { done = 0, refused = 1, usage = 2, storage = 3 };

/// Arguments that parse but do not go together.
struct UsageError : Error {
  using Error::Error;
};

/// The options that every command takes.
struct Common {
  Variant variant;
  bool variant_given;
  std::filesystem::path folder;
  int threads;  ///< 0 for every core
  bool json;
  bool folder_given = false;
  std::string draw_rules = "auto";  ///< or the name of a set

  [[nodiscard]] bool rules_given() const { return draw_rules != "auto"; }
};

/// An option's value that is written like 512M or 8G.
struct Size {
  std::uint64_t bytes = 0;
};

/// An argument or an option. Only main.cpp knows the parser, which is slow to compile.
struct Argument {
  using Target = std::variant<bool*, std::optional<std::int64_t>*, std::optional<double>*, std::optional<std::string>*,
                              std::optional<Size>*, std::vector<std::string>*>;

  std::string name;  ///< "--pieces" for an option, "FEN" for an argument by position
  Target target;     ///< a bool makes a flag
  std::string help;
  std::string value_name;  ///< what the help calls an option's value
  bool required = false;
};

/// commands/NAME.cpp defines NAME_command(), which makes the command of that name.
class Command {
 public:
  virtual ~Command() = default;

  [[nodiscard]] virtual std::string summary() const = 0;
  /// Points at the command's own members, which are filled in before run().
  [[nodiscard]] virtual std::vector<Argument> arguments() = 0;
  /// What it throws is printed, and decides the exit status.
  virtual ExitStatus run(const Common& common) = 0;
};

/// The exit status that an exception stands for.
[[nodiscard]] inline ExitStatus status_of(const std::exception& fault) {
  if (dynamic_cast<const UsageError*>(&fault) != nullptr) return ExitStatus::usage;
  return dynamic_cast<const InvalidInput*>(&fault) != nullptr ? ExitStatus::refused : ExitStatus::storage;
}

}  // namespace crownhead::cli
