// What the capture pass is made of: paired columns, ranked scores, bands of rows and scratch space.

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

/// The best capture so far in each of 64 G columns. Its rank is sliced into RankBits planes. All is 0 without one.
template <class S, int RankBits, int G>
struct Best {
  using Score = typename S::template Row<G>;

  Score score;
  Bits<G> planes[1 + RankBits];

  [[nodiscard]] CROWNHEAD_INLINE const Bits<G>& found() const { return planes[0]; }

  CROWNHEAD_INLINE static Best ranked(const Score& score, const Bits<G>& columns, unsigned rank) {
    Best best{score, {columns}};
    for (int bit = 0; bit < RankBits; ++bit) best.planes[1 + bit] = columns.all_or_none((rank >> bit & 1) != 0);
    return best;
  }

  /// The higher rank counts, and between equal ranks the better score.
  CROWNHEAD_INLINE void merge(const Best& other) {
    planes[0] = planes[0] | other.planes[0];
    if constexpr (RankBits == 0) {
      score = S::join(score, other.score);
    } else {
      Bits<G> differ{};
      Bits<G> higher{};
      for (int bit = 1; bit <= RankBits; ++bit) {
        const Bits<G> here = planes[bit] ^ other.planes[bit];
        higher = higher ^ ((higher ^ other.planes[bit]) & here);
        differ = differ | here;
      }
      for (int bit = 1; bit <= RankBits; ++bit)
        planes[bit] = planes[bit] ^ ((planes[bit] ^ other.planes[bit]) & higher);
      score = S::join(S::keep(score, ~higher), S::keep(other.score, higher | ~differ));
    }
  }
};

/// Up to 64 rows that hold armies, in order.
struct RowBand {
  struct Member {
    Army army;
    ArmyIndex row;
    ArmyIndex slice_begin;
    std::array<Square, max_pieces> squares;
  };

  std::array<Member, 64> members;
  unsigned size = 0;
  std::array<Word, max_squares> on{};  ///< a bit for each member with a piece on that square
};

/// Calls `visit` with the number of each bit that is set.
template <class Visit>
CROWNHEAD_INLINE void for_each_bit(Word bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::size_t>(__builtin_ctzll(bits)));
}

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
