// Captures, a row at a time: one army of the mover against many of the victim.
//
// A jump over a square concerns the columns that have a piece there. Without that piece they are columns of a smaller
// table, in the same order, so the smaller table's row is moved into place word by word. Whether the capture goes on
// is worked out first, by recursion, among the smaller table's far fewer columns.

template <class S, int RankBits>
class CapturePass {
 public:
  CapturePass(const Variant& variant, const S& scale, const CaptureSetting& setting, const CaptureMap& map)
      : variant_(variant),
        board_(variant.board()),
        rules_(variant.rules()),
        scale_(scale),
        setting_(setting),
        top_{&map, setting.victims, 0, map.masks().words()},
        crowning_(variant.crowning_squares(Colour::white)),
        unblocked_(top_.end) {}

  template <int W>
  void run(IndexRange rows, const CaptureScores& capture_scores) {
    Hit* const best = levels_[0].best.reserve(top_.end);
    const Axis& axis = *setting_.movers;
    ArmyIndex row = rows.begin;
    for (const Axis::Slice& slice : axis.slices_in(rows)) {
      for (; row < slice.begin; ++row) write_no_army<W>(row, capture_scores);
      Army army{slice.men, axis.king_set(static_cast<std::uint32_t>(row - slice.begin))};
      for (const ArmyIndex end = std::min(rows.end, slice.begin + axis.slice_size()); row < end; ++row) {
        if (army.kings.intersects(army.men)) {
          write_no_army<W>(row, capture_scores);
        } else {
          find_captures(army, slice.begin, row, best);
          write_row<W>(army, row, best, capture_scores);
        }
        if (axis.force().kings > 0) army.kings = next_subset(army.kings);
      }
    }
    for (; row < rows.end; ++row) write_no_army<W>(row, capture_scores);
  }

 private:
  using Chunk = typename S::Chunk;
  using Hit = Best<S, RankBits>;

  /// Some words of the columns of one force. Arrays that go with it start at `begin`.
  struct Columns {
    const CaptureMap* map;
    Force force;
    std::size_t begin;
    std::size_t end;

    [[nodiscard]] std::size_t words() const { return end - begin; }
    [[nodiscard]] const Word* occupied(Square square) const { return map->masks().occupied(square) + begin; }
  };

  struct Jumper {
    Square at;
    Piece piece;
    int depth;  ///< the number of jumps made
    Victims victims;
    Direction heading;  ///< of the last jump
    bool first_landing;
    SquareSet obstacles;  ///< its own side's pieces, and victims that stay on the board
  };

  struct LandingSquare {
    Square square;
    bool crowned;
    ArmyIndex row;
  };

  struct Level {
    Scratch<Hit> best;
    Scratch<Chunk> stops;
    Scratch<Word> blocked_before;
    Scratch<Word> blocked_after;
  };

  /// Most runs are a single word, for which a call to memset would be the larger cost.
  CROWNHEAD_INLINE static void clear(Hit* best, std::size_t words) {
    best[0] = {};
    if (words > 1) std::memset(static_cast<void*>(best + 1), 0, (words - 1) * sizeof(Hit));
  }

  /// Against a single piece there are millions of rows of a word or two, so this case has a path of its own.
  CROWNHEAD_INLINE void take_only_piece(SquareSet kings, Hit* best) const {
    const Piece victim = top_.force.kings == 1 ? Piece::king : Piece::man;
    const LastPieceTargets& targets = *setting_.last_piece[static_cast<int>(victim)];
    for (std::size_t word = 0; word < top_.end; ++word) {
      Word taken = 0;
      for (int nth = 0; nth < own_count_; ++nth) {
        const Square from = own_[nth];
        const LastPieceTargets::Columns* const shadows = targets.shadows(from);
        Word hidden = 0;
        for (int i = 0; i < own_count_; ++i) hidden |= shadows[own_[i].index][word];
        taken |= targets.in_reach(static_cast<Piece>(kings.contains(from)), from)[word] & ~hidden;
      }
      // Any capture ends the game, so precedence makes no difference.
      best[word] = Hit::ranked(scale_.last_piece_taken(taken), taken, 1);
    }
  }

  CROWNHEAD_INLINE void find_captures(const Army& army, ArmyIndex slice_begin, ArmyIndex row, Hit* best) {
    clear(best, top_.end);
    int count = 0;
    for (const Square square : army.all()) own_[count++] = square;
    own_count_ = count;
    if (top_.force.size() == 1) return take_only_piece(army.kings, best);
    slice_begin_ = slice_begin;
    king_rank_ = row - slice_begin;
    for (int nth = 0; nth < own_count_; ++nth) {
      const Square from = own_[nth];
      const Square last = own_[own_count_ - 1];
      own_[nth] = last;
      set_out_as_ = army.piece_on(from);
      others_ = set_out_as_ == Piece::man ? Army{army.men.without(from), army.kings}
                                          : Army{army.men, army.kings.without(from)};
      jump_on({from, set_out_as_, 0, {}, {}, true, others_.all()}, top_, unblocked_.data(), best);
      own_[own_count_ - 1] = last;
      own_[nth] = from;
    }
  }

  /// Merges into `best` all ways to go on, in the columns that are not `blocked`.
  CROWNHEAD_INLINE void jump_on(const Jumper& jumper, const Columns& columns, const Word* blocked, Hit* best) {
    return columns.force.size() == 1 ? take_last_piece(jumper, columns, blocked, best)
                                     : jump_among_many(jumper, columns, blocked, best);
  }

  CROWNHEAD_INLINE void take_last_piece(const Jumper& jumper, const Columns& columns, const Word* blocked, Hit* best) {
    const Piece victim = columns.force.kings == 1 ? Piece::king : Piece::man;
    const LastPieceTargets& targets = *setting_.last_piece[static_cast<int>(victim)];
    const LastPieceTargets::Columns* const shadows = targets.shadows(jumper.at);
    const int obstacle_count = own_count_ - 1 + (rules_.removal == Removal::at_end ? jumper.depth : 0);
    const bool barred = jumper.depth > 0 && !rules_.may_turn_back;
    const unsigned rank = RankBits == 1 ? 1 : setting_.ranks.of(set_out_as_, jumper.victims.plus(victim));
    for (std::size_t word = columns.begin, end = columns.end; word < end; ++word) {
      Word hidden =
          blocked[word - columns.begin] | (barred ? targets.along(jumper.at, opposite(jumper.heading))[word] : 0);
      for (int i = 0; i < obstacle_count; ++i) hidden |= shadows[own_[i].index][word];
      const Word taken = targets.in_reach(jumper.piece, jumper.at)[word] & ~hidden;
      best[word - columns.begin].merge(Hit::ranked(scale_.last_piece_taken(taken), taken, rank));
    }
  }

  void jump_among_many(const Jumper& jumper, const Columns& columns, const Word* blocked_so_far, Hit* best) {
    Directions headings = variant_.jumps(jumper.piece);
    if (jumper.depth > 0 && !rules_.may_turn_back) headings = headings - Directions{opposite(jumper.heading)};
    // Straight on from a later landing square is straight on from the first one too.
    if (!jumper.first_landing) headings = headings - Directions{jumper.heading};
    const bool flies = variant_.flies(jumper.piece);
    for (const Direction heading : headings) {
      const Word* blocked = blocked_so_far;
      Square over = board_.neighbour(jumper.at, heading);
      if (over == no_square || jumper.obstacles.contains(over)) continue;
      for (Square behind = board_.neighbour(over, heading); behind != no_square && !jumper.obstacles.contains(behind);
           over = behind, behind = board_.neighbour(over, heading)) {
        jump_over(jumper, over, heading, columns, blocked, best);
        if (!flies) break;
        blocked = either(blocked, columns.occupied(over), columns.words(), levels_[jumper.depth].blocked_before);
      }
    }
  }

  CROWNHEAD_INLINE static const Word* either(const Word* a, const Word* b, std::size_t words, Scratch<Word>& scratch) {
    Word* const result = scratch.reserve(words);
    for (std::size_t word = 0; word < words; ++word) result[word] = a[word] | b[word];
    return result;
  }

  CROWNHEAD_INLINE void jump_over(const Jumper& jumper, Square over, Direction heading, const Columns& columns,
                                  const Word* blocked, Hit* best) {
    std::array<LandingSquare, Board::max_size> landings;
    int landing_count = 0;
    for (const Piece victim : {Piece::man, Piece::king}) {
      if (!variant_.may_take(jumper.piece, victim)) continue;
      const std::span<const Segment> segments = columns.map->segments(victim, over, columns.begin, columns.end);
      if (segments.empty()) continue;
      if (landing_count == 0) landing_count = find_landings(jumper, over, heading, landings.data());

      const Force left = columns.force.without(victim);
      const Columns rest{setting_.rest[left.kings][left.men].map, left, segments.front().after_word,
                         segments.back().after_word + std::size_t{1}};
      const Jumper next{over,
                        jumper.piece,
                        jumper.depth + 1,
                        jumper.victims.plus(victim),
                        heading,
                        true,
                        rules_.removal == Removal::at_end ? jumper.obstacles.with(over) : jumper.obstacles};
      own_[own_count_ - 1 + jumper.depth] = over;
      const std::span<const LandingSquare> places(landings.data(), landing_count);
      // Said so plainly, the commonest case compiles to straight code.
      const Hit* const outcome =
          left.size() == 1 && rest.words() == 1
              ? land(next, places, {rest.map, {left.kings, 1 - left.kings}, rest.begin, rest.begin + 1})
              : land(next, places, rest);
      const std::size_t rest_begin = rest.begin;
      const std::size_t begin = columns.begin;
      const Word* const no_room = columns.occupied(landings[0].square);
      for (const Segment& segment : segments) {
        const Hit& source = outcome[segment.after_word - rest_begin];
        const Word free = ~blocked[segment.before_word - begin];
        Hit moved{S::keep(S::move_columns(source.score, segment.after, segment.before), Bits<1>{free}), {}};
        if constexpr (RankBits == 1) {
          // A jump with room behind it always comes to something, so this bit need not be moved.
          moved.rank[0] = segment.before & free & ~no_room[segment.before_word - begin];
        } else {
          for (int bit = 0; bit < RankBits; ++bit) {
            moved.rank[bit] = deposit(extract(source.rank[bit], segment.after), segment.before) & free;
          }
        }
        best[segment.before_word - begin].merge(moved);
      }
    }
  }

  CROWNHEAD_INLINE int find_landings(const Jumper& jumper, Square over, Direction heading,
                                     LandingSquare* landings) const {
    int count = 0;
    for (Square to = board_.neighbour(over, heading); to != no_square && !jumper.obstacles.contains(to);
         to = board_.neighbour(to, heading)) {
      if (set_out_as_ == Piece::king) {
        landings[count++] = {to, false, slice_begin_ + setting_.movers->king_rank(others_.kings.with(to))};
      } else if (jumper.piece == Piece::king || crowning_.contains(to)) {
        landings[count++] = {to, true, setting_.crowned->rank({others_.men, others_.kings.with(to)})};
      } else {
        landings[count++] = {to, false, setting_.movers->slice_begin(others_.men.with(to)) + king_rank_};
      }
      if (jumper.piece == Piece::man || rules_.landing == Landing::behind) break;
    }
    return count;
  }

  /// The outcome of a jump in the columns that remain: going on where that is possible, else the best place to stop.
  CROWNHEAD_INLINE const Hit* land(Jumper jumper, std::span<const LandingSquare> landings, const Columns rest) {
    Level& level = levels_[jumper.depth];
    const std::size_t words = rest.words();
    Hit* const best = level.best.reserve(words);
    clear(best, words);

    const LandingSquare& first = landings.front();
    const bool arrives = jumper.piece == Piece::man && first.crowned;
    if (arrives && rules_.crowning == Crowning::at_once) jumper.piece = Piece::king;
    const WholeTable& table = *setting_.rest[rest.force.kings][rest.force.men].table[first.crowned ? 1 : 0];
    const Word* const no_room = rest.occupied(first.square);
    const Chunk* stops = table.row<Chunk>(first.row) + rest.begin;
    // The smaller table is far larger than any cache, and its row is not needed until the capture has gone on.
    for (std::size_t byte = 0; byte < words * sizeof(Chunk); byte += 64) {
      __builtin_prefetch(reinterpret_cast<const char*>(stops) + byte);
    }
    jumper.at = first.square;
    if (!arrives || rules_.crowning != Crowning::stop) jump_on(jumper, rest, no_room, best);

    jumper.first_landing = false;
    const Word* blocked = no_room;
    for (const LandingSquare& landing : landings.subspan(1)) {
      blocked = either(blocked, rest.occupied(landing.square), words, level.blocked_after);
      const Chunk* const there = table.row<Chunk>(landing.row) + rest.begin;
      Chunk* const joined = level.stops.reserve(words);
      for (std::size_t word = 0; word < words; ++word) {
        joined[word] = S::join(stops[word], S::keep(there[word], Bits<1>{~blocked[word]}));
      }
      stops = joined;
      jumper.at = landing.square;
      jump_on(jumper, rest, blocked, best);
    }

    const unsigned rank = RankBits == 1 ? 1 : setting_.ranks.of(set_out_as_, jumper.victims);
    for (std::size_t word = 0; word < words; ++word) {
      const Word ends = ~(best[word].found() | no_room[word]);
      const Hit stop = Hit::ranked(S::keep(scale_.converted(stops[word]), Bits<1>{ends}), ends, rank);
      best[word].score = S::join(best[word].score, stop.score);
      for (int bit = 0; bit < RankBits; ++bit) best[word].rank[bit] |= stop.rank[bit];
    }
    return best;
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

  template <int W>
  CROWNHEAD_INLINE void write_row(const Army& army, ArmyIndex row, Hit* best,
                                  const CaptureScores& capture_scores) const {
    using Row = typename S::template Row<W>;
    const ColumnMasks& masks = top_.map->masks();
    if (rules_.losing) reward_having_no_move(army, best);
    const Word forced = rules_.compulsory_capture ? ~Word{0} : 0;
    const Word* const real = masks.real();
    const Word* const occupied = masks.occupied(Square{0});
    const std::size_t words = top_.end;
    const std::size_t stride = capture_scores.base.rows().size();
    Row* base = capture_scores.base.at<Row>(row, masks.columns().begin);
    Bits<W>* open = capture_scores.open.at<Bits<W>>(row, masks.columns().begin);
    for (std::size_t first = 0; first < words; first += W, base += stride, open += stride) {
      if constexpr (W > 1) {
        // The strips lie too far apart for the processor to foresee these writes.
        for (std::size_t byte = 0; byte < sizeof(Row); byte += 64) {
          __builtin_prefetch(reinterpret_cast<const char*>(base + 1) + byte, 1, 2);
        }
        __builtin_prefetch(open + 1, 1, 2);
      }
      Bits<W> positions = Bits<W>::load(real + first);
      for (int i = 0; i < own_count_; ++i)
        positions = positions & ~Bits<W>::load(occupied + own_[i].index * words + first);
      for (int word = 0; word < W; ++word) {
        const Hit hit = best[first + word];
        S::set_chunk(*base, word, S::join(hit.score, S::no_positions(Bits<1>{~positions[word]})));
        (*open)[word] = positions[word] & ~(hit.found() & forced);
      }
    }
  }

  void reward_having_no_move(const Army& army, Hit* best) const {
    const SquareSet exits = step_targets(army);
    for (std::size_t word = 0; word < top_.end; ++word) {
      Word stuck = ~best[word].found();
      for (const Square square : exits) stuck &= top_.occupied(square)[word];
      best[word].score = S::join(best[word].score, S::wins_at_once(Bits<1>{stuck}));
    }
  }

  template <int W>
  void write_no_army(ArmyIndex row, const CaptureScores& capture_scores) const {
    const IndexRange columns = top_.map->masks().columns();
    for (ArmyIndex column = columns.begin; column < columns.end; column += 64 * W) {
      *capture_scores.base.at<typename S::template Row<W>>(row, column) = S::no_positions(~Bits<W>{});
      *capture_scores.open.at<Bits<W>>(row, column) = {};
    }
  }

  const Variant& variant_;
  const Board& board_;
  const Rules rules_;
  const S scale_;
  const CaptureSetting& setting_;
  const Columns top_;
  const SquareSet crowning_;
  const std::vector<Word> unblocked_;
  std::array<Level, max_pieces> levels_;

  // The row at hand, and the piece that is capturing.
  ArmyIndex slice_begin_ = 0;
  ArmyIndex king_rank_ = 0;
  Piece set_out_as_ = Piece::man;
  Army others_;
  std::array<Square, 2 * max_pieces> own_{};  ///< the other pieces' squares, then those of the victims so far
  int own_count_ = 0;                         ///< the capturer included
};
