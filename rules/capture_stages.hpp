#pragma once

#include <cstdint>
#include <vector>

#include "crownhead/rules/move.hpp"

namespace crownhead::capturing {

/// All that decides how a capture can go on, and how it will rank.
struct Stage {
  SquareSet captured;  ///< never empty
  std::uint32_t order = 0;
  Square from = no_square;
  Square at = no_square;
  Piece piece = Piece::man;
  std::uint8_t barred = 0;
  std::uint8_t mark = 0;

  friend bool operator==(const Stage&, const Stage&) = default;
};

[[nodiscard]] inline bool is_round_trip(const Move& move) { return move.from == move.to && !move.crowns; }

/// The same for two captures if they leave the same position, as round trips over the same victims do, whichever
/// piece makes them.
[[nodiscard]] inline Stage result_of(const Move& move) {
  if (is_round_trip(move)) return {.captured = move.captured};
  return {.captured = move.captured, .from = move.from, .at = move.to, .piece = move.crowns ? Piece::king : Piece::man};
}

/// A set that costs nothing to make while it stays empty, as it does in nearly every position.
class Stages {
 public:
  [[nodiscard]] bool contains(const Stage& stage) const;
  /// Whether it was new. Throws LimitExceeded beyond max_capture_stages.
  bool insert(const Stage& stage);
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  [[nodiscard]] std::size_t place_of(const Stage& stage) const;

  std::vector<Stage> places_;
  std::size_t size_ = 0;
};

}  // namespace crownhead::capturing
