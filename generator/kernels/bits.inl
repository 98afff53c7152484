// Rows of bits in the widest vectors that the instruction set has.

using Word = std::uint64_t;
using WordVector = Word __attribute__((vector_size(CROWNHEAD_VECTOR_BYTES)));
constexpr int vector_words = sizeof(WordVector) / sizeof(Word);

/// The width of a wide strip, in words.
constexpr int wide = Axis::wide_strip / 64;

#if CROWNHEAD_VECTOR_BYTES >= 32
CROWNHEAD_INLINE Word extract(Word value, Word mask) { return _pext_u64(value, mask); }
CROWNHEAD_INLINE Word deposit(Word packed, Word mask) { return _pdep_u64(packed, mask); }
#else
CROWNHEAD_INLINE Word extract(Word value, Word mask) { return value == 0 ? 0 : extract_bits(value, mask); }
CROWNHEAD_INLINE Word deposit(Word packed, Word mask) { return packed == 0 ? 0 : deposit_bits(packed, mask); }
#endif

#ifdef __aarch64__
/// The NEON instructions that vector types have no operator for. All work on bytes.
namespace neon {

CROWNHEAD_INLINE WordVector bit_counts(WordVector bytes) {
  asm("cnt %0.16b, %1.16b" : "=w"(bytes) : "w"(bytes));
  return bytes;
}
CROWNHEAD_INLINE Word sum(WordVector bytes) {
  asm("uaddlv %h0, %1.16b" : "=w"(bytes) : "w"(bytes));
  return bytes[0];
}
/// The sums of neighbours: those of `low`, then those of `high`.
CROWNHEAD_INLINE WordVector pair_sums(WordVector low, WordVector high) {
  asm("addp %0.16b, %1.16b, %2.16b" : "=w"(low) : "w"(low), "w"(high));
  return low;
}
CROWNHEAD_INLINE WordVector picked(WordVector bytes, WordVector places) {
  asm("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(bytes) : "w"(bytes), "w"(places));
  return bytes;
}

}  // namespace neon
#endif

/// An AVX-512 mask as a word. GCC before 14.3 may store the narrow mask and read the word back (its bug 117159).
template <class Mask>
CROWNHEAD_INLINE Word widened(Mask mask) {
  asm("" : "+r"(mask));
  return mask;
}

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
  CROWNHEAD_INLINE void store(Word* words) const {
    for (int i = 0; i < parts; ++i) std::memcpy(words + i * (W / parts), &part[i], sizeof(Part));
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

  [[nodiscard]] CROWNHEAD_INLINE Bits all_or_none(bool all) const {
    Bits result;
    for (int i = 0; i < parts; ++i) result.part[i] = part[i] & -Word{all};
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

  /// A bit for each word that is not 0.
  [[nodiscard]] CROWNHEAD_INLINE unsigned words_in_use() const {
#if CROWNHEAD_VECTOR_BYTES == 64
    if constexpr (W > 1) return widened(_mm512_test_epi64_mask(__m512i(part[0]), __m512i(part[0])));
#endif
    unsigned words = 0;
    for (int word = 0; word < W; ++word) words |= ((*this)[word] != 0 ? 1U : 0U) << word;
    return words;
  }

  [[nodiscard]] CROWNHEAD_INLINE int count() const {
#if CROWNHEAD_VECTOR_BYTES == 64
    if constexpr (W > 1) {
      const __m128i bytes = _mm512_maskz_cvtepi64_epi8(255, _mm512_popcnt_epi64(__m512i(part[0])));
      return _mm_cvtsi128_si32(_mm_sad_epu8(bytes, __m128i{}));
    }
#elif defined(__aarch64__)
    if constexpr (W > 1) {
      static_assert(8 * parts < 256, "a byte must hold its count");
      WordVector counts{};
      for (int i = 0; i < parts; ++i) counts += neon::bit_counts(part[i]);
      return static_cast<int>(neon::sum(counts));
    }
#endif
    int sum = 0;
    for (int word = 0; word < W; ++word) sum += __builtin_popcountll((*this)[word]);
    return sum;
  }
};

/// Counts the bits of many rows.
template <int W>
class BitCount {
 public:
  CROWNHEAD_INLINE void add(const Bits<W>& bits) {
#if CROWNHEAD_VECTOR_BYTES == 64
    if constexpr (W > 1) return void(by_word_ += WordVector(_mm512_popcnt_epi64(__m512i(bits.part[0]))));
#endif
    sum_ += bits.count();
  }
  [[nodiscard]] CROWNHEAD_INLINE std::uint64_t total() const {
    std::uint64_t sum = sum_;
    for (std::size_t word = 0; word < sizeof(by_word_) / sizeof(Word); ++word) sum += by_word_[word];
    return sum;
  }

 private:
  WordVector by_word_{};
  std::uint64_t sum_ = 0;
};

/// Calls `work` with the strip's width in words as a constant.
template <class Work>
CROWNHEAD_INLINE auto by_width(std::size_t strip, Work work) {
  return strip == Axis::narrow_strip ? work(std::integral_constant<int, 1>{})
                                     : work(std::integral_constant<int, wide>{});
}

template <int Write = 0>
CROWNHEAD_INLINE void prefetch(const void* memory, std::size_t bytes) {
  for (std::size_t byte = 0; byte < bytes; byte += 64)
    __builtin_prefetch(static_cast<const char*>(memory) + byte, Write);
}
