#include "platform/user.hpp"

#include <algorithm>
#include <cctype>

#include "platform/windows/system.hpp"

namespace crownhead {
namespace {

std::wstring wide_of(std::string_view text, UINT code_page) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(::MultiByteToWideChar(code_page, 0, text.data(), static_cast<int>(text.size()), wide.data(),
                                    static_cast<int>(wide.size())));
  return wide;
}

}  // namespace

std::filesystem::path path_in_environment(const char* name) {
  constexpr DWORD longest = 32767;
  std::wstring value(longest, L'\0');
  value.resize(::GetEnvironmentVariableW(std::filesystem::path(name).c_str(), value.data(), longest));
  return value;
}

std::filesystem::path user_data_folder() {
  const std::filesystem::path data = path_in_environment("LOCALAPPDATA");
  return data.empty() ? path_in_environment("USERPROFILE") / "AppData" / "Local" : data;
}

std::string command_word(std::string_view text) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || std::string_view("_-./:\\").find(c) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  // No file's name has a quote. Backslashes just before the closing one count half.
  const std::size_t last_backslashes = text.size() - (text.find_last_not_of('\\') + 1);
  return '"' + std::string(text) + std::string(last_backslashes, '\\') + '"';
}

std::filesystem::path path_from_system_text(const char* text) { return wide_of(text, CP_ACP); }

std::string as_system_text(std::string_view text) { return narrow_of(wide_of(text, CP_UTF8), CP_ACP); }

}  // namespace crownhead
