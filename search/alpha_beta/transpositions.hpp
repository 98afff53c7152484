#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "crownhead/rules/proof.hpp"
#include "search/key.hpp"

namespace crownhead::searching {

/// How a stored score relates to the one that a full window would give.
enum class Bound : std::uint8_t { none, lower, upper, exact };

struct Transposition {
  static constexpr std::uint8_t no_move = 255;

  Key key;
  std::int16_t score = 0;
  std::int8_t depth = 0;
  Bound bound = Bound::none;
  Proof proof;
  std::uint8_t move = no_move;  ///< the best one's place among the legal moves
  std::uint8_t age = 0;
};

/// What is remembered of positions already searched. Any entry may be displaced.
class Transpositions {
 public:
  explicit Transpositions(std::size_t bytes);

  /// An empty entry for an unknown position.
  [[nodiscard]] Transposition find(Key key) const;
  /// The position's old proof is kept along with the new one.
  void store(Transposition entry);

  /// Entries of earlier searches stay, but give way first.
  void begin_search() { ++age_; }
  void clear();

 private:
  using Bucket = std::array<Transposition, 4>;

  [[nodiscard]] std::size_t place_of(Key key) const { return (key.low >> 32) * buckets_.size() >> 32; }

  std::vector<Bucket> buckets_;
  std::uint8_t age_ = 0;
};

}  // namespace crownhead::searching
