// The captures of one piece, in many rows at once: a few dozen armies that all have it on the same square, against many
// armies of the victim. They share the tree of its jumps, so that is walked once for all of them.
//
// A jump over a square concerns the columns that have a piece there. Without that piece they are columns of a smaller
// table, in the same order, so the smaller table's row is moved into place word by word. Whether the capture goes on
// is worked out first, by recursion, among the smaller table's far fewer columns.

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

template <class S, int RankBits>
class JumpTree {
 public:
  static constexpr int group = group_words<S>;
  /// G is 1 where a last piece is left, and `group` where there are more.
  template <int G>
  using HitOf = Best<S, RankBits, G>;
  using Hit = HitOf<group>;

  JumpTree(const Variant& variant, const S& scale, const CaptureSetting& setting, const CaptureMap& map,
           const RowBand& band)
      : variant_(variant),
        board_(variant.board()),
        rules_(variant.rules()),
        scale_(scale),
        setting_(setting),
        band_(band),
        top_{&map, setting.victims, 0, map.masks().words(), members_.data()},
        crowning_(variant.crowning_squares(Colour::white)),
        piece_count_(setting.movers->force().size()),
        landing_rows_(std::make_unique_for_overwrite<LandingRows[]>(2 * board_.square_count())) {
    std::iota(in_order_.begin(), in_order_.end(), 0);
  }

  /// Merges into `best`, which has a row for each member of the band, all captures by the piece of those members.
  void play(Pager::Lease& lease, Square from, Piece piece, Word members, Hit* best) {
    lease_ = &lease;
    from_ = from;
    set_out_as_ = piece;
    playing_ = members;
    known_ = {};
    count_ = 0;
    for (; members != 0; members &= members - 1)
      members_[count_++] = static_cast<std::uint8_t>(__builtin_ctzll(members));
    others_known_ = false;
    jump_among_many({from, piece, 0, {}, {}, true, {}, ~Word{0} >> (64 - count_)}, top_, nullptr, best);
  }

 private:
  /// Some words of the columns of one force. An array that goes with it has such a row at each of the `places`.
  struct Columns {
    const CaptureMap* map;
    Force force;
    std::size_t begin;  ///< like `end`, a word that begins a group
    std::size_t end;
    const std::uint8_t* places;  ///< by player: the members that have the piece, counted from 0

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
    SquareSet fallen;  ///< victims that stay on the board
    Word players;      ///< those whose own pieces have let it come so far
  };

  struct LandingSquare {
    Square square;
    bool crowned;
    Word players;
    const ArmyIndex* rows;  ///< by player, in the smaller tables
  };

  using LandingRows = std::array<ArmyIndex, 64>;

  using Move = std::conditional_t<group == 1, Segment, Splice>;

  struct Level {
    Scratch<Hit> best;
    Scratch<typename Hit::Score> stops;
    Scratch<Word> blocked_before;
    Scratch<Word> blocked_after;
    Scratch<Word> closed;
  };

  template <class Visit>
  CROWNHEAD_INLINE static void for_each(Word players, Visit visit) {
    for (; players != 0; players &= players - 1) visit(static_cast<std::size_t>(__builtin_ctzll(players)));
  }

  /// The players for whom the jumper can enter a square, as far as their own pieces and the fallen go.
  [[nodiscard]] CROWNHEAD_INLINE Word may_enter(const Jumper& jumper, Square square) const {
    if (square == no_square || jumper.fallen.contains(square)) return 0;
    return square == from_ ? ~Word{0} : ~extract(band_.on[square.index], playing_);
  }

  /// `a` may be null, for no columns.
  CROWNHEAD_INLINE static const Word* either(const Word* a, const Word* b, std::size_t words, Scratch<Word>& scratch) {
    if (a == nullptr) return b;
    Word* const result = scratch.reserve(words);
    for (std::size_t word = 0; word < words; ++word) result[word] = a[word] | b[word];
    return result;
  }

  /// Merges into `best` all ways to go on, in the columns that are not `blocked`.
  template <bool LastPiece>
  CROWNHEAD_INLINE void jump_on(const Jumper& jumper, const Columns& columns, const Word* blocked, auto* best) {
    if constexpr (LastPiece) {
      take_last_piece(jumper, columns, blocked, best);
    } else {
      jump_among_many(jumper, columns, blocked, best);
    }
  }

  CROWNHEAD_INLINE void take_last_piece(const Jumper& jumper, const Columns& columns, const Word* blocked,
                                        HitOf<1>* best) {
    const Piece victim = columns.force.kings == 1 ? Piece::king : Piece::man;
    const LastPieceTargets& targets = *setting_.last_piece[static_cast<int>(victim)];
    const LastPieceTargets::Columns* const shadows = targets.shadows(jumper.at);
    const unsigned rank = RankBits == 1 ? 1 : setting_.ranks.of(set_out_as_, jumper.victims.plus(victim));
    const std::size_t words = columns.words();
    for (std::size_t word = columns.begin; word < columns.end; ++word) {
      Word in_reach = targets.in_reach(jumper.piece, jumper.at)[word];
      if (blocked != nullptr) in_reach &= ~blocked[word - columns.begin];
      if (!rules_.may_turn_back) in_reach &= ~targets.along(jumper.at, opposite(jumper.heading))[word];
      for (const Square square : jumper.fallen) in_reach &= ~shadows[square.index][word];
      if (in_reach == 0) continue;
      if (!others_known_) find_others();
      for_each(jumper.players, [&](std::size_t player) {
        Word hidden = 0;
        for (int i = 0; i < piece_count_ - 1; ++i) hidden |= shadows[others_[player][i].index][word];
        const Word taken = in_reach & ~hidden;
        best[player * words + word - columns.begin].merge(
            HitOf<1>::ranked(scale_.last_piece_taken(taken), {taken}, rank));
      });
    }
  }

  [[gnu::noinline]] void find_others() {
    for (unsigned player = 0; player < count_; ++player) {
      const auto& squares = band_.members[members_[player]].squares;
      for (int i = 0; i < piece_count_ - 1; ++i)
        others_[player][i] = squares[squares[i] == from_ ? piece_count_ - 1 : i];
    }
    others_known_ = true;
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
      for (Word players = jumper.players & may_enter(jumper, over); players != 0;) {
        const Square behind = board_.neighbour(over, heading);
        players &= may_enter(jumper, behind);
        if (players == 0) break;
        jump_over(jumper, players, over, heading, columns, blocked, best);
        if (!flies) break;
        blocked = either(blocked, columns.occupied(over), columns.words(), levels_[jumper.depth].blocked_before);
        over = behind;
      }
    }
  }

  CROWNHEAD_INLINE void jump_over(const Jumper& jumper, Word players, Square over, Direction heading,
                                  const Columns& columns, const Word* blocked, Hit* best) {
    std::array<LandingSquare, Board::max_size> landings;
    std::size_t landing_count = 0;
    const Word* closed = nullptr;
    for (const Piece victim : {Piece::man, Piece::king}) {
      if (!variant_.may_take(jumper.piece, victim)) continue;
      const std::span<const Move> moves =
          columns.map->template moves<Move>(victim, over, columns.begin / group, columns.end / group);
      if (moves.empty()) continue;
      if (landing_count == 0) {
        landing_count = find_landings(jumper, players, over, heading, landings.data());
        closed = either(blocked, columns.occupied(landings[0].square), columns.words(), levels_[jumper.depth].closed);
      }
      const Force left = columns.force.without(victim);
      const CaptureMap* const map = setting_.rest[left.kings][left.men].map;
      const Columns rest{map, left, moves.front().after_group * std::size_t{group},
                         std::min((moves.back().after_group + std::size_t{1}) * group, map->masks().words()),
                         in_order_.data()};
      const SquareSet fallen = rules_.removal == Removal::at_end ? jumper.fallen.with(over) : jumper.fallen;
      Jumper next{over, jumper.piece, jumper.depth + 1, jumper.victims.plus(victim), heading, true, fallen, players};
      const std::span<const LandingSquare> open(landings.data(), landing_count);
      if (left.size() == 1) {
        move_into_place(land<true>(next, open, rest), rest, moves, players, closed, columns, best);
      } else {
        move_into_place(land<false>(next, open, rest), rest, moves, players, closed, columns, best);
      }
    }
  }

  /// What `outcome` says of the `closed` columns, in which there is no room for the jump, is left out.
  [[gnu::noinline]] void move_into_place(const Hit* outcome, const Columns& rest, std::span<const Segment> segments,
                                         Word players, const Word* closed, const Columns& columns, Hit* best) {
    Segment* const open = open_segments_.reserve(segments.size());
    Segment* end = open;
    for (const Segment& segment : segments) {
      const std::size_t word = segment.before_group - columns.begin;
      const Word free = segment.before & ~closed[word];
      // In bytes, which spares the loop below two multiplications.
      *end = {free, deposit(extract(free, segment.before), segment.after),
              static_cast<std::uint32_t>(word * sizeof(Hit)),
              static_cast<std::uint32_t>((segment.after_group - rest.begin) * sizeof(Hit))};
      end += free != 0 ? 1 : 0;
    }
    if (end == open) return;
    const std::size_t rest_words = rest.words();
    const std::size_t words = columns.words();
    const std::uint8_t* const places = columns.places;
    for_each(players, [&](std::size_t player) {
      const auto* const sources = reinterpret_cast<const std::byte*>(outcome + player * rest_words);
      auto* const targets = reinterpret_cast<std::byte*>(best + places[player] * words);
      for (const Segment* segment = open; segment != end; ++segment) {
        const auto [free, after, target_offset, source_offset] = *segment;
        const Hit& source = *reinterpret_cast<const Hit*>(sources + source_offset);
        // A jump with room behind it always comes to something, so a single bit of rank need not be moved.
        Hit moved{S::move_columns(source.score, after, free), {{free}}};
        for (int bit = 0; bit < RankBits && RankBits > 1; ++bit) {
          moved.rank[bit] = {deposit(extract(source.rank[bit][0], after), free)};
        }
        reinterpret_cast<Hit*>(targets + target_offset)->merge(moved);
      }
    });
  }

#if CROWNHEAD_VECTOR_BYTES == 64
  template <int G>
  [[gnu::noinline]] void move_into_place(const HitOf<G>* outcome, const Columns& rest, std::span<const Splice> splices,
                                         Word players, const Word* closed, const Columns& columns, Hit* best) {
    const std::size_t rest_groups = rest.words() / G;
    const std::size_t groups = columns.words() / wide;
    const std::uint8_t* const places = columns.places;
    for (const Splice& splice : splices) {
      const std::size_t nth = splice.before_group - columns.begin / wide;
      const Bits<wide> free = Bits<wide>::load(splice.before.data()) & ~Bits<wide>::load(closed + nth * wide);
      if (!free.any()) continue;
      const Splicer splicer(splice);
      const HitOf<G>* const sources = outcome + (splice.after_group - rest.begin / wide);
      for_each(players, [&](std::size_t player) {
        const HitOf<G>* const source = sources + player * rest_groups;
        const auto moved = [&](const auto& plane_of) {
          if constexpr (G == 1) {
            return splicer(plane_of(*source), plane_of(source[rest_groups - 1])) & free;
          } else {
            return splicer(plane_of(*source)) & free;
          }
        };
        Hit hit{{moved([](const auto& own) { return own.score.wins; }),
                 moved([](const auto& own) { return own.score.holds; })},
                {free}};
        for (int bit = 0; bit < RankBits && RankBits > 1; ++bit)
          hit.rank[bit] = moved([bit](const auto& own) { return own.rank[bit]; });
        best[places[player] * groups + nth].merge(hit);
      });
    }
  }
#endif

  CROWNHEAD_INLINE std::size_t find_landings(const Jumper& jumper, Word players, Square over, Direction heading,
                                             LandingSquare* landings) {
    std::size_t count = 0;
    for (Square to = board_.neighbour(over, heading); (players &= may_enter(jumper, to)) != 0;
         to = board_.neighbour(to, heading)) {
      const bool crowned = set_out_as_ == Piece::man && (jumper.piece == Piece::king || crowning_.contains(to));
      LandingRows& rows = landing_rows_[2 * to.index + (crowned ? 1 : 0)];
      if (SquareSet& known = known_[crowned ? 1 : 0]; !known.contains(to)) {
        known.insert(to);
        find_rows(to, crowned, rows);
      }
      landings[count++] = {to, crowned, players, rows.data()};
      if (jumper.piece == Piece::man || rules_.landing == Landing::behind) break;
    }
    return count;
  }

  /// The row of each player's army, once the piece has come to a square.
  [[gnu::noinline]] void find_rows(Square to, bool crowned, LandingRows& rows) const {
    const Axis& axis = *setting_.movers;
    ArmyIndex slice = ~ArmyIndex{0};
    ArmyIndex moved_slice = 0;
    for_each(may_enter({}, to) & ~Word{0} >> (64 - count_), [&](std::size_t player) {
      const auto& [army, row, slice_begin, squares] = band_.members[members_[player]];
      if (set_out_as_ == Piece::king) {
        rows[player] = slice_begin + axis.king_rank(army.kings.without(from_).with(to));
        return;
      }
      if (std::exchange(slice, slice_begin) != slice_begin) {
        const SquareSet others = army.men.without(from_);
        moved_slice = crowned ? setting_.crowned->slice_begin(others) : axis.slice_begin(others.with(to));
      }
      rows[player] = moved_slice + (crowned ? setting_.crowned->king_rank(army.kings.with(to)) : row - slice_begin);
    });
  }

  /// Calls `visit(player, group, scores)` for what the smaller table says of a landing, with groups counted from 0.
  template <int W, int G, class Visit>
  CROWNHEAD_INLINE void read_stops(const LandingSquare& landing, const Columns& rest, Visit visit) {
    using Row = typename S::template Row<W>;
    PagedSheet& sheet = *setting_.rest[rest.force.kings][rest.force.men].sheet[landing.crowned ? 1 : 0];
    const BlockGrid grid = sheet.grid();
    const std::size_t begin = rest.begin;
    const std::size_t end = rest.end;
    for (std::size_t strip = begin / W; strip * W < end; ++strip) {
      const std::size_t first = std::max(begin, strip * W);
      const std::size_t last = std::min(end, strip * W + W);
      for_each(landing.players, [&](std::size_t player) {
        const ArmyIndex row = landing.rows[player];
        const std::uint8_t* const block = lease_->block(sheet, (row >> grid.row_shift) * grid.blocks_across + strip);
        const Row& stops = reinterpret_cast<const Row*>(block)[row & (grid.shape().rows() - 1)];
        if constexpr (W == G) {
          visit(player, strip - begin / W, stops);
        } else {
          for (std::size_t word = first; word < last; ++word) visit(player, word - begin, S::chunk(stops, word % W));
        }
      });
    }
  }

  /// The smaller table is far larger than any cache, and its rows are not needed until the capture has gone on.
  CROWNHEAD_INLINE void prefetch_stops(const LandingSquare& landing, const Columns& rest) const {
    const PagedSheet& sheet = *setting_.rest[rest.force.kings][rest.force.men].sheet[landing.crowned ? 1 : 0];
    const BlockGrid grid = sheet.grid();
    if (grid.shape().columns() == Axis::narrow_strip) return;
    using Row = typename S::template Row<wide>;
    for (std::size_t strip = rest.begin / wide, end = rest.end; strip * wide < end; ++strip) {
      const std::size_t skipped =
          S::planes > 1 ? 0 : std::max(rest.begin, strip * wide) % wide * sizeof(typename S::Chunk);
      const std::size_t bytes =
          S::planes > 1 ? sizeof(Row) : std::min<std::size_t>(end - strip * wide, wide) * sizeof(typename S::Chunk);
      for_each(landing.players, [&](std::size_t player) {
        const ArmyIndex row = landing.rows[player];
        const std::uint8_t* const block = sheet.resident((row >> grid.row_shift) * grid.blocks_across + strip);
        if (block != nullptr)
          prefetch(block + (row & (grid.shape().rows() - 1)) * sizeof(Row) + skipped, bytes - skipped);
      });
    }
  }

  /// The outcome of a jump in the columns that remain: going on where that is possible, else the best place to stop.
  /// It moves the jumper on.
  template <bool LastPiece, int G = LastPiece ? 1 : group>
  [[gnu::noinline]] const HitOf<G>* land(Jumper& jumper, std::span<const LandingSquare> landings, const Columns& rest) {
    using Score = typename HitOf<G>::Score;
    Level& level = levels_[jumper.depth];
    const std::size_t groups = rest.words() / G;
    auto* const best = reinterpret_cast<HitOf<G>*>(level.best.reserve(count_ * groups));
    std::memset(static_cast<void*>(best), 0, count_ * groups * sizeof(HitOf<G>));

    const LandingSquare& first = landings.front();
    const bool arrives = jumper.piece == Piece::man && first.crowned;
    if (arrives && rules_.crowning == Crowning::at_once) jumper.piece = Piece::king;
    if constexpr (!LastPiece) {
      for (const LandingSquare& landing : landings) prefetch_stops(landing, rest);
    }
    jumper.at = first.square;
    if (!arrives || rules_.crowning != Crowning::stop) jump_on<LastPiece>(jumper, rest, nullptr, best);

    const auto read = [&](const LandingSquare& landing, const auto& visit) {
      if constexpr (G == 1) {
        if (rest.map->masks().words() < wide) return read_stops<1, G>(landing, rest, visit);
      }
      if constexpr (!LastPiece) read_stops<wide, G>(landing, rest, visit);
    };
    const unsigned rank = RankBits == 1 ? 1 : setting_.ranks.of(set_out_as_, jumper.victims);
    const auto stop_unless_going_on = [&](std::size_t player, std::size_t nth, const Score& score) {
      HitOf<G>& hit = best[player * groups + nth];
      const Bits<G> ends = ~hit.found();
      const auto stop = HitOf<G>::ranked(S::keep(scale_.converted(score), ends), ends, rank);
      hit.score = S::join(hit.score, stop.score);
      for (int bit = 0; bit < RankBits && RankBits > 1; ++bit) hit.rank[bit] = hit.rank[bit] | stop.rank[bit];
    };
    if (landings.size() == 1) {
      read(first, stop_unless_going_on);
      return best;
    }

    auto* const stops = reinterpret_cast<Score*>(level.stops.reserve(count_ * groups));
    std::memset(static_cast<void*>(stops), 0, count_ * groups * sizeof(Score));
    jumper.first_landing = false;
    const Word* blocked = nullptr;
    for (const LandingSquare& landing : landings) {
      blocked = either(blocked, rest.occupied(landing.square), rest.words(), level.blocked_after);
      jumper.at = landing.square;
      jumper.players = landing.players;
      if (&landing != &first) jump_on<LastPiece>(jumper, rest, blocked, best);
      read(landing, [&](std::size_t player, std::size_t nth, const Score& score) {
        Score& stop = stops[player * groups + nth];
        stop = S::join(stop, S::keep(score, ~Bits<G>::load(blocked + nth * G)));
      });
    }
    for_each(first.players, [&](std::size_t player) {
      for (std::size_t nth = 0; nth < groups; ++nth) stop_unless_going_on(player, nth, stops[player * groups + nth]);
    });
    return best;
  }

  const Variant& variant_;
  const Board& board_;
  const Rules rules_;
  const S scale_;
  const CaptureSetting& setting_;
  const RowBand& band_;
  std::array<std::uint8_t, 64> members_{};  ///< by player
  std::array<std::uint8_t, 64> in_order_{};
  const Columns top_;
  const SquareSet crowning_;
  const int piece_count_;
  std::array<Level, max_pieces> levels_;
  Scratch<Segment> open_segments_;
  std::unique_ptr<LandingRows[]> landing_rows_;  ///< by square, without and with a crowning
  std::array<SquareSet, 2> known_;               ///< of those

  // The piece that is capturing.
  Pager::Lease* lease_ = nullptr;
  Square from_{};
  Piece set_out_as_ = Piece::man;
  Word playing_ = 0;  ///< the members that have it
  unsigned count_ = 0;
  std::array<std::array<Square, max_pieces>, 64> others_;  ///< by player: where its other pieces are
  bool others_known_ = false;
};
