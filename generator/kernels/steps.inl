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

/// The block of a sheet that holds a cell.
template <class Row>
CROWNHEAD_INLINE const Row* block_with(Pager::Lease& lease, PagedSheet& sheet, TableCell cell) {
  return reinterpret_cast<const Row*>(lease.block(sheet, sheet.grid().block_of(cell)));
}

template <class S, int W>
void take_exits(const Variant& variant, const S& scale, const CrossingHalf& half, const ExitSheets& sheets,
                StripPart part) {
  using Row = typename S::template Row<W>;
  const std::uint32_t height = half.axis.strip();
  const ArrivalRows arrivals(variant, half.crowned != nullptr ? *half.crowned : half.axis);
  Row* const all_base = half.capture_scores.base.at<Row>(part.rows.begin, part.column);
  const Bits<W>* const all_open = half.capture_scores.open.at<Bits<W>>(part.rows.begin, part.column);
  Pager::Lease lease(sheets.pager);
  for_each_slice(
      half, part.rows, [&](std::size_t number, const Axis::Slice& slice, std::uint32_t first, std::uint32_t end) {
        Row* const base = all_base + (slice.begin + first - part.rows.begin);
        const Bits<W>* const open = all_open + (slice.begin + first - part.rows.begin);
        const auto step = [&](std::uint32_t rank, const Row& target) {
          base[rank - first] = S::join(base[rank - first], S::keep(scale.converted(target), open[rank - first]));
        };
        for (const ManMoves::Exit& exit : half.man_moves.of(number).exits) {
          for (std::uint32_t rank = first; rank < end && exit.crowned_on == no_square;) {
            const auto place = static_cast<std::uint32_t>((exit.slice_begin + rank) & (height - 1));
            const Row* target = block_with<Row>(lease, sheets.stepped, {exit.slice_begin + rank, part.column}) + place;
            for (const std::uint32_t last = std::min(end, rank + height - place); rank < last; ++rank)
              step(rank, *target++);
          }
          for (std::uint32_t rank = first; rank < end && exit.crowned_on != no_square; ++rank) {
            const SquareSet kings = half.king_moves.kings(rank);
            if (kings.contains(exit.crowned_on)) continue;
            const std::uint32_t crowned = half.crowned->king_rank(kings.with(exit.crowned_on));
            const Row* const block =
                block_with<Row>(lease, *sheets.arrivals, {exit.slice_begin + crowned, part.column});
            step(rank, block[arrivals.place_of(exit.slice_begin, exit.arrivals_before, crowned)]);
          }
        }
      });
}

template <class S, int W>
void begin_rows(const Variant& variant, const S& scale, const CrossingHalf& half, const ExitSheets& sheets,
                StripPart part) {
  using Row = typename S::template Row<W>;
  const Row* base = half.capture_scores.base.at<Row>(part.rows.begin, part.column);
  const Bits<W>* open = half.capture_scores.open.at<Bits<W>>(part.rows.begin, part.column);
  Row* result = half.result.at<Row>(part.rows.begin, part.column);
  Word* live = half.marks.of(part).live;
  // So many rows at a time stay in the cache from one exit to the next.
  for (ArmyIndex first = part.rows.begin; first < part.rows.end; first += Axis::wide_strip) {
    const IndexRange rows{first, std::min<ArmyIndex>(part.rows.end, first + Axis::wide_strip)};
    if (half.axis.force().men > 0) take_exits<S, W>(variant, scale, half, sheets, {rows, part.column});
    for (std::size_t group = 0; group < rows.size() / 64; ++group) {
      Word unsettled = 0;
      for (int row = 0; row < 64; ++row, ++base, ++open, ++result) {
        *result = scale.back_up(S::join(*base, S::draws(*open)));
        unsettled |= Word{!S::settled(*result, *open)} << row;
      }
      *live++ = unsettled;
    }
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

/// Up to so many changed cells are handed over one by one, rather than by transposing.
template <class S, int W>
constexpr unsigned few_changes = W == 1 ? S::few_changes / 32 : S::few_changes;

template <class S, int W, bool Flying, Planes News>
void sweep_rows(const S scale, const CrossingHalf& half, const Sheet& sheet, const Grid& changed_cells, StripPart part,
                Passage<W>* passage) {
  using Row = typename S::template Row<W>;
  const ArmyIndex origin = part.rows.begin;
  const Row* const base = half.capture_scores.base.at<Row>(origin, part.column);
  const Bits<W>* const open = half.capture_scores.open.at<Bits<W>>(origin, part.column);
  Row* const result = half.result.at<Row>(origin, part.column);
  Bits<W>* const changed = changed_cells.at<Bits<W>>(origin, part.column);
  const ArmyIndex tile_begin = half.tile.places.begin;
  const Row* const tile = sheet.at<Row>(tile_begin, part.column);
  const std::size_t* const first_edge = half.king_moves.first_edge();
  const std::uint32_t* const targets = half.king_moves.targets();
  const std::uint8_t* const passed = half.king_moves.passed();
  const RowMarks::OfPart marks = half.marks.of(part);
  const std::uint32_t slice_size = half.axis.slice_size();
  const auto offset = static_cast<std::uint32_t>(origin - tile_begin);

  std::uint32_t slice_begin = 0;  // within the tile
  std::uint32_t slice_end = 0;
  ManMoves::OfSlice moves;
  [[maybe_unused]] SquareSet men;
  for (std::uint32_t group = 0, groups = part.rows.size() / 64; group < groups; ++group) {
    if (marks.due[group] == 0) continue;
    Changes changes = marks.changes[group];
    changes.planes = changes.changed_planes();
    Bits<W> columns{};
    Word settled = 0;
    for (Word due = marks.due[group]; due != 0; due &= due - 1) {
      const std::uint32_t row = 64 * group + __builtin_ctzll(due);
      if (offset + row >= slice_end) {
        const std::uint32_t nth = (offset + row) / slice_size;
        slice_begin = nth * slice_size;
        slice_end = slice_begin + slice_size;
        moves = half.man_moves.of(half.tile.first_slice + nth);
        if constexpr (Flying) {
          passage->unblock(men);
          passage->block(men = half.axis.slices()[half.tile.first_slice + nth].men);
        }
      }
      const std::uint32_t rank = offset + row - slice_begin;
      const Row* const after = tile + slice_begin;
      Row best{};
      if (!moves.inner.empty()) {
        for (const ArmyIndex target : moves.inner) best = S::join(best, tile[target - tile_begin + rank]);
        best = scale.converted(best);
      }
      for (const ArmyIndex target : moves.sideways) best = S::join(best, tile[target - tile_begin + rank]);
      [[maybe_unused]] Bits<W> clear{};
      for (std::size_t edge = first_edge[rank], last = first_edge[rank + 1]; edge < last; ++edge) {
        if constexpr (Flying) {
          clear = passage->onward(clear, passed[edge]);
          best = S::join(best, S::keep(after[targets[edge]], clear));
        } else {
          best = S::join(best, after[targets[edge]]);
        }
      }
      Row now = S::select(open[row], scale.back_up(S::join(base[row], best)), result[row]);
      if constexpr (News != all_planes) now = S::template revised<News>(result[row], now);
      const Bits<W> differences = S::differences(now, result[row]);
      if (!differences.any()) continue;
      if constexpr (News != all_planes) {
        changes.planes |= all_planes - News;
      } else if constexpr (S::planes > 1 && W > 1) {
        changes.planes |= S::differing_planes(now, result[row]);
      } else {
        changes.planes = all_planes;
      }
      result[row] = now;
      settled |= S::settled(now, open[row]) ? due & -due : 0;
      columns = columns | differences;
      changes.rows |= due & -due;
      if (changes.cells > few_changes<S, W>) continue;
      changed[row] = differences;
      changes.cells += differences.count();
    }
    marks.changes[group] = changes;
    marks.live[group] &= ~settled;
    Word* const news = marks.changed_columns + 64 * group / half.axis.strip() * marks.stride;
    columns = columns | Bits<W>::load(news);
    std::memcpy(news, &columns, sizeof(columns));
  }
}

/// A win and a cell without a position have the same two bits, so the armies must tell them apart.
template <int W>
std::uint64_t count_wins(const CrossingHalf& half, StripPart part) {
  const std::size_t word = (part.column - half.masks.columns().begin) / 64;
  const auto clear_of = [&](SquareSet squares, Bits<W> columns) {
    for (const Square square : squares) columns = columns & ~Bits<W>::load(half.masks.occupied(square) + word);
    return columns;
  };
  BitCount<W> wins;
  for_each_slice(half, part.rows, [&](std::size_t, const Axis::Slice& slice, std::uint32_t first, std::uint32_t end) {
    const Bits<W> clear_of_men = clear_of(slice.men, Bits<W>::load(half.masks.real() + word));
    const auto* result = half.result.at<Outcomes::Row<W>>(slice.begin + first, part.column);
    for (std::uint32_t rank = first; rank < end; ++rank, ++result) {
      const SquareSet kings = half.king_moves.kings(rank);
      if (!kings.intersects(slice.men)) wins.add(clear_of(kings, clear_of_men) & ~result->holds);
    }
  });
  return wins.total();
}
