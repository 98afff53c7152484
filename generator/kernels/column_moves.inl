// Moving what a jump comes to from the columns of the smaller table to those that had the victim.

/// Moves the columns that a segment or a splice names, as far as they are `wanted`. The others get 0.
template <class Move>
class ColumnMover;

template <>
class ColumnMover<Segment> {
 public:
  /// `wanted` is the segment's own word.
  CROWNHEAD_INLINE ColumnMover(const Segment& segment, const Word* wanted)
      : to_(segment.before & *wanted), from_(deposit(extract(to_, segment.before), segment.after)) {}

  [[nodiscard]] CROWNHEAD_INLINE Bits<1> columns() const { return {to_}; }

  template <class Hit>
  [[nodiscard]] CROWNHEAD_INLINE Bits<1> plane(const Hit* source, std::size_t /*groups*/, int nth) const {
    return {deposit(extract(source->planes[nth][0], from_), to_)};
  }
  template <class S, class Hit>
  [[nodiscard]] CROWNHEAD_INLINE typename S::Chunk score(const Hit* source, std::size_t /*groups*/) const {
    return S::move_columns(source->score, from_, to_);
  }

 private:
  Word to_;
  Word from_;
};

#if CROWNHEAD_VECTOR_BYTES == 64
template <>
class ColumnMover<Splice> {
 public:
  CROWNHEAD_INLINE ColumnMover(const Splice& splice, const Word* wanted)
      : to_(Bits<wide>::load(splice.before.data()) & Bits<wide>::load(wanted)),
        words_(_mm512_maskz_cvtepu8_epi64(255, _mm_loadu_si64(splice.after_words.data()))),
        bits_(_mm512_loadu_si512(splice.first_bits.data())) {}

  [[nodiscard]] CROWNHEAD_INLINE const Bits<wide>& columns() const { return to_; }

  template <class Hit>
  [[nodiscard]] CROWNHEAD_INLINE Bits<wide> plane(const Hit* source, std::size_t groups, int nth) const {
    return moved(source->planes[nth], last(source, groups).planes[nth]);
  }
  template <class S, class Hit>
  [[nodiscard]] CROWNHEAD_INLINE Outcomes::Row<wide> score(const Hit* source, std::size_t groups) const {
    const auto& other = last(source, groups).score;
    return {moved(source->score.wins, other.wins), moved(source->score.holds, other.holds)};
  }

 private:
  /// A last piece has groups of a word, and two of those only on the largest boards.
  template <class Hit>
  CROWNHEAD_INLINE static const Hit& last(const Hit* source, std::size_t groups) {
    return source[Hit::Score::columns == 64 ? groups - 1 : 0];
  }

  [[nodiscard]] CROWNHEAD_INLINE Bits<wide> moved(const Bits<wide>& plane, const Bits<wide>& /*same*/) const {
    return picked(_mm512_maskz_permutexvar_epi64(255, words_, __m512i(plane.part[0])));
  }
  [[nodiscard]] CROWNHEAD_INLINE Bits<wide> moved(const Bits<1>& first, const Bits<1>& second) const {
    const __mmask8 later = _mm512_test_epi64_mask(words_, words_);
    return picked(_mm512_mask_set1_epi64(_mm512_set1_epi64(first[0]), later, second[0]));
  }
  [[nodiscard]] CROWNHEAD_INLINE Bits<wide> picked(__m512i words) const {
    return Bits<wide>{WordVector(_mm512_maskz_multishift_epi64_epi8(~Word{0}, bits_, words))} & to_;
  }

  Bits<wide> to_;
  __m512i words_;
  __m512i bits_;
};
#endif

/// The place in the smaller table of a column, which one of the moves from `move` on must have.
CROWNHEAD_INLINE std::size_t place_after(const Segment* move, int step, std::size_t column) {
  const Word bit = Word{1} << column % 64;
  while ((move->before & bit) == 0) move += step;
  return 64 * std::size_t{move->after_group} + __builtin_ctzll(deposit(extract(bit, move->before), move->after));
}

[[maybe_unused]] CROWNHEAD_INLINE std::size_t place_after(const Splice* move, int step, std::size_t column) {
  const std::size_t word = column / 64 % wide;
  while ((move->before[word] >> column % 64 & 1) == 0) move += step;
  return 64 * (wide * std::size_t{move->after_group} + move->after_words[word]) +
         (move->first_bits[column / 8 % (8 * wide)] + column % 8) % 64;
}
