#pragma once

// Comes before every source, and makes Emscripten's libc++ what the other builds have.

#include <version>

// The iterators of arrays and string views are pointers.
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW

#include <charconv>
#include <cstdlib>
#include <string>

// std::from_chars reads floating-point numbers.
#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION < 200000
namespace std {

inline from_chars_result from_chars(const char* first, const char* last, double& number,
                                    chars_format format = chars_format::general) {
  string text(first, last);
  text.resize(
      min(text.size(), text.find_first_not_of(format == chars_format::fixed ? "-.0123456789" : "-.0123456789eE")));
  char* rest = nullptr;
  const double value = strtod(text.c_str(), &rest);
  if (rest == text.c_str()) return {first, errc::invalid_argument};
  number = value;
  return {first + (rest - text.c_str()), errc{}};
}

}  // namespace std
#endif
