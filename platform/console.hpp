#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace crownhead {

[[nodiscard]] bool is_terminal(std::FILE* stream);

/// Writes UTF-8. False if it fails, with the cause in errno.
bool write_text(std::FILE* stream, std::string_view text);

/// Whether the path leads to the ordinary file that a stream reads or writes.
[[nodiscard]] bool is_same_file(const std::filesystem::path& path, std::FILE* stream);

/// Whether the path leads to something that is no ordinary file, such as a pipe or a device.
[[nodiscard]] bool is_special_file(const std::filesystem::path& path);

/// Makes the standard streams pass bytes unchanged, and a console take them as UTF-8. One that the parent left closed
/// fails when it is used; otherwise the next file to be opened would take its place.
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
