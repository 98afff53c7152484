#pragma once

#include <filesystem>
#include <string_view>

#include "crownhead/platform/errors.hpp"

// What file.hpp is made of: each system's file.cpp has the steps, and file_steps.cpp puts them together.

namespace crownhead {

[[nodiscard]] StorageError file_error(const std::filesystem::path& path, std::string_view action,
                                      std::string_view cause, bool disk_is_full);

/// Renames a file, in place of any that has the name. Whoever has that one open goes on reading it.
void move_over(const std::filesystem::path& from, const std::filesystem::path& to);

/// Returns when the entry's name is on the disk.
void sync_folder_of(const std::filesystem::path& entry);

}  // namespace crownhead
