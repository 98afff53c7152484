// Steps. A step changes the mover's army alone, so it leads from one row to another in every column at once.

/// Calls `visit(slice number, slice, first king rank, end king rank)` for the rows of a part that hold armies.
template <class Visit>
CROWNHEAD_INLINE void for_each_slice(const CrossingHalf& half, IndexRange rows, Visit visit) {
  const std::span<const Axis::Slice> slices = half.axis.slices();
  const ArmyIndex size = half.axis.slice_size();
  for (std::size_t number = half.tile.first_slice + (rows.begin - half.tile.places.begin) / size;
       number < half.tile.end_slice && slices[number].begin < rows.end; ++number) {
    const Axis::Slice& slice = slices[number];
    visit(number, slice, static_cast<std::uint32_t>(std::max(rows.begin, slice.begin) - slice.begin),
          static_cast<std::uint32_t>(std::min(rows.end - slice.begin, size)));
  }
}

template <class S, int W>
void begin_rows(const S& scale, const CrossingHalf& half, StripPart part) {
  using Row = typename S::template Row<W>;
  for_each_slice(half, part.rows,
                 [&](std::size_t number, const Axis::Slice& slice, std::uint32_t first, std::uint32_t end) {
                   const ArmyIndex first_row = slice.begin + first;
                   Row* const base = half.capture_scores.base.at<Row>(first_row, part.column);
                   const Bits<W>* const open = half.capture_scores.open.at<Bits<W>>(first_row, part.column);
                   for (const ManMoves::Exit& exit : half.man_moves.of(number).exits) {
                     if (exit.sheet == nullptr) continue;
                     const Row* const targets = exit.sheet->at<Row>(exit.slice_begin, part.column);
                     const auto step_to = [&](std::uint32_t row, std::uint32_t target) {
                       base[row] = S::join(base[row], S::keep(scale.converted(targets[target]), open[row]));
                     };
                     if (exit.crowned_on == no_square) {
                       for (std::uint32_t rank = first; rank < end; ++rank) step_to(rank - first, rank);
                       continue;
                     }
                     for (std::uint32_t rank = first; rank < end; ++rank) {
                       const SquareSet kings = half.king_moves.kings(rank);
                       if (!kings.contains(exit.crowned_on))
                         step_to(rank - first, half.crowned->king_rank(kings.with(exit.crowned_on)) - exit.first_rank);
                     }
                   }
                 });
  const Row* const base = half.capture_scores.base.at<Row>(part.rows.begin, part.column);
  const Bits<W>* const open = half.capture_scores.open.at<Bits<W>>(part.rows.begin, part.column);
  Row* const result = half.result.at<Row>(part.rows.begin, part.column);
  for (std::size_t row = 0, rows = part.rows.size(); row < rows; ++row) {
    result[row] = scale.back_up(S::join(base[row], S::draws(open[row])));
  }
}

/// For each square, the columns of a strip in which a flying king can pass over it.
template <int W>
class Passage {
 public:
  Passage(const ColumnMasks& masks, int square_count, ArmyIndex column)
      : masks_(masks), word_((column - masks.columns().begin) / 64) {
    unblock(SquareSet::first_squares(square_count));
    free_[KingMoves::nothing_passed] = {};
  }

  void block(SquareSet squares) {
    for (const Square square : squares) free_[square.index] = {};
  }
  void unblock(SquareSet squares) {
    for (const Square square : squares) free_[square.index] = ~Bits<W>::load(masks_.occupied(square) + word_);
  }

  /// The columns in which the next edge can be played, given those of the edge before. A branch would mispredict.
  [[nodiscard]] CROWNHEAD_INLINE Bits<W> onward(const Bits<W>& before, std::uint8_t passed) const {
    return (before & free_[passed]) | fresh_[passed / KingMoves::nothing_passed];
  }

 private:
  const ColumnMasks& masks_;
  std::size_t word_;
  Bits<W> free_[max_squares + 1];
  Bits<W> fresh_[2] = {{}, ~Bits<W>{}};
};

template <class S, int W, bool Flying>
void sweep_rows(const S scale, const CrossingHalf& half, StripPart part, Changes* changes, Passage<W>* passage) {
  using Row = typename S::template Row<W>;
  const ArmyIndex origin = part.rows.begin;
  const Row* const base = half.capture_scores.base.at<Row>(origin, part.column);
  const Bits<W>* const open = half.capture_scores.open.at<Bits<W>>(origin, part.column);
  Row* const result = half.result.at<Row>(origin, part.column);
  Bits<W>* const changed = half.changed.at<Bits<W>>(origin, part.column);
  const Row* const tile = half.after.at<Row>(half.tile.places.begin, part.column);
  const ArmyIndex tile_begin = half.tile.places.begin;
  const std::size_t* const first_edge = half.king_moves.first_edge();
  const std::uint32_t* const targets = half.king_moves.targets();
  const std::uint8_t* const passed = half.king_moves.passed();

  for_each_slice(half, part.rows,
                 [&](std::size_t number, const Axis::Slice& slice, std::uint32_t first, std::uint32_t end) {
                   const auto [exits, inner, sideways] = half.man_moves.of(number);
                   const Row* const after = tile + (slice.begin - tile_begin);
                   if constexpr (Flying) passage->block(slice.men);
                   for (std::size_t rank = first, row = slice.begin + first - origin; rank < end; ++rank, ++row) {
                     if (S::settled(result[row], open[row])) continue;
                     Row best{};
                     if (!inner.empty()) {
                       for (const ArmyIndex target : inner) best = S::join(best, tile[target - tile_begin + rank]);
                       best = scale.converted(best);
                     }
                     for (const ArmyIndex target : sideways) best = S::join(best, tile[target - tile_begin + rank]);
                     [[maybe_unused]] Bits<W> clear{};
                     for (std::size_t edge = first_edge[rank], last = first_edge[rank + 1]; edge < last; ++edge) {
                       if constexpr (Flying) {
                         clear = passage->onward(clear, passed[edge]);
                         best = S::join(best, S::keep(after[targets[edge]], clear));
                       } else {
                         best = S::join(best, after[targets[edge]]);
                       }
                     }
                     const Row now = scale.back_up(S::join(base[row], S::keep(best, open[row])));
                     const Bits<W> differences = S::differences(now, result[row]);
                     if (!differences.any()) continue;
                     result[row] = now;
                     Changes& group = changes[row / 64];
                     group.rows |= Word{1} << row % 64;
                     if (group.cells > S::few_changes * W) continue;
                     changed[row] = differences;
                     group.cells += changed[row].count();
                   }
                   if constexpr (Flying) passage->unblock(slice.men);
                 });
}

/// A win and a cell without a position have the same two bits, so the armies must tell them apart.
template <int W>
std::uint64_t count_wins(const CrossingHalf& half, StripPart part) {
  const std::size_t word = (part.column - half.masks.columns().begin) / 64;
  const auto clear_of = [&](SquareSet squares, Bits<W> columns) {
    for (const Square square : squares) columns = columns & ~Bits<W>::load(half.masks.occupied(square) + word);
    return columns;
  };
  std::uint64_t wins = 0;
  for_each_slice(half, part.rows, [&](std::size_t, const Axis::Slice& slice, std::uint32_t first, std::uint32_t end) {
    const Bits<W> clear_of_men = clear_of(slice.men, Bits<W>::load(half.masks.real() + word));
    const auto* result = half.result.at<Outcomes::Row<W>>(slice.begin + first, part.column);
    for (std::uint32_t rank = first; rank < end; ++rank, ++result) {
      const SquareSet kings = half.king_moves.kings(rank);
      if (!kings.intersects(slice.men)) wins += (clear_of(kings, clear_of_men) & ~result->holds).count();
    }
  });
  return wins;
}

/// Transposes 64 rows of a strip into word `word` of as many rows of the target as the strip has columns.
template <class S, int W, int V>
void transpose_rows(const typename S::template Row<W>* source, typename S::template Row<V>* target, int word) {
  constexpr int side = 64 / S::lane_bits;
  constexpr int plane_words = W * S::lane_bits;
  using Part = std::conditional_t<plane_words == 1, Word, WordVector>;
  constexpr int part_words = plane_words == 1 ? 1 : sizeof(WordVector) / sizeof(Word);
  for (int plane = 0; plane < S::planes; ++plane) {
    for (int first_word = 0; first_word < plane_words; first_word += part_words) {
      for (int square = 0; square < S::lane_bits; ++square) {
        Part rows[side];
        for (int i = 0; i < side; ++i) {
          rows[i] = reinterpret_cast<const Part*>(source + square * side +
                                                  i)[(plane * plane_words + first_word) / part_words];
        }
        transpose_squares<S::lane_bits>(rows);
        const int target_word = (plane * V + word) * S::lane_bits + square;
        for (int w = 0; w < part_words; ++w) {
          for (int i = 0; i < side; ++i) {
            reinterpret_cast<Word*>(target + (first_word + w) * side + i)[target_word] =
                reinterpret_cast<const Word*>(rows + i)[w];
          }
        }
      }
    }
  }
}

template <class S, int W, int V>
void hand_over_rows(const Grid& result, const Grid* changed, StripPart part, const Changes* changes,
                    const Sheet& sheet) {
  using Row = typename S::template Row<W>;
  for (ArmyIndex first = part.rows.begin; first < part.rows.end; first += 64) {
    const Changes group = changes == nullptr ? Changes{1, Changes::everything} : *changes++;
    if (group.rows == 0) continue;
    const Row* const source = result.at<Row>(first, part.column);
    auto* const target = sheet.at<typename S::template Row<V>>(part.column, first);
    const auto offset = static_cast<unsigned>(first % (64 * V));
    if (group.cells > S::few_changes * W) {
      transpose_rows<S, W, V>(source, target, offset / 64);
      continue;
    }
    const Bits<W>* const cells = changed->at<Bits<W>>(first, part.column);
    for (Word rows = group.rows; rows != 0; rows &= rows - 1) {
      const unsigned row = __builtin_ctzll(rows);
      unsigned words = 0;
      for (int word = 0; word < W; ++word) words |= (cells[row][word] != 0 ? 1U : 0U) << word;
      for (; words != 0; words &= words - 1) {
        const int word = __builtin_ctz(words);
        for (Word rest = cells[row][word]; rest != 0; rest &= rest - 1) {
          const unsigned column = 64 * word + __builtin_ctzll(rest);
          S::copy_cell(source[row], column, target[column], offset + row);
        }
      }
    }
  }
}
