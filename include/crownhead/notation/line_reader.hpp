#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace crownhead {

/// Fills the start of a buffer and says how many bytes that was. 0 is the end of the input.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// The text must outlive the source.
[[nodiscard]] ByteSource text_source(std::string_view text);

struct TextLine {
  std::string_view text;  ///< in UTF-8, without its line end; valid until the next line is read
  std::uint64_t number;   ///< from 1
  bool too_long;          ///< the text is only the line's beginning
};

/// Reads text as people's programs save it: UTF-8 or UTF-16, with or without a byte order mark, with LF, CRLF or CR.
/// A line that is not UTF-8 is read as Windows-1252, which includes Latin-1. Memory is bounded by the longest line.
class LineReader {
 public:
  LineReader(ByteSource source, std::size_t max_line_bytes);

  /// Calls the source only when no whole line is left, so a source that may wait can first finish other work.
  [[nodiscard]] std::optional<TextLine> next();

 private:
  enum class Encoding : std::uint8_t { unknown, bytes, utf16_little, utf16_big };

  [[nodiscard]] std::size_t line_end(std::size_t from);
  [[nodiscard]] TextLine finished(std::string_view text);
  bool fill();
  void detect_encoding();
  void decode_raw();

  ByteSource source_;
  std::size_t max_line_bytes_;
  Encoding encoding_ = Encoding::unknown;
  std::string chunk_;
  std::string raw_;  ///< read, but not yet decoded
  std::string buffer_;
  std::string recoded_;
  std::size_t start_ = 0;
  std::size_t next_cr_ = 0;  ///< there is none from start_ up to here
  std::uint64_t count_ = 0;
  bool after_cr_ = false;
  bool skipping_ = false;
  bool ended_ = false;
};

/// The text itself if it is UTF-8, else its reading as Windows-1252.
[[nodiscard]] std::string as_utf8(std::string_view text);

}  // namespace crownhead
