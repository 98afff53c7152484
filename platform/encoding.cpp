#include "platform/encoding.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <array>
#include <cerrno>

#include "crownhead/platform/errors.hpp"
#include "platform/text.hpp"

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

Recoder::Recoder(const std::string& from, const std::string& to) {
  // To iconv an empty name is the locale's encoding, and a slash begins options.
  const bool plain = !from.empty() && from.find('/') == std::string::npos;
  iconv_t descriptor = plain ? ::iconv_open(to.c_str(), from.c_str()) : nullptr;
  if (descriptor == nullptr || reinterpret_cast<std::intptr_t>(descriptor) == -1) {
    throw InvalidInput(
        fmt::format("unknown encoding {}; 'iconv --list' has the names, such as windows-1251", excerpt(from)));
  }
  descriptor_.reset(descriptor, [](iconv_t open) { ::iconv_close(open); });
}

Recoder::Stop Recoder::convert(std::string_view& in, std::string& out) {
  for (std::array<char, 4096> buffer; !in.empty();) {
    char* next_in = const_cast<char*>(in.data());  // iconv only reads it
    char* next_out = buffer.data();
    std::size_t left = in.size();
    std::size_t room = buffer.size();
    const std::size_t result = ::iconv(static_cast<iconv_t>(descriptor_.get()), &next_in, &left, &next_out, &room);
    const int cause = result == static_cast<std::size_t>(-1) ? errno : 0;
    in.remove_prefix(in.size() - left);
    out.append(buffer.data(), next_out);
    if (cause == EINVAL) return Stop::in_mid_character;
    if (cause != 0 && cause != E2BIG) return Stop::at_bad_bytes;
  }
  return Stop::done;
}

void Recoder::finish(std::string& out) {
  std::array<char, 64> buffer;
  char* next_out = buffer.data();
  std::size_t room = buffer.size();
  ::iconv(static_cast<iconv_t>(descriptor_.get()), nullptr, nullptr, &next_out, &room);
  out.append(buffer.data(), next_out);
}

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
