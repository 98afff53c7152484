#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <string>
#include <string_view>

namespace crownhead {

/// Half a pair of surrogates becomes U+FFFD.
[[nodiscard]] inline std::string narrow_of(std::wstring_view wide, UINT code_page) {
  std::string text(3 * wide.size(), '\0');
  text.resize(::WideCharToMultiByte(code_page, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                    static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

[[nodiscard]] inline std::string utf8_of(std::wstring_view wide) { return narrow_of(wide, CP_UTF8); }

}  // namespace crownhead
