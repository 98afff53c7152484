#include "search/key.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>

namespace crownhead::searching {

Key Key::of(const Position& position) {
  const auto& [white, black, to_move] = position;
  const std::array low{white.men.low(), white.kings.low(), black.men.low(), black.kings.low()};
  XXH128_hash_t hash = XXH3_128bits(low.data(), sizeof(low));
  if (position.occupied().high() != 0) {
    const std::array<std::uint64_t, 6> rest{hash.low64,         hash.high64,      white.men.high(),
                                            white.kings.high(), black.men.high(), black.kings.high()};
    hash = XXH3_128bits(rest.data(), sizeof(rest));
  }
  return to_move == Colour::white ? Key{hash.low64, hash.high64} : Key{hash.high64, hash.low64};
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
