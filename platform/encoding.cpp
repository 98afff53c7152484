#include "platform/encoding.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <array>
#include <cerrno>

#include "crownhead/platform/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {

Decoder::Decoder(const std::string& encoding) : unit_bytes_(lower_case(encoding).starts_with("utf-16") ? 2 : 1) {
  // To iconv an empty name is the locale's encoding, and a slash begins options.
  const bool plain = !encoding.empty() && encoding.find('/') == std::string::npos;
  iconv_t descriptor = plain ? ::iconv_open("UTF-8", encoding.c_str()) : nullptr;
  if (descriptor == nullptr || reinterpret_cast<std::intptr_t>(descriptor) == -1) {
    throw InvalidInput(fmt::format("unknown encoding {}; give a name such as windows-1251", excerpt(encoding)));
  }
  descriptor_.reset(descriptor, [](iconv_t open) { ::iconv_close(open); });
}

void Decoder::decode(std::string_view& in, std::string& out, bool last, std::string_view stand_in) {
  for (bool flushing = false; !flushing && (last || !in.empty());) {
    flushing = in.empty();  // a letter may have been held back, in case an accent followed
    std::array<char, 4096> buffer;
    char* next_in = const_cast<char*>(in.data());  // iconv only reads it
    char* next_out = buffer.data();
    std::size_t left = in.size();
    std::size_t room = buffer.size();
    const std::size_t result =
        ::iconv(static_cast<iconv_t>(descriptor_.get()), flushing ? nullptr : &next_in, &left, &next_out, &room);
    const int cause = result == static_cast<std::size_t>(-1) ? errno : 0;
    in.remove_prefix(in.size() - left);
    out.append(buffer.data(), next_out);
    if (cause == EINVAL && !last) return;
    if (cause == 0 || cause == E2BIG) continue;
    const std::string_view bad = in.substr(0, unit_bytes_);
    out += stand_in.empty() ? bad : stand_in;
    in.remove_prefix(bad.size());
  }
}

std::string as_utf8(std::string_view text) {
  thread_local Decoder decoder("UTF-8");
  std::string decoded;
  decoder.decode(text, decoded, true, "\uFFFD");
  return decoded;
}

}  // namespace crownhead
