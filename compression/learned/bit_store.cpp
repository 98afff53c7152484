#include "compression/learned/bit_store.hpp"

#include "compression/best_instructions.hpp"

namespace crownhead {
namespace {

/// The equation whose first unknown is some bit of the store. It has no unknowns while there is none.
struct Equation {
  std::uint64_t unknowns = 0;
  std::uint64_t sum = 0;
};

bool eliminate(std::span<Equation> by_first, BitStoreShape shape, std::span<const KeyedBit> bits) {
  for (const auto [key, bit] : bits) {
    const auto [first_byte, picked] = shape.pick(key);
    Equation* earlier = &by_first[8 * first_byte];
    Equation own{picked, bit ? 1U : 0U};
    for (; own.unknowns != 0; own = {own.unknowns ^ earlier->unknowns, own.sum ^ earlier->sum}) {
      const int skipped = std::countr_zero(own.unknowns);
      own.unknowns >>= skipped;
      earlier += skipped;
      if (earlier->unknowns == 0) *earlier = own;
    }
    if (own.sum != 0) return false;
  }
  return true;
}

void substitute(std::span<const Equation> by_first, std::uint8_t* store) {
  std::uint64_t later = 0;
  for (std::size_t bit = by_first.size(); bit-- > 0;) {
    later <<= 1;
    later |= (std::popcount(later & by_first[bit].unknowns) + by_first[bit].sum) % 2;
    store[bit / 8] = static_cast<std::uint8_t>(later);
  }
}

}  // namespace

bool append_bit_store(Bytes& out, std::span<const KeyedBit> bits, unsigned short_by, int unit_shift,
                      std::size_t most_bytes) {
  if (std::ranges::none_of(bits, &KeyedBit::bit)) return true;
  std::vector<Equation> by_first;
  // With less to spare than this, most tries fail.
  const std::size_t least_bits = bits.size() + bits.size() / 256 + 1;
  const std::uint32_t unit = 1U << unit_shift;
  const auto least_bytes = static_cast<std::uint32_t>((least_bits + 7) / 8);
  for (std::uint32_t bytes = (least_bytes + short_by + unit - 1) / unit * unit - short_by; bytes <= most_bytes;
       bytes += unit) {
    by_first.assign(std::size_t{8} * bytes, {});
    const bool solved = with_best_instructions([&](InstructionSet) {
      if (!eliminate(by_first, BitStoreShape(bytes), bits)) return false;
      out.resize(out.size() + bytes);
      substitute(by_first, &out[out.size() - bytes]);
      return true;
    });
    if (solved) return true;
  }
  return false;
}

}  // namespace crownhead
