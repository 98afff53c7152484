#include "crownhead/notation/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "platform/encoding.hpp"

namespace crownhead {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 16;

bool is_ascii_text(std::string_view text) {
  unsigned char all = 0;
  for (const char c : text) all |= c;
  return all < 0x80;
}

/// UTF-16 shows in its first two bytes, by its mark or by the empty half of an ASCII character.
std::string unicode_form_of(std::string_view head) {
  if (head.size() < 2) return "UTF-8";
  if (head.starts_with("\xFF\xFE") || (head[0] != 0 && head[1] == 0)) return "UTF-16LE";
  return head.starts_with("\xFE\xFF") || (head[0] == 0 && head[1] != 0) ? "UTF-16BE" : "UTF-8";
}

}  // namespace

std::string plain_text(std::string_view bytes, const Decoding& decoding) {
  std::string text;
  LineReader reader(text_source(bytes), std::string::npos, decoding);
  while (const std::optional<TextLine> line = reader.next()) text.append(line->text) += '\n';
  return as_utf8(text);
}

ByteSource text_source(std::string_view text) {
  return [text](std::span<char> buffer) mutable {
    const std::size_t count = text.copy(buffer.data(), buffer.size());
    text.remove_prefix(count);
    return count;
  };
}

LineReader::LineReader(ByteSource source, std::size_t max_line_bytes, Decoding decoding)
    : source_(std::move(source)),
      max_line_bytes_(max_line_bytes),
      decoding_(std::move(decoding)),
      decoder_(decoding_.encoding ? std::make_shared<Decoder>(*decoding_.encoding) : nullptr),
      chunk_(chunk_bytes, '\0') {}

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
    if (decoding_.on_fault && !too_long && as_utf8(text) != text) {
      std::exchange(decoding_.on_fault, nullptr)(fmt::format("line {} is not {}", count_ + 1, *decoding_.encoding));
    }
  }
  return {text, ++count_, too_long};
}

bool LineReader::fill() {
  if (ended_) return false;
  buffer_.erase(0, start_);
  next_cr_ -= std::exchange(start_, 0);
  const std::size_t count = source_(chunk_);
  ended_ = count == 0;
  undecoded_.append(chunk_.data(), count);
  if (!decoding_.encoding) {
    if (undecoded_.size() < 2 && !ended_) return true;
    decoding_.encoding = unicode_form_of(undecoded_);
    if (decoding_.encoding != "UTF-8") decoder_ = std::make_shared<Decoder>(*decoding_.encoding);
  }
  std::string_view rest = undecoded_;
  decoder_ ? decoder_->decode(rest, buffer_, ended_) : void(buffer_ += std::exchange(rest, {}));
  undecoded_.erase(0, undecoded_.size() - rest.size());
  return true;
}

}  // namespace crownhead
