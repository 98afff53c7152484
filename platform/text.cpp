#include "platform/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "crownhead/platform/errors.hpp"

namespace crownhead {

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string result = "'";
  for (const char c : text.substr(0, longest)) {
    result += c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return result + (text.size() > longest ? "...'" : "'");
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
  double amount = 0;
  const auto [rest, fault] = std::from_chars(text.begin(), text.end(), amount, std::chars_format::fixed);
  std::string unit(trimmed({rest, text.end()}));
  for (char& c : unit) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  if (const std::size_t power = unit.empty() ? std::string::npos : std::string_view("KMGT").find(unit[0]);
      power != std::string::npos) {
    amount = std::ldexp(amount, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.substr(1) == "IB" ? 2 : 1);
  }
  const bool in_range = amount >= 1 && amount < 1e18;
  if (fault != std::errc{} || !(unit.empty() || unit == "B") || !in_range) {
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
