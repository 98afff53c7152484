#pragma once

#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace crownhead {

/// The most playing squares that a board may have.
inline constexpr int max_squares = 128;

/// std::popcount. Built for any x86-64, that would be a call into the runtime, and a sixth of a probe's time.
[[nodiscard]] constexpr int count_bits(std::uint64_t bits) {
#if defined(__x86_64__) && !defined(__POPCNT__)
  if (!std::is_constant_evaluated() && __builtin_cpu_supports("popcnt")) [[likely]] {
    __asm__ volatile("popcnt %0, %0" : "+r"(bits) : : "cc");
    return static_cast<int>(bits);
  }
#endif
  return std::popcount(bits);
}

/// A playing square, counted from 0 rank by rank from White's bottom left. Players' names are in notation/.
struct Square {
  std::uint8_t index;

  [[nodiscard]] static constexpr Square at(int index) { return {static_cast<std::uint8_t>(index)}; }
  friend constexpr auto operator<=>(Square, Square) = default;
};

/// What lies beyond the edge of the board.
inline constexpr Square no_square{255};

/// A set of squares. Iterates in ascending order.
class SquareSet {
 public:
  __extension__ using Bits = unsigned __int128;

  class Iterator {
   public:
    using value_type = Square;
    using difference_type = std::ptrdiff_t;

    constexpr Iterator() = default;
    constexpr explicit Iterator(Bits rest) : rest_(rest) {}
    constexpr Square operator*() const { return SquareSet(rest_).first(); }
    constexpr Iterator& operator++() {
      rest_ &= rest_ - 1;
      return *this;
    }
    constexpr Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    friend constexpr bool operator==(Iterator, Iterator) = default;

   private:
    Bits rest_ = 0;
  };

  constexpr SquareSet() = default;
  constexpr explicit SquareSet(Bits bits) : bits_(bits) {}
  constexpr explicit SquareSet(Square square) : bits_(Bits{1} << square.index) {}

  /// Squares 0 to count - 1.
  [[nodiscard]] static constexpr SquareSet first_squares(int count) {
    return SquareSet(count >= max_squares ? ~Bits{0} : (Bits{1} << count) - 1);
  }

  [[nodiscard]] constexpr Bits bits() const { return bits_; }
  [[nodiscard]] constexpr std::uint64_t low() const { return static_cast<std::uint64_t>(bits_); }
  [[nodiscard]] constexpr std::uint64_t high() const { return static_cast<std::uint64_t>(bits_ >> 64); }

  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  [[nodiscard]] constexpr int size() const { return count_bits(low()) + (high() != 0 ? count_bits(high()) : 0); }
  [[nodiscard]] constexpr bool contains(Square square) const {
    return ((square.index < 64 ? low() : high()) >> (square.index & 63) & 1) != 0;
  }
  [[nodiscard]] constexpr bool intersects(SquareSet other) const { return (bits_ & other.bits_) != 0; }
  /// The lowest square. The set must not be empty.
  [[nodiscard]] constexpr Square first() const {
    return Square::at(low() != 0 ? std::countr_zero(low()) : 64 + std::countr_zero(high()));
  }

  [[nodiscard]] constexpr SquareSet with(Square square) const { return *this | SquareSet(square); }
  [[nodiscard]] constexpr SquareSet without(Square square) const { return *this - SquareSet(square); }
  constexpr void insert(Square square) { *this = with(square); }
  constexpr void erase(Square square) { *this = without(square); }

  [[nodiscard]] constexpr Iterator begin() const { return Iterator(bits_); }
  [[nodiscard]] constexpr Iterator end() const { return {}; }

  friend constexpr SquareSet operator|(SquareSet a, SquareSet b) { return SquareSet(a.bits_ | b.bits_); }
  friend constexpr SquareSet operator&(SquareSet a, SquareSet b) { return SquareSet(a.bits_ & b.bits_); }
  friend constexpr SquareSet operator-(SquareSet a, SquareSet b) { return SquareSet(a.bits_ & ~b.bits_); }
  constexpr SquareSet& operator|=(SquareSet other) { return *this = *this | other; }
  constexpr SquareSet& operator-=(SquareSet other) { return *this = *this - other; }
  friend constexpr auto operator<=>(SquareSet, SquareSet) = default;

 private:
  Bits bits_ = 0;
};

}  // namespace crownhead
