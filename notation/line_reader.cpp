#include "crownhead/notation/line_reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace crownhead {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 16;

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> leads{0, 0xC0, 0xE0, 0xF0};
  int tails = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(leads[tails] | code >> 6 * tails);
  while (tails-- > 0) text += static_cast<char>(0x80 | (code >> 6 * tails & 0x3F));
}

bool is_surrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

bool is_ascii_text(std::string_view text) {
  unsigned char all = 0;
  for (const char c : text) all |= c;
  return all < 0x80;
}

bool is_utf8(std::string_view text) {
  constexpr std::array<char32_t, 4> least{0, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    if (lead < 0x80) continue;
    const std::size_t tails = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    if (lead < 0xC0 || lead > 0xF4 || tails > text.size() - at) return false;
    char32_t code = lead & 0x3F >> tails;
    for (const char tail : text.substr(at, tails)) {
      if ((tail & 0xC0) != 0x80) return false;
      code = code << 6 | (tail & 0x3F);
    }
    if (code < least[tails] || code > 0x10FFFF || is_surrogate(code)) return false;
    at += tails;
  }
  return true;
}

}  // namespace

std::string as_utf8(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  // Where Windows-1252 differs from Latin-1: bytes 0x80 to 0x9F.
  constexpr std::u16string_view extras = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  static_assert(extras.size() == 32);
  std::string recoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    append_utf8(recoded, byte >= 0x80 && byte < 0xA0 ? extras[byte - 0x80] : byte);
  }
  return recoded;
}

ByteSource text_source(std::string_view text) {
  return [text](std::span<char> buffer) mutable {
    const std::size_t count = text.copy(buffer.data(), buffer.size());
    text.remove_prefix(count);
    return count;
  };
}

LineReader::LineReader(ByteSource source, std::size_t max_line_bytes)
    : source_(std::move(source)), max_line_bytes_(max_line_bytes), chunk_(chunk_bytes, '\0') {}

std::optional<TextLine> LineReader::next() {
  for (std::size_t seen = 0;;) {
    if (start_ < buffer_.size() && std::exchange(after_cr_, false) && buffer_[start_] == '\n') ++start_;
    const std::size_t end = line_end(start_ + seen);
    const std::string_view text = std::string_view(buffer_).substr(start_, end - start_);
    if (end < buffer_.size()) {
      after_cr_ = buffer_[end] == '\r';
      start_ = end + 1;
      if (!std::exchange(skipping_, false)) return finished(text);
      seen = 0;
      continue;
    }
    // An endless line is refused as soon as it passes the limit; its rest is dropped on the next call.
    if (skipping_ || text.size() > max_line_bytes_) {
      start_ = end;
      if (!std::exchange(skipping_, true)) return finished(text);
    }
    seen = end - start_;
    if (fill()) continue;
    if (start_ == buffer_.size()) return std::nullopt;
    return finished(std::string_view(buffer_).substr(std::exchange(start_, buffer_.size())));
  }
}

std::size_t LineReader::line_end(std::size_t from) {
  const std::string_view buffer = buffer_;
  next_cr_ = std::max(next_cr_, from);
  if (next_cr_ < buffer.size() && buffer[next_cr_] != '\r') {
    next_cr_ = std::min(buffer.find('\r', next_cr_), buffer.size());
  }
  return std::min(buffer.substr(0, next_cr_).find('\n', from), next_cr_);
}

TextLine LineReader::finished(std::string_view text) {
  const bool too_long = text.size() > max_line_bytes_;
  text = text.substr(0, max_line_bytes_);
  if (!is_ascii_text(text)) {
    // On any line, because files get joined with their marks.
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    recoded_ = as_utf8(text);
    text = recoded_;
  }
  return {text, ++count_, too_long};
}

bool LineReader::fill() {
  if (ended_) return false;
  buffer_.erase(0, start_);
  next_cr_ -= std::exchange(start_, 0);
  const std::size_t count = source_(chunk_);
  ended_ = count == 0;
  raw_.append(chunk_.data(), count);
  if (encoding_ == Encoding::unknown && (raw_.size() >= 2 || ended_)) detect_encoding();
  if (encoding_ != Encoding::unknown) decode_raw();
  return true;
}

void LineReader::detect_encoding() {
  encoding_ = Encoding::bytes;
  if (raw_.size() < 2) return;
  if (raw_.starts_with("\xFF\xFE") || (raw_[0] != 0 && raw_[1] == 0)) encoding_ = Encoding::utf16_little;
  if (raw_.starts_with("\xFE\xFF") || (raw_[0] == 0 && raw_[1] != 0)) encoding_ = Encoding::utf16_big;
}

void LineReader::decode_raw() {
  if (encoding_ == Encoding::bytes) {
    buffer_ += raw_;
    return raw_.clear();
  }
  const std::size_t low = encoding_ == Encoding::utf16_little ? 0 : 1;
  const auto unit_at = [&](std::size_t at) -> char32_t {
    if (at + 2 > raw_.size()) return 0;
    return static_cast<unsigned char>(raw_[at + low]) | static_cast<unsigned char>(raw_[at + 1 - low]) << 8;
  };
  std::size_t at = 0;
  for (; at + 2 <= raw_.size(); at += 2) {
    char32_t code = unit_at(at);
    if ((code & 0xFC00) == 0xD800) {
      if (at + 4 > raw_.size() && !ended_) break;
      if ((unit_at(at + 2) & 0xFC00) == 0xDC00) code = 0x10000 + ((code & 0x3FF) << 10 | (unit_at(at += 2) & 0x3FF));
    }
    append_utf8(buffer_, is_surrogate(code) ? U'\uFFFD' : code);
  }
  raw_.erase(0, at);
}

}  // namespace crownhead
