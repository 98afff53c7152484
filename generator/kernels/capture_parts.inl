// What the capture pass is made of: paired columns, ranked scores and scratch space.

inline void pair_up_columns(std::span<const Word> holders, const ColumnMasks& smaller, Square square, ArmyIndex first,
                            std::vector<Segment>& segments, std::uint32_t* first_of_word) {
  const Word* const real = smaller.real();
  const Word* const occupied = smaller.occupied(square);
  auto after_word = static_cast<std::uint32_t>(first / 64);
  Word after = real[after_word] & ~occupied[after_word] & ~Word{0} << first % 64;
  std::uint32_t count = 0;
  for (std::uint32_t word = 0; word < holders.size(); ++word) {
    first_of_word[word] = count;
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
  first_of_word[holders.size()] = count;
}

/// The best capture so far in each of 64 columns. Its rank is sliced into RankBits words; 0 means that there is none.
template <class S, int RankBits>
struct Best {
  typename S::Chunk score;
  Word rank[RankBits];

  [[nodiscard]] CROWNHEAD_INLINE Word found() const {
    Word any = 0;
    for (const Word bit : rank) any |= bit;
    return any;
  }

  CROWNHEAD_INLINE static Best ranked(const typename S::Chunk& score, Word columns, unsigned rank) {
    Best best{score, {}};
    for (int bit = 0; bit < RankBits; ++bit)
      best.rank[bit] = RankBits == 1 ? columns : columns & -Word{rank >> bit & 1};
    return best;
  }

  /// The higher rank counts, and between equal ranks the better score.
  CROWNHEAD_INLINE void merge(const Best& other) {
    if constexpr (RankBits == 1) {
      score = S::join(score, other.score);
      rank[0] |= other.rank[0];
    } else {
      Word differ = 0;
      Word higher = 0;
      for (int bit = 0; bit < RankBits; ++bit) {
        const Word here = rank[bit] ^ other.rank[bit];
        higher ^= (higher ^ other.rank[bit]) & here;
        differ |= here;
      }
      for (int bit = 0; bit < RankBits; ++bit) rank[bit] ^= (rank[bit] ^ other.rank[bit]) & higher;
      score = S::join(S::keep(score, Bits<1>{~higher}), S::keep(other.score, Bits<1>{higher | ~differ}));
    }
  }
};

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
