#include "explorer/target.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <set>
#include <utility>

#include "platform/text.hpp"

namespace crownhead::explorer {
namespace {

/// Takes from `text` all up to the first `end`, and that too.
std::string_view take_until(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string percent_decoded(std::string_view text, char plus_stands_for) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::uint8_t byte = 0;
    const char* const digits = text.data() + at + 1;
    if (text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      decoded += static_cast<char>(byte);
      at += 2;
    } else {
      decoded += text[at] == '+' ? plus_stands_for : text[at];
    }
  }
  return decoded;
}

}  // namespace

Target parse_target(std::string_view text) {
  std::string_view rest = take_until(text, '#');
  std::optional<std::string> host;
  for (const std::string_view scheme : {"http://", "https://"}) {
    if (lower_case(rest.substr(0, scheme.size())) != scheme) continue;
    rest.remove_prefix(scheme.size());
    host = rest.substr(0, rest.find_first_of("/?"));
    rest.remove_prefix(host->size());
  }
  std::string path = percent_decoded(take_until(rest, '?'), '+');
  if (host && path.empty()) path = "/";
  std::set<std::pair<std::string, std::string>> parameters;
  while (!rest.empty()) {
    std::string_view value = take_until(rest, '&');
    const std::string_view name = take_until(value, '=');
    parameters.emplace(percent_decoded(name, ' '), percent_decoded(value, ' '));
  }
  return {std::move(host), std::move(path), {parameters.begin(), parameters.end()}};
}

}  // namespace crownhead::explorer
