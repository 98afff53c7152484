// 64 columns with a number each, and what the solver does to them under a mask of bits.

using ByteVector = std::uint8_t __attribute__((vector_size(CROWNHEAD_VECTOR_BYTES)));
using ShortVector = std::uint16_t __attribute__((vector_size(CROWNHEAD_VECTOR_BYTES)));

#ifdef __aarch64__
/// For each byte, the places of its bits, a byte each.
constexpr std::array<Word, 256> places_of_bits = [] {
  std::array<Word, 256> places{};
  for (unsigned bits = 1; bits < 256; ++bits) places[bits] = places[bits & (bits - 1)] << 8 | std::countr_zero(bits);
  return places;
}();
#endif

template <class Lane>
struct Lanes {
  using Part = std::conditional_t<sizeof(Lane) == 1, ByteVector, ShortVector>;
  static constexpr int parts = 64 * sizeof(Lane) / sizeof(Part);
  static constexpr int per_part = 64 / parts;

  Part part[parts];

  CROWNHEAD_INLINE Lane& operator[](unsigned lane) { return reinterpret_cast<Lane*>(part)[lane]; }
  CROWNHEAD_INLINE Lane operator[](unsigned lane) const { return reinterpret_cast<const Lane*>(part)[lane]; }

  CROWNHEAD_INLINE static Lanes all(Lane number) {
    Lanes result;
    for (int i = 0; i < parts; ++i) result.part[i] = Part{} + number;
    return result;
  }

  [[nodiscard]] CROWNHEAD_INLINE Lanes max(const Lanes& other) const {
    Lanes result;
    for (int i = 0; i < parts; ++i) result.part[i] = part[i] > other.part[i] ? part[i] : other.part[i];
    return result;
  }

  /// The lanes outside the mask become 0.
  [[nodiscard]] CROWNHEAD_INLINE Lanes keep(Word mask) const {
    Lanes result;
    for (int i = 0; i < parts; ++i) result.part[i] = keep_part(part[i], mask >> per_part * i);
    return result;
  }

  /// The lanes under the mask become the other's.
  CROWNHEAD_INLINE void take(const Lanes& other, Word mask) {
    for (int i = 0; i < parts; ++i) part[i] ^= keep_part(part[i] ^ other.part[i], mask >> per_part * i);
  }

  [[nodiscard]] CROWNHEAD_INLINE Word differences(const Lanes& other) const {
#ifdef __aarch64__
    // Each lane that differs keeps its own bit of a byte, and neighbours are added until the bytes are whole.
    const auto flags = [&](int i) {
      if constexpr (sizeof(Lane) == 1) {
        return WordVector(part[i] != other.part[i]) & 0x8040201008040201;
      } else {
        constexpr WordVector own_bits{0x0008000400020001, 0x0080004000200010};
        return neon::pair_sums(WordVector(part[2 * i] != other.part[2 * i]) & own_bits,
                               WordVector(part[2 * i + 1] != other.part[2 * i + 1]) & own_bits);
      }
    };
    const WordVector halves = neon::pair_sums(neon::pair_sums(flags(0), flags(1)), neon::pair_sums(flags(2), flags(3)));
    return neon::pair_sums(halves, halves)[0];
#else
    Word mask = 0;
    for (int i = 0; i < parts; ++i) mask |= part_differences(part[i], other.part[i]) << per_part * i;
    return mask;
#endif
  }

  /// Writes the lanes under the mask one after another. May write 64 lanes in all.
  CROWNHEAD_INLINE void pack(Word mask, Lane* packed) const {
#if CROWNHEAD_VECTOR_BYTES == 64
    if constexpr (sizeof(Lane) == 1)
      return _mm512_storeu_si512(packed, _mm512_maskz_compress_epi8(mask, __m512i(part[0])));
#elif CROWNHEAD_VECTOR_BYTES == 32
    if constexpr (sizeof(Lane) == 1) {
      if (mask == 0) return;
      for (int word = 0; word < 8; ++word, mask >>= 8) {
        const Word kept = extract(reinterpret_cast<const Word*>(part)[word], deposit(mask, 0x0101010101010101) * 255);
        std::memcpy(packed, &kept, sizeof(kept));
        packed += __builtin_popcountll(mask & 255);
      }
      return;
    }
#elif defined(__aarch64__)
    if constexpr (sizeof(Lane) == 1) {
      if (mask == 0) return;
      Word counts = neon::bit_counts(WordVector{mask})[0];
      for (int word = 0; word < 8; ++word, mask >>= 8, counts >>= 8) {
        const Word eight = reinterpret_cast<const Word*>(part)[word];
        const Word kept = neon::picked(WordVector{eight}, WordVector{places_of_bits[mask & 255]})[0];
        std::memcpy(packed, &kept, sizeof(kept));
        packed += counts & 255;
      }
      return;
    }
#endif
    for (; mask != 0; mask &= mask - 1) *packed++ = (*this)[__builtin_ctzll(mask)];
  }

  /// The lanes under `from`, in order, moved to those under `to`; 0 elsewhere.
  [[nodiscard]] CROWNHEAD_INLINE Lanes moved(Word from, Word to) const {
#if CROWNHEAD_VECTOR_BYTES == 64
    if constexpr (sizeof(Lane) == 1) {
      return {{Part(_mm512_maskz_expand_epi8(to, _mm512_maskz_compress_epi8(from, __m512i(part[0]))))}};
    }
#endif
    if (from == to) return keep(to);
    Lanes result{};
    for (; to != 0; to &= to - 1, from &= from - 1) result[__builtin_ctzll(to)] = (*this)[__builtin_ctzll(from)];
    return result;
  }

 private:
  CROWNHEAD_INLINE static Part keep_part(Part lanes, Word mask) {
#if CROWNHEAD_VECTOR_BYTES == 64
    if constexpr (sizeof(Lane) == 1) return Part(_mm512_maskz_mov_epi8(mask, __m512i(lanes)));
    return Part(_mm512_maskz_mov_epi16(static_cast<__mmask32>(mask), __m512i(lanes)));
#else
    // Each word gets its own bits of the mask in every lane, and each lane tests one of them.
    constexpr int per_word = 8 / sizeof(Lane);
    constexpr Word ones = ~Word{0} / std::numeric_limits<Lane>::max();
    constexpr Word own_bits = sizeof(Lane) == 1 ? 0x8040201008040201 : 0x0008000400020001;
#if CROWNHEAD_VECTOR_BYTES == 32
    if constexpr (sizeof(Lane) == 1) {
      const auto bytes = __m256i(WordVector{0, ones, 2 * ones, 3 * ones});
      const auto spread = WordVector(_mm256_shuffle_epi8(_mm256_set1_epi32(static_cast<int>(mask)), bytes));
      return Part(spread & own_bits) != 0 ? lanes : Part{};
    }
#elif defined(__aarch64__)
    if constexpr (sizeof(Lane) == 1) {
      return Part(neon::picked(WordVector{mask}, WordVector{0, ones}) & own_bits) != 0 ? lanes : Part{};
    } else {
      return (Part{1, 2, 4, 8, 16, 32, 64, 128} & static_cast<Lane>(mask)) != 0 ? lanes : Part{};
    }
#endif
    WordVector spread;
    for (int word = 0; word < per_part / per_word; ++word) spread[word] = (mask >> per_word * word & 255) * ones;
    return Part(spread & own_bits) != 0 ? lanes : Part{};
#endif
  }

  CROWNHEAD_INLINE static Word part_differences(Part a, Part b) {
#if CROWNHEAD_VECTOR_BYTES == 64
    if constexpr (sizeof(Lane) == 1) return _mm512_cmpneq_epi8_mask(__m512i(a), __m512i(b));
    return widened(_mm512_cmpneq_epi16_mask(__m512i(a), __m512i(b)));
#elif CROWNHEAD_VECTOR_BYTES == 32
    const Word bytes = static_cast<std::uint32_t>(_mm256_movemask_epi8(__m256i(a != b)));
    return sizeof(Lane) == 1 ? bytes : extract(bytes, 0x55555555);
#else
    // The multiplication gathers the lowest bit of each lane in the top lane.
    constexpr int per_word = 8 / sizeof(Lane);
    constexpr Word ones = ~Word{0} / std::numeric_limits<Lane>::max();
    constexpr Word gather = sizeof(Lane) == 1 ? 0x0102040810204080 : 0x0001000200040008;
    const WordVector flags = WordVector(a != b) & ones;
    constexpr int top = 64 - 8 * sizeof(Lane);
    return flags[0] * gather >> top | flags[1] * gather >> top << per_word;
#endif
  }
};
