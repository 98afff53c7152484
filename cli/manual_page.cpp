#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>

#include "cli/outline.hpp"
#include "crownhead/rules/catalogue.hpp"

namespace crownhead::cli {
namespace {

constexpr std::string_view page_frame = R"(.TH CROWNHEAD 1 "" "crownhead {version}" "User Commands"
.nh
.ad l
.SH NAME
crownhead \- {summary}
.SH SYNOPSIS
\fBcrownhead\fR \fICOMMAND\fR [\fIOPTIONS\fR] [\fIARGUMENTS\fR]
.SH OPTIONS
{options}.SH COMMANDS
{commands}.SH VARIANTS
{variants}.
Each has a losing game, named by adding \fB\-losing\fR, and one that the first king wins, by adding \fB\-breakthrough\fR.
.SH ENVIRONMENT
.TP
\fBCROWNHEAD_DIR\fR
The folder of tables, unless \-\-dir names one
.TP
\fBXDG_DATA_HOME\fR
Otherwise the folder is crownhead in here, or in \(ti/.local/share
.TP
\fBNO_COLOR\fR
Turns colour off
.SH EXIT STATUS
.TP
\fB0\fR
Done
.TP
\fB1\fR
A check failed, or an input was refused
.TP
\fB2\fR
Wrong usage
.TP
\fB3\fR
Tables are missing or damaged, or a file cannot be read or written
.SH EXAMPLE
.EX
{example}
.EE
.SH SEE ALSO
The full manual is in \fIshare/doc/crownhead\fR under the installation prefix.)";

std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    switch (c) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '"': escaped += "\\(dq"; break;
      case '\n': escaped += ' '; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string roff_item(const Argument& option) {
  const std::string value = option.value_name.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(option.value_name));
  return fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(option.name), value, roff(option.help));
}

std::string roff_section(const CommandOutline& command, const CommandOutline& top) {
  std::string usage = command.name;
  std::string items;
  for (const Argument& operand : command.operands) {
    const std::string word =
        operand.name + (std::holds_alternative<std::vector<std::string>*>(operand.target) ? "..." : "");
    usage += ' ' + (operand.required ? word : '[' + word + ']');
    items += fmt::format(".TP\n\\fI{}\\fR\n{}\n", roff(operand.name), roff(operand.help));
  }
  for (const Argument& option : command.options) {
    if (!top.has(option)) items += roff_item(option);
  }
  return fmt::format(".SS crownhead {}\n{}.\n{}", roff(usage), roff(command.summary), items);
}

}  // namespace

std::string manual_page(const ProgramOutline& program) {
  std::string summary = program.top.summary;
  if (summary.ends_with('.')) summary.pop_back();
  summary.at(0) = static_cast<char>(std::tolower(summary.at(0)));
  std::string options;
  for (const Argument& option : program.top.options) options += roff_item(option);
  std::string commands;
  for (const CommandOutline& command : program.commands) commands += roff_section(command, program.top);
  return fmt::format(page_frame, fmt::arg("version", program.version), fmt::arg("summary", roff(summary)),
                     fmt::arg("options", options), fmt::arg("commands", commands),
                     fmt::arg("variants", roff(fmt::format("{}", fmt::join(variant_names(), ", ")))),
                     fmt::arg("example", roff(program.example)));
}

}  // namespace crownhead::cli
