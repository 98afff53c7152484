// The capture pass: plays all captures of a band of rows, and writes what the rows have in hand before their steps.

template <class S, int RankBits, bool OnePiece>
class CapturePass {
 public:
  CapturePass(const Variant& variant, const S& scale, const CaptureSetting& setting, const CaptureMap& map,
              const CaptureScores& scores)
      : variant_(variant),
        board_(variant.board()),
        scale_(scale),
        setting_(setting),
        masks_(map.masks()),
        scores_(scores),
        words_(masks_.words()),
        groups_(words_ / G),
        piece_count_(setting.movers->force().size()),
        height_(std::clamp<std::size_t>(band_bytes / (groups_ * sizeof(Hit)), 8, 64)),
        best_(scratch_.reserve(height_ * groups_)),
        tree_(variant, scale, setting, map, band_) {
    std::memset(static_cast<void*>(best_), 0, height_ * groups_ * sizeof(Hit));
  }

  void run(IndexRange rows) {
    const Axis& axis = *setting_.movers;
    ArmyIndex row = rows.begin;
    for (const Axis::Slice& slice : axis.slices_in(rows)) {
      for (; row < slice.begin; ++row) write_no_army(row);
      Army army{slice.men, axis.king_set(static_cast<std::uint32_t>(row - slice.begin))};
      for (const ArmyIndex end = std::min(rows.end, slice.begin + axis.slice_size()); row < end; ++row) {
        army.kings.intersects(army.men) ? write_no_army(row) : add_to_band(army, row, slice.begin);
        if (band_.size == height_) play_band();
        if (axis.force().kings > 0) army.kings = next_subset(army.kings);
      }
    }
    play_band();
    for (; row < rows.end; ++row) write_no_army(row);
  }

 private:
  static constexpr int G = OnePiece ? 1 : group_words<S>;
  using Hit = Best<S, RankBits, G>;

  /// A band's captures should stay in the second-level cache.
  static constexpr std::size_t band_bytes = 256 << 10;
  /// Fewer share too few lines, and gain more from sharing a walk with other rows.
  static constexpr unsigned least_first_kings = 6;

  CROWNHEAD_INLINE void add_to_band(const Army& army, ArmyIndex row, ArmyIndex slice_begin) {
    RowBand::Member& member = band_.members[band_.size++];
    member.army = army;
    member.row = row;
    member.slice_begin = slice_begin;
    for (int nth = 0; const Square square : army.all()) member.squares[nth++] = square;
  }

  void play_band() {
    if constexpr (OnePiece) {
      take_only_piece();
    } else {
      play_each_piece();
    }
    for (unsigned nth = 0; nth < band_.size && variant_.rules().losing; ++nth) {
      reward_having_no_move(band_.members[nth].army, best_ + nth * groups_);
    }
    if constexpr (OnePiece || G > 1) {
      write_band<G>();
    } else {
      by_width(scores_.strip, [&](auto w) { write_band<w>(); });
    }
    band_.size = 0;
  }

  void play_each_piece() {
    const int squares = board_.square_count();
    std::array<Word, max_squares> men;
    std::fill_n(men.begin(), squares, 0);
    std::fill_n(band_.on.begin(), squares, 0);
    for (unsigned nth = 0; nth < band_.size; ++nth) {
      const RowBand::Member& member = band_.members[nth];
      for (int i = 0; i < piece_count_; ++i) band_.on[member.squares[i].index] |= Word{1} << nth;
      for (const Square square : member.army.men) men[square.index] |= Word{1} << nth;
    }
    Pager::Lease lease(*setting_.pager);
    // These have been played, along with those on their lines.
    std::array<Word, max_squares> first_kings;
    std::fill_n(first_kings.begin(), squares, 0);
    const bool kings_fly = setting_.movers->force().kings > 0 && variant_.flies(Piece::king);
    for (unsigned first = 0, end = 0; kings_fly && first < band_.size; first = end) {
      const auto others = [&](unsigned nth) {
        const Army& army = band_.members[nth].army;
        return std::pair(army.men, army.kings.without(army.kings.first()));
      };
      while (end < band_.size && others(end) == others(first)) ++end;
      if (end - first < least_first_kings) continue;
      tree_.play_first_kings(lease, first, end, best_);
      for (unsigned nth = first; nth < end; ++nth)
        first_kings[band_.members[nth].army.kings.first().index] |= Word{1} << nth;
    }
    for (int square = 0; square < squares; ++square) {
      const Word kings = band_.on[square] ^ men[square] ^ first_kings[square];
      if (men[square] != 0) tree_.play(lease, Square::at(square), Piece::man, men[square], best_);
      if (kings != 0) tree_.play(lease, Square::at(square), Piece::king, kings, best_);
    }
  }

  /// Against a single piece there are millions of rows of a word or two, so this case has a path of its own.
  void take_only_piece() const {
    const Piece victim = setting_.victims.kings == 1 ? Piece::king : Piece::man;
    const LastPieceTargets& targets = *setting_.last_piece[static_cast<int>(victim)];
    const int count = piece_count_;
    for (unsigned member = 0; member < band_.size; ++member) {
      const auto& [army, row, slice_begin, own] = band_.members[member];
      for (std::size_t word = 0; word < words_; ++word) {
        Word taken = 0;
        for (int nth = 0; nth < count; ++nth) {
          const LastPieceTargets::Columns* const shadows = targets.shadows(own[nth]);
          Word hidden = 0;
          for (int i = 0; i < count; ++i) hidden |= shadows[own[i].index][word];
          taken |= targets.in_reach(static_cast<Piece>(army.kings.contains(own[nth])), own[nth])[word] & ~hidden;
        }
        best_[member * words_ + word] = Hit::ranked(scale_.last_piece_taken(taken), {taken}, 0);
      }
    }
  }

  /// The squares of which the opponent must hold every one to leave this army without a step.
  [[nodiscard]] SquareSet step_targets(const Army& army) const {
    SquareSet targets;
    for_each_man_step(variant_, army.men, [&](Square, Square to) { targets.insert(to); });
    for (const Square from : army.kings) {
      for (const Direction direction : variant_.steps(Piece::king)) {
        if (const Square to = board_.neighbour(from, direction); to != no_square) targets.insert(to);
      }
    }
    return targets - army.all();
  }

  void reward_having_no_move(const Army& army, Hit* best) const {
    const SquareSet exits = step_targets(army);
    for (std::size_t nth = 0; nth < groups_; ++nth) {
      Bits<G> stuck = ~best[nth].found();
      for (const Square square : exits) stuck = stuck & Bits<G>::load(masks_.occupied(square) + nth * G);
      best[nth].score = S::join(best[nth].score, S::wins_at_once(stuck));
    }
  }

  /// It leaves `best_` clear for the next band.
  template <int W>
  void write_band() const {
    using Row = typename S::template Row<W>;
    const bool forced = variant_.rules().compulsory_capture;
    const Word* const occupied = masks_.occupied(Square{0});
    const std::size_t words = words_;
    const int count = piece_count_;
    const ArmyIndex origin = scores_.base.rows().begin;
    const std::size_t stride = scores_.base.rows().size();
    Row* base = scores_.base.at<Row>(origin, masks_.columns().begin);
    Bits<W>* open = scores_.open.at<Bits<W>>(origin, masks_.columns().begin);
    for (std::size_t first = 0; first < words; first += W, base += stride, open += stride) {
      const Bits<W> real = Bits<W>::load(masks_.real() + first);
      for (unsigned nth = 0, size = band_.size; nth < size; ++nth) {
        const RowBand::Member& member = band_.members[nth];
        const std::size_t row = member.row - origin;
        if (W > 1 && first + W < words) {
          // The strips lie too far apart for the processor to foresee these writes.
          prefetch<1>(base + stride + row, sizeof(Row));
          prefetch<1>(open + stride + row, sizeof(Bits<W>));
        }
        Bits<W> positions = real;
        for (int i = 0; i < count; ++i) {
          positions = positions & ~Bits<W>::load(occupied + member.squares[i].index * words + first);
        }
        Hit* const hits = best_ + (nth * words + first) / G;
        if constexpr (G == W) {
          const Hit hit = std::exchange(*hits, {});
          base[row] = S::join(hit.score, S::no_positions(~positions));
          open[row] = positions & ~hit.found().all_or_none(forced);
        } else {
          for (int word = 0; word < W; ++word) {
            const Hit hit = std::exchange(hits[word], {});
            S::set_chunk(base[row], word, S::join(hit.score, S::no_positions(Bits<1>{~positions[word]})));
            open[row][word] = positions[word] & ~hit.found().all_or_none(forced)[0];
          }
        }
      }
    }
  }

  void write_no_army(ArmyIndex row) const {
    by_width(scores_.strip, [&](auto w) {
      for (ArmyIndex column = masks_.columns().begin; column < masks_.columns().end; column += 64 * w) {
        *scores_.base.at<typename S::template Row<w>>(row, column) = S::no_positions(~Bits<w>{});
        *scores_.open.at<Bits<w>>(row, column) = {};
      }
    });
  }

  const Variant& variant_;
  const Board& board_;
  const S scale_;
  const CaptureSetting& setting_;
  const ColumnMasks& masks_;
  const CaptureScores& scores_;
  const std::size_t words_;
  const std::size_t groups_;
  const int piece_count_;
  const std::size_t height_;
  Scratch<Hit> scratch_;
  Hit* const best_;
  RowBand band_;
  JumpTree<S, RankBits> tree_;
};
