#pragma once

#include <array>
#include <string>

#include "crownhead/indexing/material.hpp"

namespace crownhead {

/// "a man", "two kings and a man"; "nothing" for no piece.
[[nodiscard]] inline std::string force_words(Force force) {
  const auto some = [](int count, const char* one, const char* many) {
    constexpr std::array numbers{"no", "a", "two", "three", "four", "five", "six", "seven", "eight", "nine"};
    return (count < std::ssize(numbers) ? numbers[count] : std::to_string(count)) + ' ' + (count == 1 ? one : many);
  };
  if (force.size() == 0) return "nothing";
  if (force.kings == 0) return some(force.men, "man", "men");
  return some(force.kings, "king", "kings") + (force.men == 0 ? "" : " and " + some(force.men, "man", "men"));
}

/// With a capital letter, if it begins with one of a to z.
[[nodiscard]] inline std::string capitalised(std::string text) {
  if (!text.empty() && text.front() >= 'a' && text.front() <= 'z')
    text.front() = static_cast<char>(text.front() - 'a' + 'A');
  return text;
}

}  // namespace crownhead
