#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "crownhead/rules/position.hpp"

namespace crownhead {

/// A step or a whole capture. Routes that lead to the same position are one move.
struct Move {
  SquareSet captured;
  Square from = no_square;
  Square to = no_square;
  bool crowns = false;

  [[nodiscard]] constexpr bool is_capture() const { return !captured.empty(); }
  friend constexpr bool operator==(const Move&, const Move&) = default;
};

/// The position after a legal move.
[[nodiscard]] constexpr Position play(const Position& position, const Move& move) {
  // Each set is written once: a copy that is then changed in parts makes the processor wait.
  const Army& own = position.mover();
  const SquareSet from(move.from);
  const SquareSet to(move.to);
  const SquareSet to_kings = move.crowns || own.kings.intersects(from) ? to : SquareSet{};
  const Army moved{(own.men - from) | (to - to_kings), (own.kings - from) | to_kings};
  const Army left{position.waiter().men - move.captured, position.waiter().kings - move.captured};
  return position.to_move == Colour::white ? Position{moved, left, Colour::black}
                                           : Position{left, moved, Colour::white};
}

/// A capture or any move of a man, which starts a draw rule's count of quiet moves afresh. For dtc, see ends_dtc().
[[nodiscard]] constexpr bool converts(const Position& position, const Move& move) {
  return move.is_capture() || position.mover().men.contains(move.from);
}

/// A list of moves that stays off the heap in all but crowded positions.
class MoveList {
 public:
  MoveList() {}  // NOLINT(modernize-use-equals-default): the storage is left uninitialised on purpose

  [[nodiscard]] Move* begin() { return spilled_.empty() ? storage_.moves.data() : spilled_.data(); }
  [[nodiscard]] const Move* begin() const { return spilled_.empty() ? storage_.moves.data() : spilled_.data(); }
  [[nodiscard]] Move* end() { return begin() + size_; }
  [[nodiscard]] const Move* end() const { return begin() + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Move& operator[](std::size_t index) { return begin()[index]; }
  [[nodiscard]] const Move& operator[](std::size_t index) const { return begin()[index]; }

  void push_back(const Move& move) {
    if (size_ < inline_capacity) {
      storage_.moves[size_] = move;
    } else {
      if (spilled_.empty()) spilled_.assign(storage_.moves.begin(), storage_.moves.end());
      spilled_.push_back(move);
    }
    ++size_;
  }
  template <class Unwanted>
  void erase_if(Unwanted unwanted) {
    size_ = std::remove_if(begin(), end(), unwanted) - begin();
    if (spilled_.empty()) return;
    spilled_.resize(size_);
    if (size_ > inline_capacity) return;
    std::ranges::copy(spilled_, storage_.moves.begin());
    spilled_.clear();
  }
  void clear() {
    spilled_.clear();
    size_ = 0;
  }

 private:
  static constexpr std::size_t inline_capacity = 48;

  union Storage {
    Storage() {}  // NOLINT(modernize-use-equals-default)
    std::array<Move, inline_capacity> moves;
  } storage_;
  std::vector<Move> spilled_;
  std::size_t size_ = 0;
};

}  // namespace crownhead
