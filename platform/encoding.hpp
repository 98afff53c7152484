#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace crownhead {

/// Turns bytes into UTF-8, by iconv. For one thread.
class Decoder {
 public:
  /// Throws InvalidInput if the name is not known.
  explicit Decoder(const std::string& encoding);

  /// Moves bytes from the front of `in` to the end of `out`, and leaves half a character unless they are the `last`.
  /// Bytes that mean nothing in the encoding become `stand_in`, or stay as they are if that is empty.
  void decode(std::string_view& in, std::string& out, bool last, std::string_view stand_in = {});

 private:
  std::shared_ptr<void> descriptor_;
  std::size_t unit_bytes_;
};

/// With U+FFFD in place of each byte that is not UTF-8.
[[nodiscard]] std::string as_utf8(std::string_view text);

}  // namespace crownhead
