#pragma once

#include <array>
#include <bit>
#include <vector>

#include "crownhead/rules/move_generator.hpp"

namespace crownhead {

/// can_capture(), made quick for probes and searches: it tries a jump for all of a side's pieces at once.
class CaptureTest {
 public:
  explicit CaptureTest(const Variant& variant);

  [[nodiscard]] bool operator()(const Position& position) const { return by(position, position.to_move); }

  /// Whether that side could capture if it were to move.
  [[nodiscard]] bool by(const Position& position, Colour colour) const {
    if (large_board_) return can_capture(variant_, {position.white, position.black, colour});
    const Army& own = position.army(colour);
    const Army& enemy = position.army(opponent(colour));
    const std::uint64_t enemies = enemy.all().low();
    const std::uint64_t prey_of_men = variant_.rules().men_take_kings ? enemies : enemy.men.low();
    const std::uint64_t empty = ~(own.all().low() | enemies);
    std::uint64_t capturers = 0;
    for (const Jump& jump : jumps_[static_cast<int>(colour)]) {
      capturers |= std::rotr(empty, jump.onto) & ((own.men.low() & jump.men & std::rotr(prey_of_men, jump.over)) |
                                                  (own.kings.low() & jump.kings & std::rotr(enemies, jump.over)));
    }
    if (capturers != 0) return !variant_.rules().first_king_wins || enemy.kings.empty();
    return variant_.flies(Piece::king) && from_afar(own.kings.low(), colour, enemies, empty);
  }

 private:
  /// The squares from which a man or a king jumps over the square so many numbers on, onto the one so many on.
  struct Jump {
    int over;
    int onto;
    std::uint64_t men = 0;
    std::uint64_t kings = 0;
  };

  [[nodiscard]] bool from_afar(std::uint64_t kings, Colour colour, std::uint64_t enemies, std::uint64_t empty) const;

  const Variant& variant_;
  bool large_board_;
  std::array<std::vector<Jump>, 2> jumps_;  ///< by colour
  /// By square and direction: the squares that a flying king could jump on an otherwise empty board.
  std::vector<std::array<std::uint64_t, direction_count>> rays_;
};

}  // namespace crownhead
