#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "crownhead/rules/proof.hpp"
#include "search/key.hpp"

namespace crownhead::searching {

/// How a stored score relates to the one that a full window would give.
enum class Bound : std::uint8_t { none, lower, upper, exact };

/// The plies left of a state's two counts.
struct CountsLeft {
  std::uint8_t quiet = no_count;
  std::uint8_t ending = no_count;

  [[nodiscard]] static CountsLeft of(const GameState& state) {
    return {static_cast<std::uint8_t>(state.quiet_left), static_cast<std::uint8_t>(state.ending_left)};
  }
  [[nodiscard]] int least() const { return std::min(quiet, ending); }
  [[nodiscard]] bool covers(CountsLeft other) const { return quiet >= other.quiet && ending >= other.ending; }
  friend constexpr bool operator==(CountsLeft, CountsLeft) = default;
};

struct Transposition {
  static constexpr std::uint8_t no_move = 255;

  Key key;  ///< it leaves out the counts, since kings reach one position by ways of many lengths
  std::int16_t score = 0;
  std::int8_t depth = 0;
  Bound bound : 2 = Bound::none;
  std::uint8_t least : 2 = 0;  ///< the proof, counted from a loss, since compilers differ on the sign of a bit-field
  std::uint8_t most : 2 = 2;
  std::uint8_t move = no_move;  ///< the best one's place among the moves
  std::uint8_t age = 0;
  CountsLeft counts;

  [[nodiscard]] Proof proof() const { return {static_cast<Outcome>(least - 1), static_cast<Outcome>(most - 1)}; }
  void add(Proof more) {
    const Proof both = together(proof(), more);
    least = (static_cast<int>(both.at_least) + 1) & 3;
    most = (static_cast<int>(both.at_most) + 1) & 3;
  }
  /// What still holds at other counts.
  [[nodiscard]] Transposition at(CountsLeft other) const;
};
static_assert(sizeof(Transposition) == 24);

/// What is remembered of positions already searched. Any entry may be displaced.
class Transpositions {
 public:
  explicit Transpositions(std::size_t bytes);

  void prefetch(Key key) const {
    const Bucket& bucket = buckets_[place_of(key)];
    __builtin_prefetch(&bucket.front());
    __builtin_prefetch(&bucket.back());
  }
  /// An empty entry for an unknown position.
  [[nodiscard]] Transposition find(Key key, CountsLeft counts) const;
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
