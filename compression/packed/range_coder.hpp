#pragma once

#include <cstdint>

#include "compression/bytes.hpp"

// A binary arithmetic coder. Chances are in 65536ths, from 1 to 65535, that the bit is set.

namespace crownhead {

class RangeCoder {
 protected:
  [[nodiscard]] std::uint32_t split(std::uint32_t chance) const {
    return low_ + static_cast<std::uint32_t>(std::uint64_t{high_ - low_} * chance >> 16);
  }

  /// Keeps the bit's part of the range, and calls `shift(byte)` for each leading byte that is now certain.
  template <class Shift>
  void narrow(bool bit, std::uint32_t middle, Shift shift) {
    if (bit) {
      high_ = middle;
    } else {
      low_ = middle + 1;
    }
    for (; (low_ ^ high_) >> 24 == 0; low_ <<= 8, high_ = high_ << 8 | 255)
      shift(static_cast<std::uint8_t>(low_ >> 24));
  }

  std::uint32_t low_ = 0;
  std::uint32_t high_ = ~std::uint32_t{0};
};

class RangeEncoder : RangeCoder {
 public:
  explicit RangeEncoder(Bytes& out) : out_(out) {}

  /// Returns the bit, so that one routine can drive the encoder and the decoder.
  bool code(bool bit, std::uint32_t chance) {
    narrow(bit, split(chance), [&](std::uint8_t byte) { out_.push_back(byte); });
    return bit;
  }

  void finish() {
    for (int shift = 24; shift >= 0; shift -= 8) out_.push_back(static_cast<std::uint8_t>(low_ >> shift));
  }

 private:
  Bytes& out_;
};

/// Throws MalformedBytes rather than read past the end.
class RangeDecoder : RangeCoder {
 public:
  explicit RangeDecoder(ByteSpan bytes) : reader_(bytes) {
    for (int i = 0; i < 4; ++i) shift_in();
  }

  bool code(bool /*unknown*/, std::uint32_t chance) {
    const std::uint32_t middle = split(chance);
    const bool bit = value_ <= middle;
    narrow(bit, middle, [&](std::uint8_t) { shift_in(); });
    return bit;
  }

  [[nodiscard]] bool at_end() const { return reader_.rest().empty(); }

 private:
  void shift_in() { value_ = value_ << 8 | reader_.read<std::uint8_t>(); }

  ByteReader reader_;
  std::uint32_t value_ = 0;
};

}  // namespace crownhead
