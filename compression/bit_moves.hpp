#pragma once

#include <bit>
#include <cstdint>
#include <span>

// Portable forms of the BMI2 instructions PEXT and PDEP. They go run by run, since our masks have long runs.

namespace crownhead {

/// The bits of `value` under the mask, packed at the bottom.
[[nodiscard]] constexpr std::uint64_t extract_bits(std::uint64_t value, std::uint64_t mask) {
  std::uint64_t packed = 0;
  for (int filled = 0; mask != 0;) {
    const int start = std::countr_zero(mask);
    const std::uint64_t rest = mask & (mask + (mask & -mask));
    packed |= (value & (mask ^ rest)) >> start << filled;
    filled += std::countr_one(mask >> start);
    mask = rest;
  }
  return packed;
}

/// The low bits of `packed`, spread over the mask.
[[nodiscard]] constexpr std::uint64_t deposit_bits(std::uint64_t packed, std::uint64_t mask) {
  std::uint64_t value = 0;
  for (int used = 0; mask != 0;) {
    const int start = std::countr_zero(mask);
    const std::uint64_t rest = mask & (mask + (mask & -mask));
    value |= packed >> used << start & (mask ^ rest);
    used += std::countr_one(mask >> start);
    mask = rest;
  }
  return value;
}

/// The 64 bits from bit `offset` on. The string needs a spare word at its end.
[[nodiscard]] constexpr std::uint64_t bits_from(const std::uint64_t* words, std::size_t offset) {
  return words[offset / 64] >> offset % 64 | words[offset / 64 + 1] << 1 << (63 - offset % 64);
}

/// Appends bits to a string whose length is `offset`, and which has a spare word.
constexpr void append_bits(std::uint64_t* words, std::size_t offset, std::uint64_t bits) {
  words[offset / 64] |= bits << offset % 64;
  words[offset / 64 + 1] = bits >> 1 >> (63 - offset % 64);
}

/// Turns a bit at each place where a bit string changes into the string itself, which is 0 before its start.
constexpr void integrate_changes(std::span<std::uint64_t> words) {
  std::uint64_t carry = 0;
  for (std::uint64_t& word : words) {
    for (int shift = 1; shift < 64; shift *= 2) word ^= word << shift;
    word ^= carry;
    carry = -(word >> 63);
  }
}

}  // namespace crownhead
