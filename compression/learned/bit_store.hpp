#pragma once

#include <algorithm>
#include <bit>

#include "compression/paged/segments.hpp"

// A bit store holds a bit for each of some keys in hardly more than a bit each, because it does not hold the keys: any
// other key reads as noise. A key's bit is the parity of those bits, among 64 in a row, that its hash picks. Filling a
// store is solving those equations. This is "ribbon retrieval" (Dillinger and Walzer, 2021).

namespace crownhead {

[[nodiscard]] constexpr std::uint64_t scrambled(std::uint64_t number) {
  number *= 0x9E3779B97F4A7C15;
  number = (number ^ number >> 32) * 0xD6E8FEB86659FD93;
  return number ^ number >> 32;
}

/// Where keys lie in a store of some size.
class BitStoreShape {
 public:
  struct Pick {
    std::uint32_t first_byte;
    std::uint64_t bits;
  };

  explicit constexpr BitStoreShape(std::uint32_t bytes)
      : seed_(std::uint64_t{bytes} << 32),
        starts_(bytes + 1),
        last_start_(bytes > 8 ? static_cast<std::int32_t>(bytes - 8) : 0),
        within_(bytes < 8 ? (std::uint64_t{1} << 8 * bytes) - 1 : ~std::uint64_t{0}) {}

  // The size goes into the hash, so that equations without a solution get a fresh chance in the next larger store.
  [[nodiscard]] constexpr Pick pick(std::uint32_t key) const {
    const std::uint64_t hash = scrambled(seed_ + key);
    const auto middle = static_cast<std::int32_t>((hash * 0x9E3779B97F4A7C15 >> 32) * starts_ >> 32);
    return {static_cast<std::uint32_t>(std::min(std::max(middle - 4, 0), last_start_)), hash & within_};
  }

 private:
  std::uint64_t seed_;
  std::uint32_t starts_;
  std::int32_t last_start_;
  std::uint64_t within_;
};

class BitStore {
 public:
  /// It may read, but does not heed, eight bytes beyond these. An empty store gives 0 for every key.
  explicit BitStore(ByteSpan bytes) : bytes_(bytes.data()), shape_(static_cast<std::uint32_t>(bytes.size())) {}

  [[nodiscard]] bool operator[](std::uint32_t key) const {
    const auto [first_byte, bits] = shape_.pick(key);
    return std::popcount(load_unaligned<std::uint64_t>(bytes_ + first_byte) & bits) % 2 != 0;
  }

 private:
  const std::uint8_t* bytes_;
  BitStoreShape shape_;
};

struct KeyedBit {
  std::uint32_t key;
  bool bit;
};

/// Appends a store that holds the bits, of which no two have the same key. It is empty if none is set. Otherwise its
/// size is `short_by` bytes less than whole units. False, with nothing appended, if it takes more than `most_bytes`.
[[nodiscard]] bool append_bit_store(Bytes& out, std::span<const KeyedBit> bits, unsigned short_by, int unit_shift,
                                    std::size_t most_bytes);

}  // namespace crownhead
