#pragma once

#include <filesystem>
#include <string>

namespace crownhead {

/// A whole file, or all that comes down a pipe. Throws StorageError, or LimitExceeded past `max_bytes`.
[[nodiscard]] std::string read_limited_file(const std::filesystem::path& path, std::size_t max_bytes);

}  // namespace crownhead
