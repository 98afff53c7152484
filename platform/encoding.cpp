#include "platform/encoding.hpp"

namespace crownhead {
namespace {

/// iconv leaves five bytes of Windows-1252 undefined. Windows and browsers give them their Latin-1 meaning.
std::optional<std::string> recode_western(std::string_view in, Recoder& windows, Recoder& latin, std::size_t width) {
  std::string out;
  while (windows.convert(in, out) != Recoder::Stop::done) {
    std::string_view undefined = in.substr(0, width);
    in.remove_prefix(undefined.size());
    if (latin.convert(undefined, out) != Recoder::Stop::done) return std::nullopt;
  }
  return out;
}

}  // namespace

bool is_utf8(std::string_view text) {
  thread_local Recoder strict("UTF-8", "UTF-16LE");  // UTF-8 to itself would let codes beyond Unicode through
  std::string ignored;
  return strict.convert(text, ignored) == Recoder::Stop::done;
}

std::string from_windows_1252(std::string_view bytes) {
  thread_local Recoder windows("WINDOWS-1252", "UTF-8");
  thread_local Recoder latin("ISO-8859-1", "UTF-8");
  return recode_western(bytes, windows, latin, 1).value();
}

std::optional<std::string> to_windows_1252(std::string_view text) {
  thread_local Recoder windows("UTF-8", "WINDOWS-1252");
  thread_local Recoder latin("UTF-8", "ISO-8859-1");
  return recode_western(text, windows, latin, 2);
}

}  // namespace crownhead
