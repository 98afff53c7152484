#include "search/key.hpp"

#include <xxhash.h>

#include <array>

namespace crownhead::searching {

Key Key::of(const Position& position) {
  const std::array sets{position.white.men.bits(), position.white.kings.bits(), position.black.men.bits(),
                        position.black.kings.bits(), static_cast<SquareSet::Bits>(position.to_move)};
  const XXH128_hash_t hash = XXH3_128bits(sets.data(), sizeof(sets));
  return {hash.low64, hash.high64};
}

Key Key::with_counts_of(const GameState& state) const {
  std::uint64_t counts = 1;
  const auto append = [&](int byte) { counts = counts << 8 | static_cast<std::uint8_t>(byte); };
  append(state.quiet_left);
  append(state.ending_left);
  for (const KingRun& run : state.runs) {
    append(run.king.index);
    append(run.moves);
  }
  // Odd factors spread the bits, and never give two numbers the same product.
  return {low ^ counts * 0x9e3779b97f4a7c15, high ^ counts * 0xc2b2ae3d27d4eb4f};
}

}  // namespace crownhead::searching
