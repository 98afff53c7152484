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

/// The words in a group of columns, where there is more than one piece to take. A word of distances fills a vector by
/// itself.
template <class S>
constexpr int group_words = S::lane_bits == 1 ? wide : 1;

/// The same once a piece is taken. Only AVX-512 can move the bits of many words at once, and without that the short
/// rows of the smaller tables would be mostly waste.
template <class S>
constexpr int moved_words = CROWNHEAD_VECTOR_BYTES == 64 ? group_words<S> : 1;

/// How many groups apart rows of so many words are kept. An even number would crowd them into few sets of the cache.
template <int G>
constexpr std::size_t stride_for(std::size_t words) {
  return (words + G - 1) / G | (words > 2 * G ? 1 : 0);
}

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

  [[nodiscard]] CROWNHEAD_INLINE Best<S, RankBits, 1> chunk(int word) const {
    Best<S, RankBits, 1> chunk{S::chunk(score, word), {}};
    for (int plane = 0; plane <= RankBits; ++plane) chunk.planes[plane] = {planes[plane][word]};
    return chunk;
  }
  CROWNHEAD_INLINE void set_chunk(int word, const Best<S, RankBits, 1>& chunk) {
    S::set_chunk(score, word, chunk.score);
    for (int plane = 0; plane <= RankBits; ++plane) planes[plane][word] = chunk.planes[plane][0];
  }

  CROWNHEAD_INLINE void keep(const Bits<G>& columns) {
    score = S::keep(score, columns);
    for (Bits<G>& plane : planes) plane = plane & columns;
  }

  /// For captures in columns that have none yet.
  CROWNHEAD_INLINE void add(const Best& other) {
    score = S::join(score, other.score);
    for (int plane = 0; plane <= RankBits; ++plane) planes[plane] = planes[plane] | other.planes[plane];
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

  CROWNHEAD_INLINE void add(const Army& army, ArmyIndex row, ArmyIndex slice_begin) {
    Member& member = members[size++];
    member.army = army;
    member.row = row;
    member.slice_begin = slice_begin;
    Square* next = member.squares.data();
    for (const Square square : army.all()) *next++ = square;
  }

  /// Fills `on`, for armies of so many pieces.
  void mark_squares(int pieces, int square_count) {
    std::fill_n(on.begin(), square_count, 0);
    for (unsigned nth = 0; nth < size; ++nth) {
      for (int i = 0; i < pieces; ++i) on[members[nth].squares[i].index] |= Word{1} << nth;
    }
  }
};

/// Up to 64 armies that lack a flying king, and the squares on which they get one to make rows of the table.
struct KingPlacings {
  RowBand others;
  std::array<Word, max_squares> on{};                               ///< a bit for each of those armies
  std::array<std::array<std::uint16_t, 64>, max_squares> places{};  ///< of the rows, by square and army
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
      capacity_ = std::max(count, 2 * capacity_);
      bytes_ = std::make_unique_for_overwrite<std::byte[]>(capacity_ * sizeof(T) + 64);
    }
    return reinterpret_cast<T*>(bytes_.get() + -reinterpret_cast<std::uintptr_t>(bytes_.get()) % 64);
  }

 private:
  std::unique_ptr<std::byte[]> bytes_;
  std::size_t capacity_ = 0;
};
