// Rows of bits in the widest vectors that the instruction set has.

using Word = std::uint64_t;
using WordVector = Word __attribute__((vector_size(CROWNHEAD_VECTOR_BYTES)));

/// The width of a wide strip, in words.
constexpr int wide = Axis::wide_strip / 64;

#if CROWNHEAD_VECTOR_BYTES >= 32
CROWNHEAD_INLINE Word extract(Word value, Word mask) { return _pext_u64(value, mask); }
CROWNHEAD_INLINE Word deposit(Word packed, Word mask) { return _pdep_u64(packed, mask); }
#else
CROWNHEAD_INLINE Word extract(Word value, Word mask) { return value == 0 ? 0 : extract_bits(value, mask); }
CROWNHEAD_INLINE Word deposit(Word packed, Word mask) { return packed == 0 ? 0 : deposit_bits(packed, mask); }
#endif

/// A bit for each of 64 W columns.
template <int W>
struct Bits {
  using Part = std::conditional_t<W == 1, Word, WordVector>;
  static constexpr int parts = W * sizeof(Word) / sizeof(Part);
  static constexpr int columns = 64 * W;

  Part part[parts];

  CROWNHEAD_INLINE static Bits load(const Word* words) {
    Bits bits;
    for (int i = 0; i < parts; ++i) std::memcpy(&bits.part[i], words + i * (W / parts), sizeof(Part));
    return bits;
  }
  CROWNHEAD_INLINE Word& operator[](int word) { return reinterpret_cast<Word*>(part)[word]; }
  CROWNHEAD_INLINE Word operator[](int word) const { return reinterpret_cast<const Word*>(part)[word]; }

  CROWNHEAD_INLINE Bits operator~() const {
    Bits result;
    for (int i = 0; i < parts; ++i) result.part[i] = ~part[i];
    return result;
  }
  CROWNHEAD_INLINE Bits operator&(const Bits& other) const {
    Bits result;
    for (int i = 0; i < parts; ++i) result.part[i] = part[i] & other.part[i];
    return result;
  }
  CROWNHEAD_INLINE Bits operator|(const Bits& other) const {
    Bits result;
    for (int i = 0; i < parts; ++i) result.part[i] = part[i] | other.part[i];
    return result;
  }
  CROWNHEAD_INLINE Bits operator^(const Bits& other) const {
    Bits result;
    for (int i = 0; i < parts; ++i) result.part[i] = part[i] ^ other.part[i];
    return result;
  }

  [[nodiscard]] CROWNHEAD_INLINE bool any() const {
    Part all = part[0];
    for (int i = 1; i < parts; ++i) all |= part[i];
    if constexpr (W == 1) {
      return all != 0;
    } else {
#if CROWNHEAD_VECTOR_BYTES == 64
      return _mm512_test_epi64_mask(__m512i(all), __m512i(all)) != 0;
#elif CROWNHEAD_VECTOR_BYTES == 32
      return _mm256_testz_si256(__m256i(all), __m256i(all)) == 0;
#else
      return (all[0] | all[1]) != 0;
#endif
    }
  }

  [[nodiscard]] CROWNHEAD_INLINE int count() const {
    int sum = 0;
    for (int word = 0; word < W; ++word) sum += __builtin_popcountll((*this)[word]);
    return sum;
  }
};

/// Transposes squares of 64 / LaneBits lanes a side, one in each word of a Part: swaps halves, then quarters, and so
/// on.
template <int LaneBits, class Part>
CROWNHEAD_INLINE void transpose_squares(Part* rows) {
  constexpr int side = 64 / LaneBits;
  Word mask = 0xffffffff;
#pragma GCC unroll 6
  for (int shift = 32; shift >= LaneBits; shift /= 2, mask ^= mask << shift) {
    const int gap = shift / LaneBits;
    for (int first = 0; first < side; first += 2 * gap) {
      for (int i = first; i < first + gap; ++i) {
        const Part swapped = (rows[i] >> shift ^ rows[i + gap]) & mask;
        rows[i + gap] ^= swapped;
        rows[i] ^= swapped << shift;
      }
    }
  }
}
