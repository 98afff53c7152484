#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "crownhead/rules/errors.hpp"
#include "platform/bytes.hpp"

namespace crownhead {

static_assert(std::endian::native == std::endian::little, "table files are read and written as they lie in memory");

template <class T>
concept Packed = std::has_unique_object_representations_v<T>;

template <Packed T>
[[nodiscard]] ByteSpan bytes_of(const T& value) {
  return {reinterpret_cast<const std::uint8_t*>(&value), sizeof(T)};
}

inline void append_bytes(Bytes& bytes, ByteSpan more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

template <Packed T>
void append(Bytes& bytes, const T& value) {
  append_bytes(bytes, bytes_of(value));
}

/// Seven bits a byte, lowest first, with the top bit set on all but the last.
inline void append_varint(Bytes& bytes, std::uint64_t value) {
  for (; value >= 128; value >>= 7) bytes.push_back(static_cast<std::uint8_t>(value | 128));
  bytes.push_back(static_cast<std::uint8_t>(value));
}

/// Bytes that do not follow the format. Whoever knows the file turns this into a CorruptTable.
struct MalformedBytes : Error {
  MalformedBytes() : Error("malformed data") {}
};

/// Reads from the front of a span. Throws MalformedBytes rather than run off its end.
class ByteReader {
 public:
  explicit ByteReader(ByteSpan bytes) : rest_(bytes) {}

  [[nodiscard]] ByteSpan rest() const { return rest_; }

  ByteSpan take(std::uint64_t count) {
    if (count > rest_.size()) throw MalformedBytes();
    const ByteSpan taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  template <Packed T>
  T read() {
    T value;
    std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    return value;
  }

  std::uint64_t read_varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = read<std::uint8_t>();
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
    throw MalformedBytes();
  }

 private:
  ByteSpan rest_;
};

/// XXH3, 64 bits.
[[nodiscard]] std::uint64_t checksum(ByteSpan bytes, std::uint64_t seed = 0);

}  // namespace crownhead
