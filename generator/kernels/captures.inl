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
        stride_(stride_for<G>(words_)),
        piece_count_(setting.movers->force().size()),
        plays_lines_(!OnePiece && setting.movers->force().kings > 0 && variant.flies(Piece::king) && words_ % G == 0),
        tree_(variant, scale, setting, map) {}

  void run(IndexRange rows) {
    const std::size_t fitting = (plays_lines_ ? line_band_bytes : band_bytes) / (stride_ * sizeof(Hit));
    const auto height =
        std::min<std::size_t>(rows.size(), std::clamp<std::size_t>(fitting, 8, plays_lines_ ? 4096 : 64));
    bands_.resize((height + 63) / 64);
    best_ = scratch_.reserve(height * stride_);
    std::memset(static_cast<void*>(best_), 0, height * stride_ * sizeof(Hit));

    const Axis& axis = *setting_.movers;
    ArmyIndex row = rows.begin;
    for (const Axis::Slice& slice : axis.slices_in(rows)) {
      for (; row < slice.begin; ++row) write_no_army(row);
      Army army{slice.men, axis.king_set(static_cast<std::uint32_t>(row - slice.begin))};
      for (const ArmyIndex end = std::min(rows.end, slice.begin + axis.slice_size()); row < end; ++row) {
        army.kings.intersects(army.men) ? write_no_army(row) : bands_[size_++ / 64].add(army, row, slice.begin);
        if (size_ == height) play_bands();
        if (axis.force().kings > 0) army.kings = next_subset(army.kings);
      }
    }
    play_bands();
    for (; row < rows.end; ++row) write_no_army(row);
  }

 private:
  static constexpr int G = OnePiece ? 1 : group_words<S>;
  using Hit = Best<S, RankBits, G>;

  /// A band's captures should stay in the second-level cache.
  static constexpr std::size_t band_bytes = 256 << 10;
  /// It takes many rows for a flying king to stand on every square.
  static constexpr std::size_t line_band_bytes = 3 << 20;
  /// Fewer share too few lines, and gain more from sharing a walk with other rows.
  static constexpr int least_placings = 5;

  [[nodiscard]] const RowBand::Member& member(std::size_t nth) const { return bands_[nth / 64].members[nth % 64]; }

  void play_bands() {
    if constexpr (!OnePiece) {
      played_.assign(size_, {});
      if (plays_lines_ && size_ > 0) play_lines();
    }
    for (std::size_t first = 0; first < size_; first += 64) {
      RowBand& band = bands_[first / 64];
      Hit* const best = best_ + first * stride_;
      if constexpr (OnePiece) {
        take_only_piece(band, best);
      } else {
        play_each_piece(band, &played_[first], best);
      }
      for (unsigned nth = 0; nth < band.size && variant_.rules().losing; ++nth)
        reward_having_no_move(band.members[nth].army, best + nth * stride_);
      for (unsigned nth = 0; nth < band.size && variant_.rules().first_king_wins; ++nth)
        reward_crowning(band.members[nth].army, best + nth * stride_);
      if constexpr (OnePiece) {
        write_band<1>(band, best);
      } else {
        by_width(scores_.strip, [&](auto w) { write_band<w>(band, best); });
      }
      band.size = 0;
    }
    size_ = 0;
  }

  /// Plays the kings that stand on many squares while the rest of their army stays the same.
  void play_lines() {
    const Axis& axis = *setting_.movers;
    const IndexRange rows{member(0).row, member(size_ - 1).row + 1};
    places_.resize(rows.size());
    for (std::size_t nth = 0; nth < size_; ++nth) places_[member(nth).row - rows.begin] = nth;
    if (!placings_) placings_ = std::make_unique<KingPlacings>();
    KingPlacings& kings = *placings_;
    std::array<std::pair<Square, std::uint16_t>, max_squares> found;
    const auto play = [&] {
      kings.others.mark_squares(piece_count_ - 1, board_.square_count());
      Pager::Lease lease(*setting_.pager);
      tree_.play_lines(lease, kings, best_);
      kings.others.size = 0;
      kings.on = {};
    };
    for (std::size_t nth = 0; nth < size_; ++nth) {
      const auto& [army, row, slice_begin, squares] = member(nth);
      for (const Square first : army.kings - played_[nth]) {
        // The rows come in the order of this king's square, so the rest of its placings are still to come.
        const Army others{army.men, army.kings.without(first)};
        int count = 0;
        for (const Square square : board_.squares() - SquareSet::first_squares(first.index) - others.all()) {
          const ArmyIndex placed = slice_begin + axis.king_rank(others.kings.with(square));
          if (placed >= rows.end) break;
          found[count++] = {square, places_[placed - rows.begin]};
        }
        if (count < least_placings) continue;
        for (const auto& [square, place] : std::span(found).first(count)) {
          kings.on[square.index] |= Word{1} << kings.others.size;
          kings.places[square.index][kings.others.size] = place;
          played_[place].insert(square);
        }
        kings.others.add(others, row, slice_begin);
        if (kings.others.size == 64) play();
      }
    }
    if (kings.others.size > 0) play();
  }

  void play_each_piece(RowBand& band, const SquareSet* played, Hit* best) {
    const int squares = board_.square_count();
    band.mark_squares(piece_count_, squares);
    std::array<Word, max_squares> men;
    std::array<Word, max_squares> done;
    std::fill_n(men.begin(), squares, 0);
    std::fill_n(done.begin(), squares, 0);
    for (unsigned nth = 0; nth < band.size; ++nth) {
      for (const Square square : band.members[nth].army.men) men[square.index] |= Word{1} << nth;
      for (const Square square : played[nth]) done[square.index] |= Word{1} << nth;
    }
    Pager::Lease lease(*setting_.pager);
    for (int square = 0; square < squares; ++square) {
      const Word kings = band.on[square] ^ men[square] ^ done[square];
      if (men[square] != 0) tree_.play(lease, band, Square::at(square), Piece::man, men[square], best);
      if (kings != 0) tree_.play(lease, band, Square::at(square), Piece::king, kings, best);
    }
  }

  /// Against a single piece there are millions of rows of a word or two, so this case has a path of its own.
  void take_only_piece(const RowBand& band, Hit* best) const {
    const Piece victim = setting_.victims.kings == 1 ? Piece::king : Piece::man;
    const LastPieceTargets& targets = *setting_.last_piece[static_cast<int>(victim)];
    const int count = piece_count_;
    for (unsigned member = 0; member < band.size; ++member) {
      const auto& [army, row, slice_begin, own] = band.members[member];
      for (std::size_t word = 0; word < words_; ++word) {
        Word taken = 0;
        for (int nth = 0; nth < count; ++nth) {
          const LastPieceTargets::Columns* const shadows = targets.shadows(own[nth]);
          Word hidden = 0;
          for (int i = 0; i < count; ++i) hidden |= shadows[own[i].index][word];
          taken |= targets.in_reach(static_cast<Piece>(army.kings.contains(own[nth])), own[nth])[word] & ~hidden;
        }
        best[member * stride_ + word] = Hit::ranked(scale_.last_piece_taken(taken), {taken}, 0);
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
    for (std::size_t word = 0; word < words_; ++word) {
      Best<S, RankBits, 1> hit = best[word / G].chunk(word % G);
      Bits<1> stuck = ~hit.found();
      for (const Square square : exits) stuck = stuck & Bits<1>::load(masks_.occupied(square) + word);
      hit.score = S::join(hit.score, S::wins_at_once(stuck));
      best[word / G].set_chunk(word % G, hit);
    }
  }

  /// A step that crowns the first king is worth as much as taking the last piece.
  void reward_crowning(const Army& army, Hit* best) const {
    const SquareSet goals = step_targets(army) & variant_.crowning_squares(Colour::white);
    for (std::size_t word = 0; word < words_ && !goals.empty(); ++word) {
      Best<S, RankBits, 1> hit = best[word / G].chunk(word % G);
      Word free = 0;
      for (const Square square : goals) free |= ~masks_.occupied(square)[word];
      if (variant_.rules().compulsory_capture) free &= ~hit.found()[0];
      hit.score = S::join(hit.score, scale_.last_piece_taken(free));
      best[word / G].set_chunk(word % G, hit);
    }
  }

  /// It leaves `best` clear for the next band.
  template <int W>
  void write_band(const RowBand& band, Hit* best) const {
    using Row = typename S::template Row<W>;
    const bool forced = variant_.rules().compulsory_capture;
    const Word* const occupied = masks_.occupied(Square{0});
    const std::size_t words = words_;
    const std::size_t hit_stride = stride_;
    const int count = piece_count_;
    const ArmyIndex origin = scores_.base.rows().begin;
    const std::size_t stride = scores_.base.rows().size();
    Row* base = scores_.base.at<Row>(origin, masks_.columns().begin);
    Bits<W>* open = scores_.open.at<Bits<W>>(origin, masks_.columns().begin);
    for (std::size_t first = 0; first < words; first += W, base += stride, open += stride) {
      const Bits<W> real = Bits<W>::load(masks_.real() + first);
      for (unsigned nth = 0, size = band.size; nth < size; ++nth) {
        const RowBand::Member& member = band.members[nth];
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
        Hit* const hits = best + nth * hit_stride + first / G;
        if constexpr (G == W) {
          base[row] = S::join(hits->score, S::no_positions(~positions));
          open[row] = positions & ~hits->found().all_or_none(forced);
          *hits = {};
        } else {
          for (int word = 0; word < W; ++word) {
            const int place = (first + word) % G;
            const auto hit = hits[word / G].chunk(place);
            hits[word / G].set_chunk(place, {});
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
  const std::size_t stride_;
  const int piece_count_;
  const bool plays_lines_;
  std::vector<RowBand> bands_;
  std::size_t size_ = 0;  ///< of all bands
  Scratch<Hit> scratch_;
  Hit* best_ = nullptr;                ///< a row for each of their members
  std::vector<SquareSet> played_;      ///< likewise: the kings that play_lines() has seen to
  std::vector<std::uint16_t> places_;  ///< of the members, by row
  std::unique_ptr<KingPlacings> placings_;
  JumpTree<S, RankBits> tree_;
};
