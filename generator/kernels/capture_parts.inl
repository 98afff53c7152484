// What the capture pass is made of: paired columns, ranked scores and scratch space.

inline std::span<const Segment> pair_up_columns(std::span<const Word> holders, const ColumnMasks& smaller,
                                                Square square, ArmyIndex first, std::vector<Segment>& segments) {
  const Word* const real = smaller.real();
  const Word* const occupied = smaller.occupied(square);
  auto after_word = static_cast<std::uint32_t>(first / 64);
  Word after = real[after_word] & ~occupied[after_word] & ~Word{0} << first % 64;
  std::uint32_t count = 0;
  for (std::uint32_t word = 0; word < holders.size(); ++word) {
    if (holders[word] == 0) continue;
    if (segments.size() < count + 64) segments.resize(2 * segments.size() + 64);
    for (Word before = holders[word]; before != 0;) {
      for (; after == 0; after = real[after_word] & ~occupied[after_word]) ++after_word;
      const Word shared = extract(before, before) & extract(after, after);
      const Segment segment{deposit(shared, before), deposit(shared, after), word, after_word};
      segments[count++] = segment;
      before ^= segment.before;
      after ^= segment.after;
    }
  }
  return {segments.data(), count};
}

/// The words in a group of columns, where there is more than one piece to take. Only AVX-512 can move the bits of many
/// words at once, and a word of distances fills a vector by itself.
template <class S>
constexpr int group_words = S::lane_bits == 1 && CROWNHEAD_VECTOR_BYTES == 64 ? wide : 1;

/// The best capture so far in each of 64 G columns. Its rank is sliced into RankBits planes; 0 means that there is
/// none.
template <class S, int RankBits, int G>
struct Best {
  using Score = typename S::template Row<G>;

  Score score;
  Bits<G> rank[RankBits];

  [[nodiscard]] CROWNHEAD_INLINE Bits<G> found() const {
    Bits<G> any{};
    for (const Bits<G>& bit : rank) any = any | bit;
    return any;
  }

  CROWNHEAD_INLINE static Best ranked(const Score& score, const Bits<G>& columns, unsigned rank) {
    Best best{score, {}};
    for (int bit = 0; bit < RankBits; ++bit)
      best.rank[bit] = columns.all_or_none(RankBits == 1 || (rank >> bit & 1) != 0);
    return best;
  }

  /// The higher rank counts, and between equal ranks the better score.
  CROWNHEAD_INLINE void merge(const Best& other) {
    if constexpr (RankBits == 1) {
      score = S::join(score, other.score);
      rank[0] = rank[0] | other.rank[0];
    } else {
      Bits<G> differ{};
      Bits<G> higher{};
      for (int bit = 0; bit < RankBits; ++bit) {
        const Bits<G> here = rank[bit] ^ other.rank[bit];
        higher = higher ^ ((higher ^ other.rank[bit]) & here);
        differ = differ | here;
      }
      for (int bit = 0; bit < RankBits; ++bit) rank[bit] = rank[bit] ^ ((rank[bit] ^ other.rank[bit]) & higher);
      score = S::join(S::keep(score, ~higher), S::keep(other.score, higher | ~differ));
    }
  }
};

#if CROWNHEAD_VECTOR_BYTES == 64
/// Moves a plane of the smaller table into the places that a splice names. The other columns get anything.
class Splicer {
 public:
  CROWNHEAD_INLINE explicit Splicer(const Splice& splice)
      : words_(_mm512_maskz_cvtepu8_epi64(255, _mm_loadu_si64(splice.after_words.data()))),
        bits_(_mm512_loadu_si512(splice.first_bits.data())) {}

  CROWNHEAD_INLINE Bits<wide> operator()(const Bits<wide>& plane) const {
    return picked(_mm512_maskz_permutexvar_epi64(255, words_, __m512i(plane.part[0])));
  }
  /// A last piece has two words only on the largest boards.
  CROWNHEAD_INLINE Bits<wide> operator()(const Bits<1>& first, const Bits<1>& last) const {
    const __mmask8 later = _mm512_test_epi64_mask(words_, words_);
    return picked(_mm512_mask_set1_epi64(_mm512_set1_epi64(first[0]), later, last[0]));
  }

 private:
  [[nodiscard]] CROWNHEAD_INLINE Bits<wide> picked(__m512i words) const {
    return {WordVector(_mm512_maskz_multishift_epi64_epi8(~Word{0}, bits_, words))};
  }

  __m512i words_;
  __m512i bits_;
};
#endif

/// Storage for vector types, which std::vector would not align in every build.
template <class T>
class Scratch {
 public:
  T* reserve(std::size_t count) {
    if (count > capacity_) {
      capacity_ = 2 * count;
      bytes_ = std::make_unique_for_overwrite<std::byte[]>(capacity_ * sizeof(T) + 64);
    }
    return reinterpret_cast<T*>(bytes_.get() + -reinterpret_cast<std::uintptr_t>(bytes_.get()) % 64);
  }

 private:
  std::unique_ptr<std::byte[]> bytes_;
  std::size_t capacity_ = 0;
};
