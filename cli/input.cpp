#include "cli/input.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "platform/console.hpp"
#include "platform/encoding.hpp"

namespace crownhead::cli {

ByteSource open_input(const std::string& path) {
  return [input = InputStream(path)](std::span<char> buffer) {
    flush_output();
    return input.read(buffer);
  };
}

Decoding EncodingOption::decoding_of(const std::string& path) const {
  try {
    if (name) std::ignore = Decoder(*name);
  } catch (const InvalidInput& fault) {
    throw UsageError(fault.what());
  }
  return {name, [path](const std::string& fault) {
            report(fmt::format("{}: {}; --encoding names the encoding, such as windows-1252 or windows-1251",
                               path == "-" ? "standard input" : path, fault));
          }};
}

std::string printable(std::string_view text, std::size_t longest) {
  const std::string utf8 = as_utf8(text);
  std::string shown;
  std::size_t count = 0;
  for (std::size_t at = 0; at < utf8.size(); ++at) {
    const auto byte = static_cast<unsigned char>(utf8[at]);
    if ((byte & 0xC0) != 0x80 && ++count > longest) return shown + "...";
    const bool two_byte_control = byte == 0xC2 && static_cast<unsigned char>(utf8[at + 1]) < 0xA0;
    shown += byte < ' ' || byte == 0x7F || two_byte_control ? ' ' : utf8[at];
    at += two_byte_control ? 1 : 0;
  }
  return shown;
}

}  // namespace crownhead::cli
