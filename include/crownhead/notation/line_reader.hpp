#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace crownhead {

/// Fills the start of a buffer and says how many bytes that was. 0 is the end of the input.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// The text must outlive the source.
[[nodiscard]] ByteSource text_source(std::string_view text);

class Decoder;

/// How bytes become text. Those that mean nothing in the encoding stay as they are, so that none is lost.
struct Decoding {
  /// As iconv names it, such as "windows-1251". Without one it is UTF-8, or UTF-16 if the text begins as that does.
  std::optional<std::string> encoding;
  /// Hears once of the first line that has such bytes, as "line 3 is not UTF-8".
  std::function<void(const std::string&)> on_fault;
};

struct TextLine {
  std::string_view text;  ///< without its line end; valid until the next line is read
  std::uint64_t number;   ///< from 1
  bool too_long;          ///< the text is only the line's beginning
};

/// Reads text as people's programs save it: with or without a byte order mark, and with LF, CRLF or CR. Memory is
/// bounded by the longest line.
class LineReader {
 public:
  /// Throws InvalidInput for an unknown encoding.
  LineReader(ByteSource source, std::size_t max_line_bytes, Decoding decoding = {});

  /// Calls the source only when no whole line is left, so a source that may wait can first finish other work.
  [[nodiscard]] std::optional<TextLine> next();

 private:
  [[nodiscard]] std::size_t line_end(std::size_t from);
  [[nodiscard]] TextLine finished(std::string_view text);
  bool fill();

  ByteSource source_;
  std::size_t max_line_bytes_;
  Decoding decoding_;
  std::shared_ptr<Decoder> decoder_;  ///< null for UTF-8, which needs none
  std::string chunk_;
  std::string undecoded_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t next_cr_ = 0;  ///< there is none from start_ up to here
  std::uint64_t count_ = 0;
  bool after_cr_ = false;
  bool skipping_ = false;
  bool ended_ = false;
};

/// A small file's lines, each ending in LF, with U+FFFD for bytes that cannot be decoded.
[[nodiscard]] std::string plain_text(std::string_view bytes, const Decoding& decoding = {});

}  // namespace crownhead
