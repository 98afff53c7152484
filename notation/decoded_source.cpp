#include <algorithm>
#include <memory>
#include <utility>

#include "crownhead/notation/line_reader.hpp"
#include "platform/encoding.hpp"

namespace crownhead {
namespace {

/// The bytes of one code unit: 2 in UTF-16, and 1 in most encodings.
std::size_t unit_bytes(const std::string& encoding) {
  Recoder writer("UTF-8", encoding);
  std::string written;
  for (std::string_view letter : {"a", "a"}) {  // the first may bring a byte order mark
    written.clear();
    writer.convert(letter, written);
  }
  return std::max<std::size_t>(written.size(), 1);
}

class Decoder {
 public:
  Decoder(ByteSource source, const std::string& encoding, std::function<void()> on_bad_bytes)
      : source_(std::move(source)),
        recoder_(encoding, "UTF-8"),
        unit_(unit_bytes(encoding)),
        on_bad_bytes_(std::move(on_bad_bytes)) {}

  std::size_t read(std::span<char> buffer) {
    while (given_ == decoded_.size() && !ended_) decode_more(buffer);
    const std::size_t count = decoded_.copy(buffer.data(), buffer.size(), given_);
    given_ += count;
    return count;
  }

 private:
  void decode_more(std::span<char> scratch) {
    const std::size_t count = source_(scratch);
    ended_ = count == 0;
    raw_.append(scratch.data(), count);
    decoded_.clear();
    given_ = 0;
    std::string_view rest = raw_;
    for (Recoder::Stop stop{}; (stop = recoder_.convert(rest, decoded_)) != Recoder::Stop::done;) {
      if (stop == Recoder::Stop::in_mid_character && !ended_) break;
      rest.remove_prefix(std::min(unit_, rest.size()));
      decoded_ += "\uFFFD";
      if (on_bad_bytes_) on_bad_bytes_();
    }
    raw_.erase(0, raw_.size() - rest.size());
    if (ended_) recoder_.finish(decoded_);
  }

  ByteSource source_;
  Recoder recoder_;
  std::size_t unit_;
  std::function<void()> on_bad_bytes_;
  std::string raw_;
  std::string decoded_;
  std::size_t given_ = 0;
  bool ended_ = false;
};

}  // namespace

ByteSource decoded_source(ByteSource source, const std::string& encoding, std::function<void()> on_bad_bytes) {
  return [decoder = std::make_shared<Decoder>(std::move(source), encoding, std::move(on_bad_bytes))](
             std::span<char> buffer) { return decoder->read(buffer); };
}

}  // namespace crownhead
