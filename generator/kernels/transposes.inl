// Transposing, which turns one side's results into the sheet that the other side's steps lead to.

/// Some stages of transposing squares of lanes, one in each word: swaps halves of `Shift` bits, then quarters, and so
/// on, among `Count` rows that lie `stride` apart. So few rows stay in registers.
template <int Shift, int Count, class Part>
CROWNHEAD_INLINE void swap_lanes(const Part* source, std::size_t source_stride, Part* target, std::size_t stride) {
  Part rows[Count];
  for (int i = 0; i < Count; ++i) rows[i] = source[i * source_stride];
#pragma GCC unroll 3
  for (int gap = Count / 2, shift = Shift; gap > 0; gap /= 2, shift /= 2) {
    const Word low = ~Word{0} / ((Word{1} << shift) + 1);
#pragma GCC unroll 8
    for (int i = 0; i < Count; ++i) {
      if ((i & gap) != 0) continue;
      const Part first = rows[i];
      rows[i] = first ^ ((first ^ rows[i + gap] << shift) & ~low);
      rows[i + gap] ^= (rows[i + gap] ^ first >> shift) & low;
    }
  }
  for (int i = 0; i < Count; ++i) target[i * stride] = rows[i];
}

/// Transposes squares of 64 / LaneBits lanes a side, one in each word of a Part.
template <int LaneBits, class Part>
CROWNHEAD_INLINE void transpose_squares(const Part* source, std::size_t stride, Part* target) {
  if constexpr (LaneBits == 1) {
    for (int i = 0; i < 64; i += 8) swap_lanes<4, 8>(source + i * stride, stride, target + i, 1);
    for (int i = 0; i < 8; ++i) swap_lanes<32, 8>(target + i, 8, target + i, 8);
  } else {
    swap_lanes<32, 64 / LaneBits>(source, stride, target, 1);
  }
}

/// The same for the words of as many vectors as a vector has words.
template <int Gap, int... Place>
CROWNHEAD_INLINE void transpose_words(WordVector* rows, std::integer_sequence<int, Place...> places) {
#pragma GCC unroll 8
  for (int i = 0; i < vector_words; ++i) {
    if ((i & Gap) != 0) continue;
    const WordVector a = rows[i];
    const WordVector b = rows[i + Gap];
    rows[i] = __builtin_shufflevector(a, b, ((Place & Gap) == 0 ? Place : vector_words + Place - Gap)...);
    rows[i + Gap] = __builtin_shufflevector(a, b, ((Place & Gap) == 0 ? Place + Gap : vector_words + Place)...);
  }
  if constexpr (Gap > 1) transpose_words<Gap / 2>(rows, places);
}

/// The rows that are transposed in one go: enough to fill whole cache lines of the target, if it has such.
template <class S, int W, int V>
constexpr int rows_at_once = S::lane_bits == 1 && W == wide ? 64 * V : 64;

/// Transposes those into as many columns, from `word` on, of as many rows of the target as the strip has columns.
template <class S, int W, int V>
void transpose_rows(const typename S::template Row<W>* source, typename S::template Row<V>* target, int word,
                    Planes planes) {
  constexpr int side = 64 / S::lane_bits;
  constexpr int plane_words = W * S::lane_bits;
  constexpr int squares = rows_at_once<S, W, V> / side;
  using Part = std::conditional_t<plane_words == 1, Word, WordVector>;
  constexpr int part_words = plane_words == 1 ? 1 : vector_words;
  constexpr std::size_t stride = S::planes * plane_words / part_words;
  for (int plane = 0; plane < S::planes; ++plane) {
    for (int first = 0; first < plane_words && (planes >> plane & 1) != 0; first += part_words) {
      const Part* const parts = reinterpret_cast<const Part*>(source) + (plane * plane_words + first) / part_words;
      const auto words_of = [&](int w, int i) {
        return reinterpret_cast<Word*>(target + (first + w) * side + i) + (plane * V + word) * S::lane_bits;
      };
      // One more than it needs, or the squares would compete for the same places in the cache.
      Part turned[squares][side + 1];
      for (int square = 0; square < squares; ++square) {
        transpose_squares<S::lane_bits>(parts + square * side * stride, stride, turned[square]);
      }
      if constexpr (part_words > 1 && squares >= part_words) {
        for (int i = 0; i < side; ++i) {
          for (int square = 0; square < squares; square += part_words) {
            WordVector words[part_words];
            for (int w = 0; w < part_words; ++w) words[w] = turned[square + w][i];
            transpose_words<part_words / 2>(words, std::make_integer_sequence<int, part_words>{});
            for (int w = 0; w < part_words; ++w) *reinterpret_cast<WordVector*>(words_of(w, i) + square) = words[w];
          }
        }
      } else {
        for (int w = 0; w < part_words; ++w) {
          for (int i = 0; i < side; ++i) *words_of(w, i) = reinterpret_cast<const Word*>(&turned[0][i])[w];
        }
      }
    }
  }
}

template <class S, int W, int V>
CROWNHEAD_INLINE void copy_cells(const typename S::template Row<W>* source, const Bits<W>* cells, Word rows,
                                 typename S::template Row<V>* target, unsigned offset, Planes planes) {
  for (; rows != 0; rows &= rows - 1) {
    const unsigned row = __builtin_ctzll(rows);
    for (unsigned words = cells[row].words_in_use(); words != 0; words &= words - 1) {
      const int word = __builtin_ctz(words);
      for (Word rest = cells[row][word]; rest != 0; rest &= rest - 1) {
        const unsigned column = 64 * word + __builtin_ctzll(rest);
        S::copy_cell(source[row], column, target[column], offset + row, planes);
      }
    }
  }
}

template <class S, int W, int V>
void hand_over_rows(const Grid& result, const Grid* changed, StripPart part, const Changes* changes,
                    const Sheet& sheet) {
  using Row = typename S::template Row<W>;
  constexpr unsigned groups = rows_at_once<S, W, V> / 64;
  for (ArmyIndex first = part.rows.begin; first < part.rows.end; first += rows_at_once<S, W, V>) {
    const Changes* const own = changes == nullptr ? nullptr : changes + (first - part.rows.begin) / 64;
    std::uint64_t cells = changes == nullptr ? Changes::everything : 0;
    Planes planes = changes == nullptr ? all_planes : 0;
    for (unsigned group = 0; group < groups && changes != nullptr; ++group) {
      cells += own[group].cells;
      planes |= own[group].changed_planes();
    }
    if (cells == 0) continue;
    const Row* const source = result.at<Row>(first, part.column);
    auto* const target = sheet.at<typename S::template Row<V>>(part.column, first);
    const auto offset = static_cast<unsigned>(first % (64 * V));
    if (cells > few_changes<S, W>) {
      transpose_rows<S, W, V>(source, target, offset / 64, planes);
      continue;
    }
    for (unsigned row = 0; row < 64 * groups; row += 64) {
      copy_cells<S, W, V>(source + row, changed->at<Bits<W>>(first + row, part.column), own[row / 64].rows, target,
                          offset + row, planes);
    }
  }
}
