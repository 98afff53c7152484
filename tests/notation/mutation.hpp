#pragma once

#include <random>
#include <string>

namespace crownhead::test {

/// The text with a few bytes changed, dropped, or copied from elsewhere in it.
inline std::string mutated(std::string text, std::mt19937& random) {
  for (unsigned edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
    const std::size_t at = random() % text.size();
    const std::size_t from = random() % text.size();
    const std::size_t length = 1 + random() % 4;
    switch (random() % 4) {
      case 0: text[at] = static_cast<char>(random()); break;
      case 1: text[at] = text[from]; break;
      case 2: text.erase(at, length); break;
      default: text.insert(at, text.substr(from, length));
    }
  }
  return text;
}

}  // namespace crownhead::test
