#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace crownhead {

/// Users' text for a message: in quotes, cut to a readable length, with control characters and stray bytes escaped.
[[nodiscard]] std::string excerpt(std::string_view text);

/// The bytes of a text's first character in UTF-8, or else its first byte.
[[nodiscard]] std::string_view first_character(std::string_view text);

/// Without blanks and line ends at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// With A to Z made small, whatever the locale.
[[nodiscard]] std::string lower_case(std::string_view text);

/// The number that is the whole text, such as "-1.5" or "2e6", whatever the locale.
[[nodiscard]] std::optional<double> parse_decimal(std::string_view text);

/// "2,571,945,320"
[[nodiscard]] std::string count_text(std::uint64_t count);

/// "38.2 MB", in powers of 1000.
[[nodiscard]] std::string bytes_text(std::uint64_t bytes);

/// "4.2 s", "17 min", "3.5 h" or "12 days"
[[nodiscard]] std::string duration_text(double seconds);

/// Reads "8G", "512 MB" or "1.5GiB", all in powers of 1024, or a plain number of bytes. Throws InvalidInput.
[[nodiscard]] std::uint64_t parse_bytes(std::string_view text);

/// A word that a POSIX shell passes on unchanged.
[[nodiscard]] std::string shell_word(std::string_view text);

}  // namespace crownhead
