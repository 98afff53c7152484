#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace crownhead {

/// A search needs no tables, so a mistyped folder would only make it weaker. This is what to tell the user who named
/// one that is not there.
[[nodiscard]] inline std::optional<std::string> missing_folder_warning(const std::filesystem::path& folder) {
  std::error_code fault;
  if (std::filesystem::status(folder, fault).type() != std::filesystem::file_type::not_found) return std::nullopt;
  return folder.string() + ": there is no such folder; searching without tables";
}

}  // namespace crownhead
