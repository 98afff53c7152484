#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <span>
#include <vector>

#include "indexing/axis.hpp"

namespace crownhead::checking {

/// Some of the cells of one row within one strip of columns. A narrow strip uses the first word alone.
struct Cells {
  static constexpr std::size_t word_count = Axis::wide_strip / 64;

  std::array<std::uint64_t, word_count> words{};

  [[nodiscard, gnu::always_inline]] bool any() const {
    std::uint64_t all = 0;
    for (const std::uint64_t word : words) all |= word;
    return all != 0;
  }
  [[nodiscard]] std::uint64_t count(std::size_t width) const {
    std::uint64_t sum = 0;
    for (std::size_t nth = 0; nth < width / 64; ++nth) sum += count_bits(words[nth]);
    return sum;
  }
  [[nodiscard]] bool contains(std::size_t column) const { return (words[column / 64] >> column % 64 & 1) != 0; }
  void insert(std::size_t column) { words[column / 64] |= std::uint64_t{1} << column % 64; }

  /// Calls `visit(column)` in ascending order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t nth = 0; nth < word_count; ++nth) {
      for (std::uint64_t rest = words[nth]; rest != 0; rest &= rest - 1) visit(64 * nth + std::countr_zero(rest));
    }
  }

  [[gnu::always_inline]] Cells& operator|=(const Cells& other) { return *this = *this | other; }
  [[gnu::always_inline]] Cells& operator-=(const Cells& other) { return *this = *this - other; }
  [[gnu::always_inline]] friend Cells operator|(const Cells& a, const Cells& b) { return combine(a, b, std::bit_or{}); }
  [[gnu::always_inline]] friend Cells operator&(const Cells& a, const Cells& b) {
    return combine(a, b, std::bit_and{});
  }
  [[gnu::always_inline]] friend Cells operator^(const Cells& a, const Cells& b) {
    return combine(a, b, std::bit_xor{});
  }
  [[gnu::always_inline]] friend Cells operator-(const Cells& a, const Cells& b) {
    return combine(a, b, [](std::uint64_t x, std::uint64_t y) { return x & ~y; });
  }

 private:
  template <class Operation>
  [[gnu::always_inline]] static Cells combine(const Cells& a, const Cells& b, Operation operation) {
    Cells result;
    for (std::size_t nth = 0; nth < word_count; ++nth) result.words[nth] = operation(a.words[nth], b.words[nth]);
    return result;
  }
};

/// Where the side to move wins and where it loses. The other positions are draws.
struct RowOutcomes {
  Cells wins;
  Cells losses;

  [[nodiscard]] Outcome at(std::size_t column) const {
    return wins.contains(column) ? Outcome::win : losses.contains(column) ? Outcome::loss : Outcome::draw;
  }
};

/// A bit for each cell of a rectangle, in reading order. Threads may change it together if they keep to their own
/// words.
class CellMatrix {
 public:
  /// Both sides are multiples of 64, and the columns of `strip`.
  CellMatrix(ArmyIndex rows, ArmyIndex columns, ArmyIndex strip)
      : across_(columns / 64), narrow_(strip == Axis::narrow_strip), words_(rows * across_) {}

  [[nodiscard]] Cells get(std::size_t row, std::size_t strip = 0) const {
    Cells cells;
    if (narrow_) {
      cells.words[0] = words_[row * across_ + strip];
    } else {
      std::copy_n(&words_[row * across_ + strip * Cells::word_count], Cells::word_count, cells.words.begin());
    }
    return cells;
  }
  void set(std::size_t row, std::size_t strip, const Cells& cells) {
    if (narrow_) {
      words_[row * across_ + strip] = cells.words[0];
    } else {
      std::copy_n(cells.words.begin(), Cells::word_count, &words_[row * across_ + strip * Cells::word_count]);
    }
  }
  [[nodiscard]] const std::uint64_t* row(std::size_t row) const { return &words_[row * across_]; }
  void flip(std::size_t row, std::size_t column) {
    words_[row * across_ + column / 64] ^= std::uint64_t{1} << column % 64;
  }

  [[nodiscard]] std::span<const std::uint64_t> words() const { return words_; }
  [[nodiscard]] std::uint64_t count() const;
  /// With rows for columns, which are then in strips of this width.
  [[nodiscard]] CellMatrix transposed(std::size_t strip) const;

 private:
  std::size_t across_;
  bool narrow_;
  std::vector<std::uint64_t> words_;
};

}  // namespace crownhead::checking
