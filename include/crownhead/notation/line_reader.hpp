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

/// A source's text in UTF-8, given the name of its encoding, such as "windows-1251". Bytes that mean nothing in that
/// encoding become U+FFFD, and are reported to `on_bad_bytes`. Throws InvalidInput for an unknown name.
[[nodiscard]] ByteSource decoded_source(ByteSource source, const std::string& encoding,
                                        std::function<void()> on_bad_bytes = {});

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

  /// The latest line that was read as Windows-1252, or 0.
  [[nodiscard]] std::uint64_t latest_guessed_line() const { return latest_guessed_line_; }

 private:
  [[nodiscard]] std::size_t line_end(std::size_t from);
  [[nodiscard]] TextLine finished(std::string_view text);
  bool fill();
  void begin();

  ByteSource source_;
  std::size_t max_line_bytes_;
  std::string chunk_;
  std::string buffer_;
  std::string recoded_;
  std::size_t start_ = 0;
  std::size_t next_cr_ = 0;  ///< there is none from start_ up to here
  std::uint64_t count_ = 0;
  std::uint64_t latest_guessed_line_ = 0;
  bool begun_ = false;
  bool after_cr_ = false;
  bool skipping_ = false;
  bool ended_ = false;
};

/// The text itself if it is UTF-8, else its reading as Windows-1252.
[[nodiscard]] std::string as_utf8(std::string_view text);

/// A small file's lines as LineReader gives them, each ending in LF.
[[nodiscard]] std::string plain_text(std::string_view bytes);

}  // namespace crownhead
