#include "cli/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "crownhead/rules/errors.hpp"
#include "platform/console.hpp"

namespace crownhead::cli {
namespace {

/// Why output was lost. The stream drops what it could not write, so a later flush succeeds and cannot tell.
std::atomic<int> output_fault = 0;

[[noreturn]] void fail_to_print() {
  const int cause = output_fault;
  throw StorageError("cannot write the output" + (cause == 0 ? "" : ": " + std::generic_category().message(cause)));
}

/// Whether all that was ever printed has been written, by std::cout too.
bool try_to_flush() {
  if (std::fflush(stdout) != 0) output_fault = errno;
  return std::ferror(stdout) == 0;
}

/// Characters on the screen: without colour codes, and without the later bytes of UTF-8.
std::size_t printed_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\x1b') {
      at = std::min(text.find('m', at), text.size());
    } else if ((text[at] & 0xC0) != 0x80) {
      ++width;
    }
  }
  return width;
}

}  // namespace

void print_line(std::string_view line) {
  if (write_text(stdout, line) && std::fputc('\n', stdout) != EOF) return;
  output_fault = errno;
  fail_to_print();
}

void flush_output() {
  if (!try_to_flush()) fail_to_print();
}

bool output_was_lost() { return std::ferror(stdout) != 0; }

void report(std::string_view message) {
  try_to_flush();
  write_text(stderr, fmt::format("crownhead: {}\n", message));
}

bool use_colour() {
  const char* const refusal = std::getenv("NO_COLOR");
  return (refusal == nullptr || *refusal == '\0') && is_terminal(stdout);
}

std::string coloured(std::string_view text, Outcome outcome) {
  if (!use_colour()) return std::string(text);
  return fmt::format("\x1b[1;{}m{}\x1b[0m", outcome == Outcome::win ? 32 : outcome == Outcome::draw ? 33 : 31, text);
}

void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), printed_width(row[i]));
  }
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - printed_width(row[i]), ' ');
      line.append(alignment[i] == 'r' ? padding + row[i] : row[i] + padding).append("  ");
    }
    print_line(line.erase(line.find_last_not_of(' ') + 1));
  }
}

}  // namespace crownhead::cli
