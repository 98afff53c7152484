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
[[nodiscard]] inline std::string utf8_of(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  text.resize(::WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                    static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

}  // namespace crownhead
