#include "platform/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <sstream>

#include "crownhead/platform/errors.hpp"

namespace crownhead {

std::string excerpt(std::string_view text) {
  constexpr int longest = 60;
  std::string result = "'";
  for (int count = 0; count < longest && !text.empty(); ++count) {
    const std::string_view character = first_character(text);
    text.remove_prefix(character.size());
    if (character[0] >= ' ' && character[0] <= '~') {
      result += character;
    } else {
      const std::string quoted = fmt::format("{:?}", character);
      result.append(quoted, 1, quoted.size() - 2);
    }
  }
  return result + (text.empty() ? "'" : "...'");
}

std::string_view first_character(std::string_view text) {
  const bool is_lead = !text.empty() && (text[0] & 0xC0) == 0xC0;
  std::size_t size = 1;
  while (is_lead && size < std::min<std::size_t>(text.size(), 4) && (text[size] & 0xC0) == 0x80) ++size;
  return text.substr(0, size);
}

std::string_view trimmed(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lowered;
}

std::optional<double> parse_decimal(std::string_view text) {
  if (text.find_first_not_of("0123456789.eE+-") != std::string_view::npos) return std::nullopt;
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double number = 0;
  return stream >> number && stream.eof() ? std::optional(number) : std::nullopt;
}

std::string count_text(std::uint64_t count) {
  return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", count_text(count / 1000), count % 1000);
}

std::string bytes_text(std::uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB", "EB"};
  double amount = static_cast<double>(bytes) / 1000;
  std::size_t unit = 0;
  for (; amount >= 999.95; ++unit) amount /= 1000;
  return fmt::format("{:.1f} {}", amount, units[unit]);
}

std::string duration_text(double seconds) {
  constexpr double hour = 3600;
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  if (seconds < 2 * hour) return fmt::format("{:.0f} min", seconds / 60);
  if (seconds < 72 * hour) return fmt::format("{:.1f} h", seconds / hour);
  return fmt::format("{:.0f} days", seconds / (24 * hour));
}

std::uint64_t parse_bytes(std::string_view text) {
  text = trimmed(text);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  double amount = parse_decimal(digits).value_or(0);
  std::string unit(trimmed(text.substr(digits.size())));
  for (char& c : unit) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  if (const std::size_t power = unit.empty() ? std::string::npos : std::string_view("KMGT").find(unit[0]);
      power != std::string::npos) {
    amount = std::ldexp(amount, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.substr(1) == "IB" ? 2 : 1);
  }
  const bool in_range = amount >= 1 && amount < 1e18;
  if (!(unit.empty() || unit == "B") || !in_range) {
    throw InvalidInput(fmt::format("{} is not a size; write it like 512M or 8G", excerpt(text)));
  }
  return static_cast<std::uint64_t>(amount);
}

std::string shell_word(std::string_view text) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-./,:+=@").find(c) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace crownhead
