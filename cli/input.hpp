#pragma once

#include <string>
#include <string_view>

#include "crownhead/notation/line_reader.hpp"

namespace crownhead::cli {

/// A file's bytes, or standard input's for "-". Throws StorageError, now or when read.
/// Standard output is flushed before each read, so that a program that waits for an answer is never waited for.
[[nodiscard]] ByteSource open_input(const std::string& path);

/// Lets a closed pipe end the program in silence, as it ends any filter, even under a parent that ignores the signal.
void end_with_closed_pipe();

/// Users' text without the control characters that a terminal would obey, cut to `longest` characters.
[[nodiscard]] std::string printable(std::string_view text, std::size_t longest);

}  // namespace crownhead::cli
