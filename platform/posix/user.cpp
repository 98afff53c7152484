#include "platform/user.hpp"

#include <cstdlib>

#include "platform/text.hpp"

namespace crownhead {

std::filesystem::path path_in_environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::filesystem::path user_data_folder() {
  const std::filesystem::path data = path_in_environment("XDG_DATA_HOME");
  return data.is_absolute() ? data : path_in_environment("HOME") / ".local/share";
}

std::string command_word(std::string_view text) { return shell_word(text); }

std::filesystem::path path_from_system_text(const char* text) { return text; }

std::string as_system_text(std::string_view text) { return std::string(text); }

}  // namespace crownhead
