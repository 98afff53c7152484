#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crownhead/rules/value.hpp"

namespace crownhead::cli {

/// Writes a line to standard output. Throws StorageError if that fails.
void print_line(std::string_view line);
/// Throws StorageError if any output has been lost, now or earlier.
void flush_output();
[[nodiscard]] bool output_was_lost();

/// Writes "crownhead: MESSAGE" to standard error.
void report(std::string_view message);

/// Whether standard output is a terminal, and NO_COLOR is not set.
[[nodiscard]] bool use_colour();

/// The text in green, yellow or red if colour is in use.
[[nodiscard]] std::string coloured(std::string_view text, Outcome outcome);

/// Prints rows in aligned columns. `alignment` has an 'l' or an 'r' for each column.
void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

}  // namespace crownhead::cli
