#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

namespace crownhead {

/// The numbers below a size in a random order that a seed fixes, on every machine, and that takes no memory.
/// It is a Feistel cipher, applied again until it gives such a number.
class Shuffle {
 public:
  Shuffle(std::uint64_t size, std::uint64_t seed)
      : size_(size), half_bits_(static_cast<int>(std::bit_width(size) + 1) / 2) {
    for (std::uint64_t& key : keys_) key = seed = mixed(seed + 0x9E3779B97F4A7C15);
  }

  [[nodiscard]] std::uint64_t at(std::uint64_t place) const { return walk(place, keys_.begin(), keys_.end()); }
  [[nodiscard]] std::uint64_t place_of(std::uint64_t number) const {
    return walk(number, keys_.rbegin(), keys_.rend());
  }

 private:
  /// The finaliser of SplitMix64.
  static constexpr std::uint64_t mixed(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  /// With the keys in the opposite order it is its own inverse.
  template <class Key>
  [[nodiscard]] std::uint64_t walk(std::uint64_t number, const Key& first, const Key& last) const {
    const std::uint64_t half = (std::uint64_t{1} << half_bits_) - 1;
    do {
      std::uint64_t left = number >> half_bits_;
      std::uint64_t right = number & half;
      for (Key key = first; key != last; ++key) left = std::exchange(right, left ^ (mixed(right + *key) & half));
      number = right << half_bits_ | left;
    } while (number >= size_);
    return number;
  }

  std::uint64_t size_;
  int half_bits_;
  std::array<std::uint64_t, 6> keys_{};
};

}  // namespace crownhead
