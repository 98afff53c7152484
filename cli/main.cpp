#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <map>

#include "cli/command.hpp"
#include "cli/outline.hpp"
#include "cli/output.hpp"
#include "crownhead/indexing/table_id.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "crownhead/platform/parallel.hpp"
#include "platform/console.hpp"
#include "platform/signals.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {

#define CROWNHEAD_COMMAND(name) std::unique_ptr<Command> name##_command();
#include "commands.inc"
#undef CROWNHEAD_COMMAND

namespace {

constexpr std::string_view first_example = R"(crownhead probe "W:WK19,K23:B12,K28" --line)";

std::map<std::string, std::unique_ptr<Command>> all_commands() {
  std::map<std::string, std::unique_ptr<Command>> commands;
#define CROWNHEAD_COMMAND(name) commands[#name] = name##_command();
#include "commands.inc"
#undef CROWNHEAD_COMMAND
  return commands;
}

struct OptionAdder {
  CLI::App& app;
  const Argument& argument;

  CLI::Option* operator()(bool* flag) const { return app.add_flag(argument.name, *flag, argument.help); }
  CLI::Option* operator()(std::vector<std::string>* words) const {
    return app.add_option(argument.name, *words, argument.help);
  }
  /// CLI11 would read 010 as octal.
  CLI::Option* operator()(std::optional<std::int64_t>* number) const {
    const auto read = [number, name = argument.name](const std::string& text) {
      const char* const end = text.data() + text.size();
      const auto [rest, fault] = std::from_chars(text.data(), end, number->emplace());
      if (fault != std::errc{} || rest != end)
        throw CLI::ValidationError(name, excerpt(text) + " is not a whole number");
    };
    return app.add_option_function<std::string>(argument.name, read, argument.help);
  }
  CLI::Option* operator()(std::optional<Size>* size) const {
    const auto read = [size, name = argument.name](const std::string& text) {
      try {
        *size = Size{parse_bytes(text)};
      } catch (const InvalidInput& fault) {
        throw CLI::ValidationError(name, fault.what());
      }
    };
    return app.add_option_function<std::string>(argument.name, read, argument.help);
  }
  template <class T>
  CLI::Option* operator()(std::optional<T>* value) const {
    return app.add_option_function<T>(argument.name, [value](const T& given) { *value = given; }, argument.help);
  }
};

/// Gives the parser a command's arguments, and returns them along with its own --help and --version.
CommandOutline add_arguments(CLI::App& app, std::vector<Argument> arguments, const std::vector<Argument>& more) {
  CommandOutline outline{app.get_name(), app.get_description()};
  for (const CLI::Option* const own : app.get_options())
    outline.options.push_back({own->get_name(), {}, own->get_description()});
  arguments.insert(arguments.end(), more.begin(), more.end());
  for (const Argument& argument : arguments) {
    CLI::Option* const option = std::visit(OptionAdder{app, argument}, argument.target);
    option->type_name(argument.value_name)->required(argument.required);
    (option->get_positional() ? outline.operands : outline.options).push_back(argument);
  }
  return outline;
}

struct CommonArguments {
  std::optional<std::string> variant;
  std::optional<std::string> folder;
  std::optional<std::int64_t> threads;
  std::optional<std::string> draw_rules;
  bool json = false;

  std::vector<Argument> arguments() {
    return {
        {"--variant", &variant, "The game: a name from 'crownhead variants' or a .toml rule file (english)", "NAME"},
        {"--draw-rules", &draw_rules, "The counts that end a real game: auto, none, official or lidraughts (auto)",
         "SET"},
        {"--dir", &folder, "The folder of tables ($CROWNHEAD_DIR, else the user's data folder)", "DIR"},
        {"--threads", &threads, "Threads to use (every core)", "N"},
        {"--json", &json, "Print one JSON object a line"}};
  }

  [[nodiscard]] Common resolved() const {
    if (threads && (*threads < 1 || *threads > 4096)) throw UsageError("--threads takes a number from 1 to 4096");
    if (folder && folder->empty()) throw UsageError("--dir is empty");
    try {
      require_rule_choice(draw_rules.value_or("auto"));
    } catch (const InvalidVariant&) {
      throw UsageError("--draw-rules takes auto, none, official or lidraughts, not " + excerpt(*draw_rules));
    }
    const int usable_threads = threads ? std::min(static_cast<int>(*threads), most_threads()) : 0;
    if (threads > usable_threads) {
      report(fmt::format("{} threads are too many for this machine; using {}", *threads, usable_threads));
    }
    return {load_variant(variant.value_or("english")),
            variant.has_value(),
            folder ? std::filesystem::path(*folder) : default_folder(),
            usable_threads,
            json,
            folder.has_value(),
            draw_rules.value_or("auto")};
  }
};

std::string description_of(const ProgramOutline& program, std::string_view format) {
  if (format == "man") return manual_page(program);
  if (format == "bash") return bash_completion(program);
  if (format == "zsh") return zsh_completion(program);
  if (format == "fish") return fish_completion(program);
  throw UsageError(fmt::format("--describe takes man, bash, zsh or fish, not {}", excerpt(format)));
}

/// Last first, as CLI11 takes them. It would split [FEN "..."] like a list in brackets, which a blank prevents.
std::vector<std::string> words_to_parse(int argc, char** argv) {
  std::vector<std::string> words(std::reverse_iterator(argv + argc), std::reverse_iterator(argv + std::min(argc, 1)));
  for (std::string& word : words) {
    if (word.starts_with('[') && word.ends_with(']') && word.find(':') != std::string::npos) word += ' ';
  }
  return words;
}

std::string out_of_memory_text(const CLI::App& command) {
  std::string text = "out of memory; close other programs";
  for (const char* const flag : {"--memory", "--cache"}) {
    if (command.get_option_no_throw(flag) != nullptr)
      text += fmt::format(", or give {} a lower {}", command.get_name(), flag);
  }
  return text;
}

ExitStatus run_program(int argc, char** argv) {
  CLI::App app("Endgame tablebases for draughts and its variants.", "crownhead");
  app.set_version_flag("--version", "crownhead " CROWNHEAD_VERSION);
  app.footer(fmt::format("Try:  {}", first_example));
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // /books/a.pdn is a path
  CommonArguments common;
  std::optional<std::string> format;
  const Argument describe{"--describe", &format, "Print the manual page (man), or completion for bash, zsh or fish",
                          "FORMAT"};
  ProgramOutline program{
      add_arguments(app, common.arguments(), {describe}), {}, CROWNHEAD_VERSION, std::string(first_example)};
  const auto commands = all_commands();
  for (const auto& [name, command] : commands) {
    CLI::App& subcommand = *app.add_subcommand(name, command->summary())->footer("");
    program.commands.push_back(add_arguments(subcommand, command->arguments(), common.arguments()));
  }
  try {
    app.parse(words_to_parse(argc, argv));
  } catch (const CLI::ExtrasError& fault) {
    const std::vector<std::string> extras = app.remaining();
    if (app.get_subcommands().empty() && !extras.empty() && !extras.front().starts_with('-')) {
      throw UsageError(fmt::format("unknown command {}; 'crownhead --help' lists them", excerpt(extras.front())));
    }
    app.exit(fault);
    return ExitStatus::usage;
  } catch (const CLI::ParseError& fault) {
    return app.exit(fault) == 0 ? ExitStatus::done : ExitStatus::usage;
  }
  if (format) {
    if (!app.get_subcommands().empty()) throw UsageError("--describe is about all commands, and takes none");
    print_line(description_of(program, *format));
    return ExitStatus::done;
  }
  if (const auto given = app.get_subcommands(); !given.empty()) {
    try {
      return commands.at(given[0]->get_name())->run(common.resolved());
    } catch (const std::bad_alloc&) {
      throw StorageError(out_of_memory_text(*given[0]));
    }
  }
  std::fputs(app.help().c_str(), stderr);
  return ExitStatus::usage;
}

}  // namespace
}  // namespace crownhead::cli

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if reporting an error fails
  using namespace crownhead::cli;
  crownhead::reserve_standard_streams();
  crownhead::outlive_file_size_limit();
  try {
    const ExitStatus status = run_program(argc, argv);
    flush_output();
    return static_cast<int>(status);
  } catch (const std::bad_alloc&) {
    report("out of memory; close other programs");
    return static_cast<int>(ExitStatus::storage);
  } catch (const std::exception& fault) {
    report(fault.what());
    return static_cast<int>(output_was_lost() ? ExitStatus::storage : status_of(fault));
  }
}
