// For Windows, which has no iconv, and for static programs, which cannot load its modules.

#ifdef CROWNHEAD_WITHOUT_ICONV
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>

#include "crownhead/platform/errors.hpp"
#include "platform/encoding.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

enum class Form : std::uint8_t { single_bytes, utf8, utf16, utf16_little, utf16_big };

struct Encoding {
  std::string_view name;
  Form form;
  /// What the bytes from 128 on stand for; 0 if for nothing.
  std::array<char16_t, 128> high_letters{};
};

constexpr Encoding known_encodings[] = {
    {"UTF-8", Form::utf8},
    {"UTF-16", Form::utf16},
    {"UTF-16LE", Form::utf16_little},
    {"UTF-16BE", Form::utf16_big},
#include "single_byte_encodings.inc"
};

/// The same for "Windows-1251" and "cp1251".
std::string spelling_of(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
  for (const std::string_view maker : {"windows", "ibm"}) {
    if (plain.starts_with(maker)) plain.replace(0, maker.size(), "cp");
  }
  return plain == "latin1" ? "iso88591" : plain == "latin2" ? "iso88592" : plain == "usascii" ? "ascii" : plain;
}

const Encoding& encoding_named(const std::string& name) {
  const auto* const found = std::ranges::find(known_encodings, spelling_of(name),
                                              [](const Encoding& encoding) { return spelling_of(encoding.name); });
  if (found != std::end(known_encodings)) return *found;
  throw InvalidInput(fmt::format("unknown encoding {}; there are {}", excerpt(name),
                                 fmt::join(known_encodings | std::views::transform(&Encoding::name), ", ")));
}

struct Letter {
  Recoder::Stop stop = Recoder::Stop::done;
  char32_t code = 0;
  std::size_t bytes = 0;
};

constexpr Letter cut_letter{Recoder::Stop::in_mid_character};
constexpr Letter bad_letter{Recoder::Stop::at_bad_bytes};
constexpr char32_t first_high_half = 0xD800;
constexpr char32_t first_low_half = 0xDC00;
constexpr char32_t first_pair = 0x10000;

bool is_half(char32_t code) { return code >> 11 == first_high_half >> 11; }

Letter read_utf8(std::string_view in) {
  const auto first = static_cast<std::uint8_t>(in[0]);
  if (first < 0x80) return {.code = first, .bytes = 1};
  if (first < 0xC2 || first > 0xF4) return bad_letter;
  const std::size_t bytes = std::countl_one(first);
  char32_t code = first & 0x7F >> bytes;
  for (std::size_t at = 1; at < bytes; ++at) {
    if (at == in.size()) return cut_letter;
    if ((in[at] & 0xC0) != 0x80) return bad_letter;
    code = code << 6 | (in[at] & 0x3F);
  }
  const bool too_long = code < (bytes == 4 ? first_pair : bytes == 3 ? 0x800 : 0x80);
  return too_long || is_half(code) || code > 0x10FFFF ? bad_letter : Letter{.code = code, .bytes = bytes};
}

Letter read_utf16(std::string_view in, bool big) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<std::uint8_t>(in[big ? at : at + 1]) << 8 | static_cast<std::uint8_t>(in[big ? at + 1 : at]);
  };
  if (in.size() < 2) return cut_letter;
  if (!is_half(unit(0))) return {.code = unit(0), .bytes = 2};
  if (unit(0) >= first_low_half) return bad_letter;
  if (in.size() < 4) return cut_letter;
  if (!is_half(unit(2)) || unit(2) < first_low_half) return bad_letter;
  return {.code = first_pair + ((unit(0) - first_high_half) << 10) + (unit(2) - first_low_half), .bytes = 4};
}

void write_utf8(char32_t code, std::string& out) {
  const int later = code < 0x80 ? 0 : code < 0x800 ? 1 : code < first_pair ? 2 : 3;
  out += static_cast<char>((later == 0 ? 0 : 0xFF80 >> later) | code >> 6 * later);
  for (int left = later - 1; left >= 0; --left) out += static_cast<char>(0x80 | (code >> 6 * left & 0x3F));
}

void write_utf16(char32_t code, bool big, std::string& out) {
  if (code >= first_pair) {
    write_utf16(first_high_half + ((code - first_pair) >> 10), big, out);
    code = first_low_half + (code & 0x3FF);
  }
  out += static_cast<char>(big ? code >> 8 : code);
  out += static_cast<char>(big ? code : code >> 8);
}

struct Conversion {
  Encoding from;
  const Encoding& to;

  /// Plain UTF-16 may begin with a mark of its byte order.
  void read_mark(std::string_view& in) {
    if (from.form != Form::utf16 || in.size() < 2) return;
    from.form = in.starts_with("\xFE\xFF") ? Form::utf16_big : Form::utf16_little;
    if (read(in).code == 0xFEFF) in.remove_prefix(2);
  }

  [[nodiscard]] Letter read(std::string_view in) const {
    if (from.form == Form::utf8) return read_utf8(in);
    if (from.form != Form::single_bytes) return read_utf16(in, from.form == Form::utf16_big);
    const auto byte = static_cast<std::uint8_t>(in[0]);
    const char32_t code = byte < 128 ? byte : from.high_letters[byte - 128];
    return byte >= 128 && code == 0 ? bad_letter : Letter{.code = code, .bytes = 1};
  }

  /// False if the encoding lacks the letter.
  bool write(char32_t code, std::string& out) const {
    if (to.form == Form::utf8) {
      write_utf8(code, out);
    } else if (to.form != Form::single_bytes) {
      write_utf16(code, to.form == Form::utf16_big, out);
    } else {
      const auto byte = code < 128 ? code : 128 + (std::ranges::find(to.high_letters, code) - to.high_letters.begin());
      if (byte == 256) return false;
      out += static_cast<char>(byte);
    }
    return true;
  }
};

}  // namespace

Recoder::Recoder(const std::string& from, const std::string& to)
    : descriptor_(std::make_shared<Conversion>(Conversion{encoding_named(from), encoding_named(to)})) {}

Recoder::Stop Recoder::convert(std::string_view& in, std::string& out) {
  Conversion& conversion = *static_cast<Conversion*>(descriptor_.get());
  conversion.read_mark(in);
  while (!in.empty()) {
    const Letter letter = conversion.read(in);
    if (letter.stop != Stop::done) return letter.stop;
    if (!conversion.write(letter.code, out)) return Stop::at_bad_bytes;
    in.remove_prefix(letter.bytes);
  }
  return Stop::done;
}

// None of these encodings holds a letter back.
void Recoder::finish(std::string& /*out*/) {}

}  // namespace crownhead
#endif
