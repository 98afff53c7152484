// Compares the kernels' vector operations with plain loops. Short runs never reach those on lanes of 16 bits.

#include <iostream>
#include <random>

#include "generator/kernels/prelude.hpp"

#define CROWNHEAD_VECTOR_BYTES 16

namespace crownhead {
namespace {

// clang-format off
#include "generator/kernels/bits.inl"
#include "generator/kernels/lanes.inl"
// clang-format on

template <class Lane>
bool lanes_agree(std::mt19937_64& random) {
  const Word mask = random();
  Lanes<Lane> ours{};
  Lanes<Lane> others{};
  for (unsigned lane = 0; lane < 64; ++lane) {
    ours[lane] = static_cast<Lane>(random());
    others[lane] = ours[lane] ^ static_cast<Lane>((mask >> lane & 1) << random() % (8 * sizeof(Lane)));
  }
  const Lanes<Lane> kept = ours.keep(mask);
  std::array<Lane, 64> packed{};
  ours.pack(mask, packed.data());
  for (unsigned lane = 0, count = 0; lane < 64; ++lane) {
    const bool chosen = (mask >> lane & 1) != 0;
    if (kept[lane] != (chosen ? ours[lane] : 0) || (chosen && packed[count++] != ours[lane])) return false;
  }
  return ours.differences(others) == mask;
}

bool counts_agree(std::mt19937_64& random) {
  Bits<wide> bits{};
  int count = 0;
  for (int word = 0; word < wide; ++word) count += std::popcount(bits[word] = random());
  return bits.count() == count && (~Bits<wide>{}).count() == 64 * wide;
}

}  // namespace
}  // namespace crownhead

int main() {
  using namespace crownhead;
  std::mt19937_64 random;
  for (int round = 0; round < 1000; ++round) {
    if (lanes_agree<std::uint8_t>(random) && lanes_agree<std::uint16_t>(random) && counts_agree(random)) continue;
    std::cerr << "a vector operation is wrong in round " << round << '\n';
    return 1;
  }
}
