// The scale of distances. A score is a number, and the better of two is the larger:
//
//   0, 1, 2, ...  lost in so many steps     draw     ..., top - 2, top - 1  won in ..., 1, 0 steps     top  no position
//
// Every open cell starts as a draw, the infinite distance of both sides, and only ever moves away from it.

template <class Lane>
class Distances {
 public:
  static constexpr int planes = 1;
  static constexpr int lane_bits = 8 * sizeof(Lane);
  static constexpr int few_changes = 800;

  template <int W>
  struct Row {
    static constexpr int columns = 64 * W;
    Lanes<Lane> lanes[W];
  };
  using Chunk = Row<1>;

  Distances(const Variant& variant, Scoring scoring)
      : counts_conversions_(scoring.metric == Metric::dtc),
        // dtw counts moves, so only every other ply adds a step; dtc counts plies.
        quickest_win_(counts_conversions_ ? top - 2 : top - 1),
        last_piece_taken_(variant.rules().losing ? 1 : quickest_win_),
        step_limit_(static_cast<Lane>(scoring.step_limit)) {}

  template <int W>
  CROWNHEAD_INLINE static Row<W> join(const Row<W>& a, const Row<W>& b) {
    Row<W> result;
    for (int word = 0; word < W; ++word) result.lanes[word] = a.lanes[word].max(b.lanes[word]);
    return result;
  }
  template <int W>
  CROWNHEAD_INLINE static Row<W> keep(const Row<W>& row, const Bits<W>& columns) {
    Row<W> result;
    for (int word = 0; word < W; ++word) result.lanes[word] = row.lanes[word].keep(columns[word]);
    return result;
  }
  template <int W>
  CROWNHEAD_INLINE static Row<W> select(const Bits<W>& columns, const Row<W>& within, const Row<W>& without) {
    Row<W> result = without;
    for (int word = 0; word < W; ++word) result.lanes[word].take(within.lanes[word], columns[word]);
    return result;
  }
  template <int W>
  [[nodiscard]] CROWNHEAD_INLINE Row<W> back_up(const Row<W>& row) const {
    Row<W> result;
    for (int i = 0; i < W * parts; ++i) {
      const Part score = part_of(row, i);
      part_of(result, i) = score > draw ? top - score : score < draw ? quickest_win_ - score : score;
    }
    return result;
  }
  template <int W>
  [[nodiscard]] CROWNHEAD_INLINE Row<W> converted(const Row<W>& row) const {
    if (!counts_conversions_) return row;
    Row<W> result;
    for (int i = 0; i < W * parts; ++i) {
      const Part score = part_of(row, i);
      part_of(result, i) = score > draw ? Part{} + quickest_win_ : ((score < draw) & (score > 0)) ? Part{} + 1 : score;
    }
    return result;
  }

  template <int W>
  CROWNHEAD_INLINE static Row<W> draws(const Bits<W>& columns) {
    return filled(columns, draw);
  }
  template <int W>
  CROWNHEAD_INLINE static Row<W> wins_at_once(const Bits<W>& columns) {
    return filled(columns, top - 1);
  }
  template <int W>
  CROWNHEAD_INLINE static Row<W> no_positions(const Bits<W>& columns) {
    return filled(columns, top);
  }
  [[nodiscard]] CROWNHEAD_INLINE Chunk last_piece_taken(Word columns) const {
    return filled(Bits<1>{columns}, last_piece_taken_);
  }

  template <int W>
  CROWNHEAD_INLINE static Bits<W> differences(const Row<W>& a, const Row<W>& b) {
    Word words[W];
    for (int word = 0; word < W; ++word) words[word] = a.lanes[word].differences(b.lanes[word]);
    return Bits<W>::load(words);
  }
  template <int W>
  CROWNHEAD_INLINE static bool settled(const Row<W>& /*result*/, const Bits<W>& open) {
    return !open.any();
  }

  template <int W>
  CROWNHEAD_INLINE static Chunk chunk(const Row<W>& row, int word) {
    return {{row.lanes[word]}};
  }
  template <int W>
  CROWNHEAD_INLINE static void set_chunk(Row<W>& row, int word, const Chunk& chunk) {
    row.lanes[word] = chunk.lanes[0];
  }
  CROWNHEAD_INLINE static Chunk move_columns(const Chunk& chunk, Word from, Word to) {
    return {{chunk.lanes[0].moved(from, to)}};
  }
  template <int W, int V>
  CROWNHEAD_INLINE static void copy_cell(const Row<W>& source, unsigned column, Row<V>& target, unsigned to,
                                         Planes /*changed*/) {
    reinterpret_cast<Lane*>(&target)[to] = reinterpret_cast<const Lane*>(&source)[column];
  }

  template <int W>
  void count(const Row<W>* results, StripPart block, Tally& tally) const {
    const std::size_t words = block.rows.size() * W;
    const auto decided = std::make_unique_for_overwrite<Lane[]>(64 * words + 64);
    std::size_t decided_count = 0;
    std::size_t draws = 0;
    for (std::size_t word = 0; word < words; ++word) {
      const Lanes<Lane>& scores = results[word / W].lanes[word % W];
      const Lanes<Lane> codes = codes_of(scores);
      const Word wins_and_losses = codes.differences({});
      codes.pack(wins_and_losses, &decided[decided_count]);
      decided_count += __builtin_popcountll(wins_and_losses);
      draws += __builtin_popcountll(~scores.differences(Lanes<Lane>::all(draw)));
    }
    tally.add(Code::of(Outcome::draw), draws);
    for (const Code longest : count_codes({decided.get(), decided_count}, tally)) {
      if (longest.number != 0) tally.offer({longest, first_cell_with(longest, results, block)});
    }
  }

  template <int W>
  EncodedBlock encode(const Row<W>* results, StoredCells stored, Form form) const {
    BlockValues values(BlockShape::of(stored.size() / W, 64 * W), Metric::dtw);
    const Lanes<Lane> draws = Lanes<Lane>::all(draw);
    for (std::size_t word = 0; word < stored.size(); ++word) {
      const Lanes<Lane>& scores = results[word / W].lanes[word % W];
      const Lanes<Lane> at_least_draws = scores.max(draws);
      const OutcomeBits outcomes{form == Form::losses ? 0 : at_least_draws.differences(scores) & stored[word],
                                 at_least_draws.differences(draws) & stored[word]};
      if (outcomes.decided() == 0) continue;
      values.outcomes[word] = outcomes;
      const Lanes<Lane> codes = codes_of(scores);
      std::uint16_t* const steps = &values.steps[64 * word];
      for (unsigned lane = 0; lane < 64; ++lane) steps[lane] = static_cast<std::uint16_t>(codes[lane] - 1) / 2;
    }
    return encode_paged_block(values, stored, form);
  }

  /// Distances that do not fit are cut to the limit: whoever relies on one then reaches the limit too, and widens.
  template <int W>
  void decode(const BlockValues& values, const Row<W>* by_steps, StoredCells stored, Row<W>* base) const {
    const Lane slowest_win = top - 1 - step_limit_;
    for (std::size_t word = 0; word < stored.size(); ++word) {
      const OutcomeBits outcomes = values.outcomes[word];
      const Word undecided = stored[word] & ~outcomes.decided();
      Chunk scores = join(keep(chunk(base[word / W], word % W), {~stored[word]}), draws(Bits<1>{undecided}));
      if (outcomes.decided() != 0) {
        Chunk lost;
        Chunk won;
        for (unsigned lane = 0; lane < 64; ++lane) {
          lost.lanes[0][lane] = static_cast<Lane>(std::min<std::uint16_t>(values.steps[64 * word + lane], step_limit_));
          won.lanes[0][lane] = top - 1 - lost.lanes[0][lane];
        }
        scores = join(scores, join(keep(lost, {outcomes.losses}), keep(won, {outcomes.wins})));
      }
      if (by_steps != nullptr) {
        // These are backed up, so a win is a small number: its steps and one more.
        Chunk won = chunk(by_steps[word / W], word % W);
        for (Part& score : won.lanes[0].part) score = score < draw ? top - score : Part{};
        scores = join(scores, keep(won, {undecided}));
      }
      for (Part& score : scores.lanes[0].part) {
        score = ((score > draw) & (score < slowest_win)) ? Part{} + slowest_win : score;
        score = ((score < draw) & (score > step_limit_)) ? Part{} + step_limit_ : score;
      }
      set_chunk(base[word / W], word % W, back_up(scores));
    }
  }

 private:
  using Part = typename Lanes<Lane>::Part;
  static constexpr int parts = Lanes<Lane>::parts;
  static constexpr Lane top = std::numeric_limits<Lane>::max();
  static constexpr Lane draw = top / 2;

  template <class SomeRow>
  CROWNHEAD_INLINE static auto& part_of(SomeRow& row, int index) {
    return row.lanes[index / parts].part[index % parts];
  }

  template <int W>
  CROWNHEAD_INLINE static Row<W> filled(const Bits<W>& columns, Lane score) {
    Row<W> result;
    for (int word = 0; word < W; ++word) result.lanes[word] = Lanes<Lane>::all(score).keep(columns[word]);
    return result;
  }

  /// From backed-up scores to the mover's codes. Cells without a position come out as 0, like draws.
  [[nodiscard]] CROWNHEAD_INLINE Lanes<Lane> codes_of(const Lanes<Lane>& results) const {
    Lanes<Lane> codes;
    for (int i = 0; i < parts; ++i) {
      const Part score = results.part[i];
      const Part lost_in = quickest_win_ - score;
      codes.part[i] = score < draw ? score + score : score > draw ? lost_in + lost_in + 1 : Part{};
    }
    return codes;
  }

  /// Returns the largest even and the largest odd code, or 0 where there is none.
  static std::array<Code, 2> count_codes(std::span<const Lane> codes, Tally& tally) {
    Lane largest = 0;
    for (const Lane code : codes) largest = code > largest ? code : largest;
    // Neighbours are often equal, and would wait for each other on a single counter.
    constexpr std::size_t ways = 8;
    std::vector<std::uint32_t> counters((std::size_t{largest} + 1) * ways);
    std::uint32_t* const counter = counters.data();
    std::size_t i = 0;
    for (; i + ways <= codes.size(); i += ways) {
      for (std::size_t way = 0; way < ways; ++way) ++counter[codes[i + way] * ways + way];
    }
    for (; i < codes.size(); ++i) ++counter[codes[i] * ways];

    std::array<Code, 2> longest{};
    for (std::size_t number = 1; number <= largest; ++number) {
      std::uint64_t count = 0;
      for (std::size_t way = 0; way < ways; ++way) count += counter[number * ways + way];
      if (count == 0) continue;
      longest[number % 2] = {static_cast<std::uint16_t>(number)};
      tally.add(longest[number % 2], count);
    }
    return longest;
  }

  template <int W>
  TableCell first_cell_with(Code code, const Row<W>* results, StripPart block) const {
    const auto wanted = Lanes<Lane>::all(static_cast<Lane>(code.number));
    for (std::size_t index = 0;; ++index) {
      const Word found = ~codes_of(results[index / W].lanes[index % W]).differences(wanted);
      if (found != 0) return {block.rows.begin + index / W, block.column + 64 * (index % W) + __builtin_ctzll(found)};
    }
  }

  bool counts_conversions_;
  Lane quickest_win_;
  Lane last_piece_taken_;
  Lane step_limit_;
};
