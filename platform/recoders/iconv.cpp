#ifndef CROWNHEAD_WITHOUT_ICONV
#include <fmt/format.h>
#include <iconv.h>

#include <array>
#include <cerrno>

#include "crownhead/platform/errors.hpp"
#include "platform/encoding.hpp"
#include "platform/text.hpp"

namespace crownhead {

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

}  // namespace crownhead
#endif
