// The captures of one piece, in many rows at once: a few dozen armies that all have it on the same square, against many
// armies of the victim. They share the tree of its jumps, so that is walked once for all of them.
//
// A jump over a square concerns the columns that have a piece there. Without that piece they are columns of a smaller
// table, in the same order, so the smaller table's row is moved into place word by word. Whether the capture goes on
// is worked out first, by recursion, among the smaller table's far fewer columns. A few jumps deep only a handful of
// those still matter, and a jump that none of them allows is not followed.

template <class S, int RankBits>
class JumpTree {
 public:
  /// A group of the table's own columns.
  using TopHit = Best<S, RankBits, group_words<S>>;

  JumpTree(const Variant& variant, const S& scale, const CaptureSetting& setting, const CaptureMap& map)
      : variant_(variant),
        board_(variant.board()),
        rules_(variant.rules()),
        scale_(scale),
        setting_(setting),
        top_{&map, setting.victims, 0, map.masks().words()},
        top_stride_(stride_for<group_words<S>>(top_.words())),
        crowning_(variant.crowning_squares(Colour::white)),
        piece_count_(setting.movers->force().size()),
        landing_rows_(std::make_unique_for_overwrite<LandingRows[]>(2 * board_.square_count())) {
    std::iota(in_order_.begin(), in_order_.end(), 0);
  }

  /// Merges into `best`, which has a row for each member of the band, all captures by the piece of those members.
  void play(Pager::Lease& lease, const RowBand& band, Square from, Piece piece, Word members, TopHit* best) {
    jump_on(set_out(lease, band, from, piece, members), top_, top_.map->masks().real(),
            Rows<TopHit>{best, top_stride_, members_.data()});
  }

  /// The same for flying kings that are placed on many squares. What follows a jump does not depend on how far the king
  /// has come for it. So each line is walked backwards once, and a king on it gets the captures that have gathered.
  /// The table's strips must be wide.
  void play_lines(Pager::Lease& lease, const KingPlacings& kings, TopHit* best) {
    const Jumper jumper = set_out(lease, kings.others, no_square, Piece::king, ~Word{0} >> (64 - kings.others.size));
    const std::size_t count = count_ * top_stride_;
    TopHit* const gathered = gathered_.reserve(count);
    std::memset(static_cast<void*>(gathered), 0, count * sizeof(TopHit));
    for (const Direction heading : variant_.jumps(Piece::king)) {
      for (const Square end : board_.squares()) {
        if (board_.neighbour(end, heading) == no_square) play_line(jumper, kings, end, heading, gathered, best);
      }
    }
  }

 private:
  static constexpr int group = moved_words<S>;
  using Hit = Best<S, RankBits, group>;
  /// Where one piece is left: the score, and whether the capture goes on and takes that too.
  using LastHit = Best<S, 0, 1>;
  using Move = std::conditional_t<group == 1, Segment, Splice>;

  /// Some words of the columns of one force.
  struct Columns {
    const CaptureMap* map;
    Force force;
    std::size_t begin;  ///< like `end`, a word that begins a group
    std::size_t end;

    [[nodiscard]] std::size_t words() const { return end - begin; }
    [[nodiscard]] const Word* occupied(Square square) const { return map->masks().occupied(square) + begin; }
  };

  /// A row of some columns for each player. The players are the members that have the piece, counted from 0.
  template <class Group, bool Vacant = false>
  struct Rows {
    static constexpr int words = Group::Score::columns / 64;

    Group* hits;
    std::size_t stride;
    const std::uint8_t* places;  ///< by player

    /// Merges a group of the moves into a row, whose own may be wider. If `Vacant`, no capture is there to compare.
    CROWNHEAD_INLINE static void merge(Group* row, std::size_t nth, const Hit& moved) {
      if constexpr (words == group) {
        Vacant ? row[nth].add(moved) : row[nth].merge(moved);
      } else {
        Hit hit = row[nth / words].chunk(nth % words);
        Vacant ? hit.add(moved) : hit.merge(moved);
        row[nth / words].set_chunk(nth % words, hit);
      }
    }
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

  /// What a jump over one kind of piece comes to.
  template <class Outcome>
  struct Jump {
    const Outcome* outcomes;  ///< a row of the `rest` for each player
    Columns rest;
    std::span<const Move> moves;
    unsigned rank_if_it_stops = 0;  ///< these two are for a LastHit
    unsigned rank_if_it_goes_on = 0;
  };

  struct LandingSquare {
    Square square;
    bool crowned;
    Word players;
    const ArmyIndex* rows;  ///< by player, in the smaller tables
  };

  using LandingRows = std::array<ArmyIndex, 64>;

  struct Level {
    Scratch<Hit> best;
    Scratch<typename Hit::Score> stops;
    Scratch<Word> open;      ///< the columns that matter once the piece has landed
    Scratch<Word> clear;     ///< those in which it can go so far
    Scratch<Word> jumpable;  ///< those in which it can then jump
  };

  CROWNHEAD_INLINE Jumper set_out(Pager::Lease& lease, const RowBand& band, Square from, Piece piece, Word members) {
    lease_ = &lease;
    band_ = &band;
    from_ = from;
    set_out_as_ = piece;
    playing_ = members;
    known_ = {};
    count_ = 0;
    for_each_bit(members, [&](std::size_t member) { members_[count_++] = static_cast<std::uint8_t>(member); });
    others_known_ = false;
    return {from, piece, 0, {}, {}, true, {}, ~Word{0} >> (64 - count_)};
  }

  /// The players for whom the jumper can enter a square, as far as their own pieces and the fallen go.
  [[nodiscard]] CROWNHEAD_INLINE Word may_enter(const Jumper& jumper, Square square) const {
    if (square == no_square || jumper.fallen.contains(square)) return 0;
    return square == from_ ? ~Word{0} : ~extract(band_->on[square.index], playing_);
  }

  /// Divides the `open` columns, which may be the `clear` ones, by what they have on `over`. False if none is jumpable.
  CROWNHEAD_INLINE static bool find_jumpable(const Columns& columns, const Word* open, Square over, Square behind,
                                             Word* jumpable, Word* clear) {
    const Word* const victims = columns.occupied(over);
    const Word* const no_room = columns.occupied(behind);
    const auto divide = [&]<int W>(std::size_t word, Bits<W>& any) {
      const Bits<W> own = Bits<W>::load(open + word);
      const Bits<W> held = Bits<W>::load(victims + word);
      const Bits<W> found = own & held & ~Bits<W>::load(no_room + word);
      found.store(jumpable + word);
      (own & ~held).store(clear + word);
      any = any | found;
    };
    Bits<vector_words> in_vectors{};
    Bits<1> in_the_rest{};
    const std::size_t words = columns.words();
    std::size_t word = 0;
    for (; word + vector_words <= words; word += vector_words) divide(word, in_vectors);
    for (; group == 1 && word < words; ++word) divide(word, in_the_rest);
    return in_vectors.any() || in_the_rest.any();
  }

  /// Merges into `best` all ways to go on, in the `open` columns.
  template <class Group>
  void jump_on(const Jumper& jumper, const Columns& columns, const Word* open, Rows<Group> best) {
    Directions headings = variant_.jumps(jumper.piece);
    if (jumper.depth > 0 && !rules_.may_turn_back) headings = headings - Directions{opposite(jumper.heading)};
    // Straight on from a later landing square is straight on from the first one too.
    if (!jumper.first_landing) headings = headings - Directions{jumper.heading};
    const bool flies = variant_.flies(jumper.piece);
    Word* const jumpable = levels_[jumper.depth].jumpable.reserve(columns.words());
    Word* const clear = levels_[jumper.depth].clear.reserve(columns.words());
    for (const Direction heading : headings) {
      const Word* so_far = open;
      Square over = board_.neighbour(jumper.at, heading);
      for (Word players = jumper.players & may_enter(jumper, over); players != 0;) {
        const Square behind = board_.neighbour(over, heading);
        players &= may_enter(jumper, behind);
        if (players == 0) break;
        if (find_jumpable(columns, so_far, over, behind, jumpable, clear)) {
          jump_over(jumper, players, over, heading, columns, jumpable,
                    [&](const auto& jump) { move_into_place(jump, players, columns, jumpable, best); });
        }
        if (!flies) break;
        so_far = clear;
        over = behind;
      }
    }
  }

  /// `gathered` has a row for each player. It is all 0 before and after.
  void play_line(const Jumper& jumper, const KingPlacings& kings, Square end, Direction heading, TopHit* gathered,
                 TopHit* best) {
    std::array<Square, Board::max_size> line;
    int length = 0;
    for (Square at = end; at != no_square; at = board_.neighbour(at, opposite(heading))) line[length++] = at;
    std::array<Word, Board::max_size> passing;  // the players with a king that can come to that square
    passing[length - 1] = 0;
    for (int nth = length - 2; nth > 0; --nth)
      passing[nth] = (passing[nth + 1] | kings.on[line[nth + 1].index]) & may_enter(jumper, line[nth]);

    constexpr int G = group_words<S>;
    const std::size_t groups = top_.words() / G;
    Word* const jumpable = levels_[0].jumpable.reserve(top_.words());
    Word* const clear = levels_[0].clear.reserve(top_.words());
    Word holding = 0;
    for (int nth = 1; nth + 1 < length; ++nth) {
      const Word players = passing[nth] & may_enter(jumper, line[nth - 1]);
      if (players != 0 && find_jumpable(top_, top_.map->masks().real(), line[nth], line[nth - 1], jumpable, clear)) {
        holding |= players;
        jump_over(jumper, players, line[nth], heading, top_, jumpable, [&](const auto& jump) {
          move_into_place(jump, players, top_, jumpable,
                          Rows<TopHit, (RankBits > 0)>{gathered, top_stride_, in_order_.data()});
        });
      }
      const Square from = line[nth + 1];
      const Word* const occupied = top_.occupied(from);
      for_each_bit(holding, [&](std::size_t player) {
        TopHit* const own = gathered + player * top_stride_;
        TopHit* const row = best + kings.places[from.index][player] * top_stride_;
        const bool stands_here = (kings.on[from.index] >> player & 1) != 0;
        const bool comes_from_afar = (passing[nth + 1] >> player & 1) != 0;
        for (std::size_t at = 0; at < groups; ++at) {
          if (!own[at].found().any()) continue;
          if (stands_here) row[at].merge(own[at]);
          own[at].keep((~Bits<G>::load(occupied + at * G)).all_or_none(comes_from_afar));
        }
      });
      holding &= passing[nth + 1];
    }
  }

  /// Calls `take(jump)` for each kind of victim that the `jumpable` columns have.
  template <class Take>
  CROWNHEAD_INLINE void jump_over(const Jumper& jumper, Word players, Square over, Direction heading,
                                  const Columns& columns, const Word* jumpable, Take take) {
    std::array<LandingSquare, Board::max_size> squares;
    std::span<const LandingSquare> landings;
    const Word* const men = columns.map->masks().men(over) + columns.begin;
    for (const Piece victim : {Piece::man, Piece::king}) {
      if (columns.force.count(victim) == 0 || !variant_.may_take(jumper.piece, victim)) continue;
      const auto held = [&](std::size_t word) { return jumpable[word] & (men[word] ^ -Word{victim == Piece::king}); };
      std::span<const Move> moves =
          columns.map->template moves<Move>(victim, over, columns.begin / group, columns.end / group);
      if (moves.empty()) continue;
      std::size_t low = moves.front().before_group * group - columns.begin;
      std::size_t high = moves.back().before_group * group + group - 1 - columns.begin;
      while (low <= high && held(low) == 0) ++low;
      if (low > high) continue;
      while (held(high) == 0) --high;
      while (moves.front().before_group < (columns.begin + low) / group) moves = moves.subspan(1);
      while (moves.back().before_group > (columns.begin + high) / group) moves = moves.first(moves.size() - 1);
      if (landings.empty()) landings = {squares.data(), find_landings(jumper, players, over, heading, squares.data())};

      const Force left = columns.force.without(victim);
      const CaptureMap* const map = setting_.rest[left.kings][left.men].map;
      const SquareSet fallen = rules_.removal == Removal::at_end ? jumper.fallen.with(over) : jumper.fallen;
      Jumper next{over, jumper.piece, jumper.depth + 1, jumper.victims.plus(victim), heading, true, fallen, players};
      const bool arrives = jumper.piece == Piece::man && landings.front().crowned;
      if (arrives && rules_.crowning == Crowning::at_once) next.piece = Piece::king;
      const bool goes_on = !arrives || rules_.crowning != Crowning::stop;
      if (left.size() == 1) {
        const Columns rest{map, left, 0, map->masks().words()};
        const Victims all = next.victims.plus(left.kings == 1 ? Piece::king : Piece::man);
        take(Jump<LastHit>{land_before_last(next, goes_on, landings, rest), rest, moves, rank_of(next.victims),
                           rank_of(all)});
        continue;
      }
      const std::size_t first = place_after(&moves.front(), 1, 64 * low + __builtin_ctzll(held(low)));
      const std::size_t last = place_after(&moves.back(), -1, 64 * high + 63 - __builtin_clzll(held(high)));
      const Columns rest{map, left, first / (64 * group) * group, last / (64 * group) * group + group};
      take(Jump<Hit>{land(next, goes_on, landings, rest, {first, last + 1}), rest, moves});
    }
  }

  [[nodiscard]] CROWNHEAD_INLINE unsigned rank_of(Victims victims) const {
    return RankBits == 0 ? 0 : setting_.ranks.of(set_out_as_, victims);
  }

  /// Then there is no smaller table to read.
  [[nodiscard]] CROWNHEAD_INLINE bool wins_by(bool crowning) const { return crowning && rules_.first_king_wins; }

  /// Whether the capture can end only right behind its latest victim.
  [[nodiscard]] CROWNHEAD_INLINE bool halts(const Jumper& jumper) const {
    return rules_.halt_behind_king && jumper.victims.last() == Piece::king;
  }

  template <class Outcome, class Group, bool Vacant>
  [[gnu::noinline]] static void move_into_place(const Jump<Outcome>& jump, Word players, const Columns& columns,
                                                const Word* wanted, Rows<Group, Vacant> best) {
    constexpr bool is_last = std::is_same_v<Outcome, LastHit>;
    const std::size_t rest_groups = jump.rest.words() / (Outcome::Score::columns / 64);
    const std::size_t origin = columns.begin / group;
    const std::size_t rest_origin = jump.rest.begin / group;
    struct Way {
      const Outcome* sources;
      Group* targets;
    };
    std::array<Way, 64> ways;
    Way* end = ways.data();
    for_each_bit(players, [&](std::size_t player) {
      *end++ = {jump.outcomes + player * rest_groups, best.hits + best.places[player] * best.stride};
    });
    const unsigned rank_if_it_stops = jump.rank_if_it_stops;
    const unsigned ranks_differ = jump.rank_if_it_stops ^ jump.rank_if_it_goes_on;
    for (const Move& move : jump.moves) {
      const std::size_t to = move.before_group - origin;
      const ColumnMover<Move> mover(move, wanted + to * group);
      if (!mover.columns().any()) continue;
      const std::size_t from = move.after_group - rest_origin;
      for (const auto& [sources, targets] : std::span(ways.data(), end)) {
        const Outcome* const source = sources + from;
        // A jump with room behind it always comes to something, so `found` need not be moved.
        Hit moved = Hit::ranked(mover.template score<S>(source, rest_groups), mover.columns(), rank_if_it_stops);
        if constexpr (!is_last) {
          for (int bit = 1; bit <= RankBits; ++bit) moved.planes[bit] = mover.plane(source, rest_groups, bit);
        } else if (RankBits > 0 && ranks_differ != 0) {
          const Bits<group> went_on = mover.plane(source, rest_groups, 0);
          for (int bit = 0; bit < RankBits; ++bit)
            moved.planes[1 + bit] = moved.planes[1 + bit] ^ went_on.all_or_none((ranks_differ >> bit & 1) != 0);
        }
        best.merge(targets, to, moved);
      }
    }
  }

  CROWNHEAD_INLINE std::size_t find_landings(const Jumper& jumper, Word players, Square over, Direction heading,
                                             LandingSquare* landings) {
    std::size_t count = 0;
    for (Square to = board_.neighbour(over, heading); (players &= may_enter(jumper, to)) != 0;
         to = board_.neighbour(to, heading)) {
      const bool crowned = set_out_as_ == Piece::man && (jumper.piece == Piece::king || crowning_.contains(to));
      LandingRows& rows = landing_rows_[2 * to.index + (crowned ? 1 : 0)];
      if (SquareSet& known = known_[crowned ? 1 : 0]; !known.contains(to) && !wins_by(crowned)) {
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
    for_each_bit(may_enter({}, to) & ~Word{0} >> (64 - count_), [&](std::size_t player) {
      const auto& [army, row, slice_begin, squares] = band_->members[members_[player]];
      if (set_out_as_ == Piece::king) {
        rows[player] =
            slice_begin + axis.king_rank((from_ == no_square ? army.kings : army.kings.without(from_)).with(to));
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
      for_each_bit(landing.players, [&](std::size_t player) {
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
    if (wins_by(landing.crowned)) return;
    const PagedSheet& sheet = *setting_.rest[rest.force.kings][rest.force.men].sheet[landing.crowned ? 1 : 0];
    const BlockGrid grid = sheet.grid();
    if (grid.shape().columns() == Axis::narrow_strip) return;
    using Row = typename S::template Row<wide>;
    for (std::size_t strip = rest.begin / wide, end = rest.end; strip * wide < end; ++strip) {
      const std::size_t skipped =
          S::planes > 1 ? 0 : std::max(rest.begin, strip * wide) % wide * sizeof(typename S::Chunk);
      const std::size_t bytes =
          S::planes > 1 ? sizeof(Row) : std::min<std::size_t>(end - strip * wide, wide) * sizeof(typename S::Chunk);
      for_each_bit(landing.players, [&](std::size_t player) {
        const ArmyIndex row = landing.rows[player];
        const std::uint8_t* const block = sheet.resident((row >> grid.row_shift) * grid.blocks_across + strip);
        if (block != nullptr)
          prefetch(block + (row & (grid.shape().rows() - 1)) * sizeof(Row) + skipped, bytes - skipped);
      });
    }
  }

  /// The outcome of a jump in the columns that remain: going on where that is possible, else the best place to stop.
  /// Only the columns that `matter` get it right. It moves the jumper on.
  [[gnu::noinline]] const Hit* land(Jumper& jumper, bool goes_on, std::span<const LandingSquare> landings,
                                    const Columns& rest, IndexRange matter) {
    using Score = typename Hit::Score;
    for (const LandingSquare& landing : landings) prefetch_stops(landing, rest);
    Level& level = levels_[jumper.depth];
    const std::size_t groups = rest.words() / group;
    Hit* const best = level.best.reserve(count_ * groups);
    std::memset(static_cast<void*>(best), 0, count_ * groups * sizeof(Hit));
    Word* const open = level.open.reserve(rest.words());
    for (std::size_t word = rest.begin; word < rest.end; ++word)
      open[word - rest.begin] = word >= matter.begin / 64 && word <= (matter.end - 1) / 64 ? ~Word{0} : 0;
    open[matter.begin / 64 - rest.begin] &= ~Word{0} << matter.begin % 64;
    open[(matter.end - 1) / 64 - rest.begin] &= ~Word{0} >> -matter.end % 64;

    const auto come_to = [&](const LandingSquare& landing) {
      const Word* const occupied = rest.occupied(landing.square);
      for (std::size_t word = 0, words = rest.words(); word < words; ++word) open[word] &= ~occupied[word];
      jumper.at = landing.square;
      jumper.players = landing.players;
      if (goes_on) jump_on(jumper, rest, open, Rows<Hit>{best, groups, in_order_.data()});
      jumper.first_landing = false;
    };
    const auto read = [&](const LandingSquare& landing, const auto& visit) {
      if (wins_by(landing.crowned)) {
        Score won;
        for (int word = 0; word < group; ++word) S::set_chunk(won, word, scale_.last_piece_taken(~Word{0}));
        return for_each_bit(landing.players, [&](std::size_t player) {
          for (std::size_t nth = 0; nth < groups; ++nth) visit(player, nth, won);
        });
      }
      if constexpr (group == 1) {
        if (rest.map->masks().words() < wide) return read_stops<1, group>(landing, rest, visit);
      }
      read_stops<wide, group>(landing, rest, visit);
    };
    const unsigned rank = rank_of(jumper.victims);
    const auto stop_unless_going_on = [&](std::size_t player, std::size_t nth, const Score& score) {
      Hit& hit = best[player * groups + nth];
      const Bits<group> ends = ~hit.found();
      const Hit stop = Hit::ranked(S::keep(scale_.converted(score), ends), ends, rank);
      hit.score = S::join(hit.score, stop.score);
      for (int bit = 1; bit <= RankBits; ++bit) hit.planes[bit] = hit.planes[bit] | stop.planes[bit];
    };
    if (landings.size() == 1) {
      come_to(landings.front());
      read(landings.front(), stop_unless_going_on);
      return best;
    }

    Score* const stops = level.stops.reserve(count_ * groups);
    std::memset(static_cast<void*>(stops), 0, count_ * groups * sizeof(Score));
    for (const LandingSquare& landing : landings) {
      come_to(landing);
      if (halts(jumper) && &landing != &landings.front()) continue;
      read(landing, [&](std::size_t player, std::size_t nth, const Score& score) {
        Score& stop = stops[player * groups + nth];
        stop = S::join(stop, S::keep(score, Bits<group>::load(open + nth * group)));
      });
    }
    for_each_bit(landings.front().players, [&](std::size_t player) {
      for (std::size_t nth = 0; nth < groups; ++nth) stop_unless_going_on(player, nth, stops[player * groups + nth]);
    });
    return best;
  }

  /// The same where one piece remains. No other enemy can be in the way, so a table tells whether that is taken too.
  [[gnu::noinline]] const LastHit* land_before_last(const Jumper& jumper, bool goes_on,
                                                    std::span<const LandingSquare> landings, const Columns& rest) {
    const LastPieceTargets& targets = *setting_.last_piece[rest.force.kings];
    const std::size_t words = rest.words();
    const bool wins = wins_by(landings.front().crowned);
    const std::size_t stopping_places = wins ? 0 : halts(jumper) ? 1 : landings.size();
    const bool crowned = landings.front().crowned && !wins;
    PagedSheet& sheet = *setting_.rest[rest.force.kings][rest.force.men].sheet[crowned ? 1 : 0];
    const BlockGrid grid = sheet.grid();
    if (!others_known_) find_others();
    for (std::size_t word = 0; word < words; ++word) {
      std::array<Word, Board::max_size> open;
      std::array<Word, Board::max_size> in_reach;
      for (std::size_t nth = 0; nth < landings.size(); ++nth) {
        const Square square = landings[nth].square;
        open[nth] = (nth == 0 ? ~Word{0} : open[nth - 1]) & ~rest.occupied(square)[word];
        in_reach[nth] = goes_on ? targets.in_reach(jumper.piece, square)[word] & open[nth] : 0;
        if (!rules_.may_turn_back) in_reach[nth] &= ~targets.along(square, opposite(jumper.heading))[word];
        for (const Square fallen : jumper.fallen) in_reach[nth] &= ~targets.shadows(square)[fallen.index][word];
      }
      for_each_bit(landings.front().players, [&](std::size_t player) {
        typename S::Chunk stop = wins ? scale_.last_piece_taken(~Word{0}) : typename S::Chunk{};
        Word taken = 0;
        for (std::size_t nth = 0; nth < landings.size() && (landings[nth].players >> player & 1) != 0; ++nth) {
          const LastPieceTargets::Columns* const shadows = targets.shadows(landings[nth].square);
          Word hidden = 0;
          for (int i = 0; i < piece_count_ - 1; ++i) hidden |= shadows[others_[player][i].index][word];
          taken |= in_reach[nth] & ~hidden;
          if (nth >= stopping_places) continue;
          const ArmyIndex row = landings[nth].rows[player];
          const auto* const block = reinterpret_cast<const typename S::Chunk*>(
              lease_->block(sheet, (row >> grid.row_shift) * grid.blocks_across + word));
          stop = S::join(stop, S::keep(block[row & (grid.shape().rows() - 1)], Bits<1>{open[nth]}));
        }
        last_hits_[player * words + word] = {
            S::join(S::keep(scale_.converted(stop), Bits<1>{~taken}), scale_.last_piece_taken(taken)), {{taken}}};
      });
    }
    return last_hits_;
  }

  [[gnu::noinline]] void find_others() {
    for (unsigned player = 0; player < count_; ++player) {
      const auto& squares = band_->members[members_[player]].squares;
      for (int i = 0; i < piece_count_ - 1; ++i)
        others_[player][i] = squares[squares[i] == from_ ? piece_count_ - 1 : i];
    }
    others_known_ = true;
  }

  const Variant& variant_;
  const Board& board_;
  const Rules rules_;
  const S scale_;
  const CaptureSetting& setting_;
  std::array<std::uint8_t, 64> members_{};  ///< by player
  std::array<std::uint8_t, 64> in_order_{};
  const Columns top_;
  const std::size_t top_stride_;
  const SquareSet crowning_;
  const int piece_count_;
  std::array<Level, max_pieces> levels_;
  Scratch<TopHit> gathered_;
  LastHit last_hits_[64 * std::tuple_size_v<LastPieceTargets::Columns>];
  std::unique_ptr<LandingRows[]> landing_rows_;  ///< by square, without and with a crowning
  std::array<SquareSet, 2> known_;               ///< of those

  // The piece that is capturing.
  Pager::Lease* lease_ = nullptr;
  const RowBand* band_ = nullptr;
  Square from_{};  ///< none if the band's armies lack it
  Piece set_out_as_ = Piece::man;
  Word playing_ = 0;  ///< the members that have it
  unsigned count_ = 0;
  std::array<std::array<Square, max_pieces>, 64> others_;  ///< by player: where its other pieces are
  bool others_known_ = false;
};
