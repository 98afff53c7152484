#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace crownhead {

/// Turns text from one encoding into another: by iconv, or where that is not at hand by tables. For one thread.
class Recoder {
 public:
  enum class Stop : std::uint8_t { done, in_mid_character, at_bad_bytes };

  /// Throws InvalidInput if the system does not know one of the names.
  Recoder(const std::string& from, const std::string& to);

  /// Moves as much as it can from the front of `in` to the end of `out`.
  Stop convert(std::string_view& in, std::string& out);
  /// Adds a last letter that was held back in case an accent followed.
  void finish(std::string& out);

 private:
  std::shared_ptr<void> descriptor_;
};

[[nodiscard]] bool is_utf8(std::string_view text);

/// In UTF-8. Any bytes can be read, and to_windows_1252 gives them back.
[[nodiscard]] std::string from_windows_1252(std::string_view bytes);

/// Nothing if the text has a letter that Windows-1252 lacks.
[[nodiscard]] std::optional<std::string> to_windows_1252(std::string_view text);

}  // namespace crownhead
