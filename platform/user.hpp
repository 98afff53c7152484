#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// What users expect of a program on their system.

namespace crownhead {

#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

/// Empty if the variable is not set.
[[nodiscard]] std::filesystem::path path_in_environment(const char* name);

/// Where programs keep their folders of data: the XDG data folder, or %LOCALAPPDATA%.
[[nodiscard]] std::filesystem::path user_data_folder();

/// A word that the system's shell passes on unchanged, for commands that users will paste.
[[nodiscard]] std::string command_word(std::string_view text);

/// A path from a program that keeps to the system's own encoding, which on Windows is the ANSI code page, and UTF-8
/// text for such a program.
[[nodiscard]] std::filesystem::path path_from_system_text(const char* text);
[[nodiscard]] std::string as_system_text(std::string_view text);

}  // namespace crownhead
