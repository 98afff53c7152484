#pragma once

#include <string>
#include <string_view>

#include "crownhead/notation/line_reader.hpp"

namespace crownhead::cli {

/// A file's bytes, or standard input's for "-". Throws StorageError, now or when read.
/// Standard output is flushed before each read, so that a program that waits for an answer is never waited for.
[[nodiscard]] ByteSource open_input(const std::string& path);

/// Users' text without the control characters that a terminal would obey, cut to `longest` characters.
[[nodiscard]] std::string printable(std::string_view text, std::size_t longest);

}  // namespace crownhead::cli
