#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/outline.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

constexpr std::string_view bash_frame = R"sh(# Completion of crownhead {version} for bash.
_crownhead() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} command='' options offer=nothing i
  # Bash splits --option=value into three words.
  if [[ $word == = ]]; then word=''; elif [[ $before == = ]]; then before=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  for ((i = 1; i < COMP_CWORD; i++)); do
    [[ ' {commands} ' == *" ${{COMP_WORDS[i]}} "* ]] && command=${{COMP_WORDS[i]}} && break
  done
  case $command in
{option_cases}  esac
  [[ $word == -* ]] && offer=option
  case $command:$before in
{value_cases}  esac
  COMPREPLY=()
  case $offer in variant | folder | file) compopt -o filenames 2>/dev/null ;; esac
  while IFS= read -r i; do COMPREPLY+=("$i"); done < <(
    case $offer in
      command) compgen -W '{commands}' -- "$word" ;;
      option) compgen -W "$options" -- "$word" ;;
      variant) compgen -W '{variants}' -- "$word" || compgen -o plusdirs -f -X '!*.toml' -- "$word" ;;
      folder) compgen -d -- "$word" ;;
      file) compgen -f -- "$word" ;;
    esac
  )
}}
complete -F _crownhead crownhead)sh";

constexpr std::string_view zsh_frame = R"sh(#compdef crownhead
# Completion of crownhead {version} for zsh.

_crownhead_variants() {{
  compadd "$@" -- {variants} || _files -g '*.toml'
}}

local context state state_descr line
local -A opt_args
local -a subcommands=(
{commands})

_arguments \
{options}  '1:command:->command' '*::argument:->argument' && return

case $state:$words[1] in
  command:*) _describe command subcommands ;;
{cases}esac)sh";

/// What a shell offers for a value, and the three shells' words for it.
struct Offer {
  std::string_view bash;
  std::string_view zsh;
  std::string_view fish;
};

Offer offer_for(const Argument& option) {
  if (option.name == "--variant") return {"variant", "_crownhead_variants", "-r -F -a '(__crownhead_variants)'"};
  if (option.value_name == "DIR") return {"folder", "_files -/", "-x -a '(__fish_complete_directories)'"};
  if (option.value_name == "FILE" || option.value_name.starts_with("OUT")) return {"file", "_files", "-r -F"};
  return {"nothing", " ", "-x"};
}

bool takes_files(const CommandOutline& command) {
  return std::ranges::count(command.operands, "FILE", &Argument::name) > 0;
}

template <class Named>
std::string spaced_names(const std::vector<Named>& items) {
  std::string names;
  for (const Named& item : items) names += (names.empty() ? "" : " ") + item.name;
  return names;
}

std::string spaced_variants() { return fmt::format("{}", fmt::join(all_game_names(), " ")); }

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string zsh_text(std::string_view text) { return with_backslashes(text, "\\[]:"); }
std::string fish_word(std::string_view text) { return '\'' + with_backslashes(text, "\\'") + '\''; }

std::string zsh_options(const CommandOutline& command, std::string_view indent) {
  std::string lines;
  for (const Argument& option : command.options) {
    const std::string spec = option.value_name.empty()
                                 ? fmt::format("{}[{}]", option.name, zsh_text(option.help))
                                 : fmt::format("{}=[{}]:{}:{}", option.name, zsh_text(option.help),
                                               zsh_text(option.value_name), offer_for(option).zsh);
    lines += fmt::format("{}{} \\\n", indent, shell_word(spec));
  }
  return lines;
}

std::string fish_options(const CommandOutline& command, std::string_view start) {
  std::string lines;
  for (const Argument& option : command.options) {
    const std::string value = option.value_name.empty() ? "" : fmt::format(" {}", offer_for(option).fish);
    lines += fmt::format("\n{} -l {}{} -d {}", start, option.name.substr(2), value, fish_word(option.help));
  }
  return lines;
}

}  // namespace

std::string bash_completion(const ProgramOutline& program) {
  std::string option_cases;
  std::string value_cases;
  const auto add = [&](const CommandOutline& command, std::string_view label, std::string_view offer) {
    option_cases += fmt::format("    '{}') options='{}' offer={} ;;\n", label, spaced_names(command.options), offer);
    for (const Argument& option : command.options) {
      if (option.value_name.empty()) continue;
      value_cases += fmt::format("    {}:{}) offer={} ;;\n", label, option.name, offer_for(option).bash);
    }
  };
  add(program.top, "", "command");
  for (const CommandOutline& command : program.commands) {
    add(command, command.name, takes_files(command) ? "file" : "nothing");
  }
  return fmt::format(bash_frame, fmt::arg("version", program.version),
                     fmt::arg("commands", spaced_names(program.commands)), fmt::arg("option_cases", option_cases),
                     fmt::arg("value_cases", value_cases), fmt::arg("variants", spaced_variants()));
}

std::string zsh_completion(const ProgramOutline& program) {
  std::string commands;
  std::string cases;
  for (const CommandOutline& command : program.commands) {
    commands += fmt::format("  {}\n", shell_word(command.name + ':' + zsh_text(command.summary)));
    // A blank action would show a message, and that stops zsh from filling in options.
    cases += fmt::format("  argument:{})\n    _arguments \\\n{}      '*:argument:{}' ;;\n", command.name,
                         zsh_options(command, "      "), takes_files(command) ? "_files" : "false");
  }
  return fmt::format(zsh_frame, fmt::arg("version", program.version), fmt::arg("variants", spaced_variants()),
                     fmt::arg("commands", commands), fmt::arg("options", zsh_options(program.top, "  ")),
                     fmt::arg("cases", cases));
}

std::string fish_completion(const ProgramOutline& program) {
  const std::string before_command =
      fmt::format("complete -c crownhead -n 'not __fish_seen_subcommand_from {}'", spaced_names(program.commands));
  std::string text = fmt::format(
      "# Completion of crownhead {} for fish.\n"
      "function __crownhead_variants\n  printf '%s\\n' {}\nend\n\ncomplete -c crownhead -f{}",
      program.version, spaced_variants(), fish_options(program.top, before_command));
  for (const CommandOutline& command : program.commands) {
    const std::string within = fmt::format("complete -c crownhead -n '__fish_seen_subcommand_from {}'", command.name);
    text += fmt::format("\n\n{} -a {} -d {}", before_command, command.name, fish_word(command.summary));
    if (takes_files(command)) text += fmt::format("\n{} -F", within);
    text += fish_options(command, within);
  }
  return text;
}

}  // namespace crownhead::cli
