#pragma once

#include <cstdint>

#include "compression/bytes.hpp"

namespace crownhead {

/// Reads a binary arithmetic code. Throws MalformedBytes rather than read past the end.
class RangeDecoder {
 public:
  explicit RangeDecoder(ByteSpan bytes) : reader_(bytes) {
    for (int i = 0; i < 4; ++i) shift_in();
  }

  /// The chance that the bit is set is in 65536ths, from 1 to 65535.
  bool decode(std::uint32_t chance) {
    const std::uint32_t middle = low_ + static_cast<std::uint32_t>(std::uint64_t{high_ - low_} * chance >> 16);
    const bool bit = value_ <= middle;
    if (bit) {
      high_ = middle;
    } else {
      low_ = middle + 1;
    }
    for (; (low_ ^ high_) >> 24 == 0; low_ <<= 8, high_ = high_ << 8 | 255) shift_in();
    return bit;
  }

  [[nodiscard]] bool at_end() const { return reader_.rest().empty(); }

 private:
  void shift_in() { value_ = value_ << 8 | reader_.read<std::uint8_t>(); }

  ByteReader reader_;
  std::uint32_t low_ = 0;
  std::uint32_t high_ = ~std::uint32_t{0};
  std::uint32_t value_ = 0;
};

}  // namespace crownhead
