#pragma once

#include <string>
#include <string_view>

// Word processors, web pages and Russian keyboards put characters of their own in place of those of the notation.

namespace crownhead {

struct TypedCharacter {
  std::string_view typed;
  std::string_view plain;  ///< what it stands for: most often itself, and nothing if it is invisible
};

[[nodiscard]] TypedCharacter first_unusual_character(std::string_view text);

/// Both parts are empty for an empty text.
[[nodiscard]] inline TypedCharacter first_typed_character(std::string_view text) {
  if (!text.empty() && (text[0] & 0x80) != 0) return first_unusual_character(text);
  return {text.substr(0, 1), text.substr(0, 1)};
}

/// With each character replaced by what it stands for. Words in Cyrillic stay as they are.
[[nodiscard]] std::string plainly_typed(std::string_view text);

[[nodiscard]] constexpr bool is_decimal(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_latin_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

}  // namespace crownhead
