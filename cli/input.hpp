#pragma once

#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "crownhead/notation/line_reader.hpp"

namespace crownhead::cli {

/// A file's bytes, or standard input's for "-". Throws StorageError, now or when read.
/// Standard output is flushed before each read, so that a program that waits for an answer is never waited for.
[[nodiscard]] ByteSource open_input(const std::string& path);

/// --encoding, for each command that reads text.
struct EncodingOption {
  std::optional<std::string> name;

  [[nodiscard]] Argument argument() {
    return {"--encoding", &name, "The encoding of the input, such as windows-1251 (UTF-8)", "NAME"};
  }
  /// It reports text that cannot be decoded. Throws UsageError for an unknown name.
  [[nodiscard]] Decoding decoding_of(const std::string& path) const;
};

/// Users' text without the control characters that a terminal would obey, cut to `longest` characters.
[[nodiscard]] std::string printable(std::string_view text, std::size_t longest);

}  // namespace crownhead::cli
