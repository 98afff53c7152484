#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>

namespace crownhead {

[[nodiscard]] bool is_terminal(std::FILE* stream);

/// Makes a standard stream that the parent left closed fail when it is used. Otherwise the next file to be opened
/// would take its place, and get what was meant for the screen.
void reserve_standard_streams();

/// A file, pipe or terminal that is read once, from its start. Failures throw StorageError.
class InputStream {
 public:
  /// "-" is standard input.
  explicit InputStream(const std::string& path);

  /// Waits for some bytes, but not for a full buffer. 0 at the end.
  [[nodiscard]] std::size_t read(std::span<char> buffer) const;

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::shared_ptr<std::FILE> file_;  ///< null for standard input
};

}  // namespace crownhead
