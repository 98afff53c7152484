#include "notation/markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace crownhead {
namespace {

/// The length of the character that the text begins with, or 0 unless it is UTF-8 for one that XML allows.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7F >> length);
  for (const char c : text.substr(1, length - 1)) {
    if ((c & 0xC0) != 0x80) return 0;
    code = code << 6 | (c & 0x3F);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool barred = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
  return code < least[length] || barred ? 0 : length;
}

/// The reader's font is not known, so these are on the wide side.
double ems_of(std::string_view character) {
  const char c = character.front();
  if (character.size() > 1) return character.size() == 2 ? 0.75 : 1;
  if (std::string_view(" .,:;'!|()-fijlrtIJ").find(c) != std::string_view::npos) return 0.38;
  if (std::string_view("mwMW@%").find(c) != std::string_view::npos) return 1;
  return c >= 'A' && c <= 'Z' ? 0.75 : 0.63;
}

}  // namespace

std::string markup_text(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const char c = text.front();
    const std::size_t length = character_length(text);
    if (length == 0 || c == '<' || c == '>' || c == '&' || c == '"') {
      escaped += fmt::format("&#{};", length == 0 ? 0xFFFD : int{c});
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? " " : text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return escaped;
}

std::vector<std::string_view> wrapped_lines(std::string_view text, double ems) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::size_t end = 0;
    for (double width = 0; end < text.size() && text[end] != '\n';) {
      const std::size_t length = std::max<std::size_t>(character_length(text.substr(end)), 1);
      width += ems_of(text.substr(end, length));
      if (width > ems && end > 0) {
        if (const std::size_t blank = text.rfind(' ', end); blank != std::string_view::npos && blank > 0) end = blank;
        break;
      }
      end += length;
    }
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end < text.size() && (text[end] == ' ' || text[end] == '\n') ? end + 1 : end);
  }
  return lines;
}

}  // namespace crownhead
