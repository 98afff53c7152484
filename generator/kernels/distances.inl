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
  static constexpr int few_changes = 160;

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
      part_of(result, i) = score > draw ? Part{} + quickest_win_ : (score < draw) & (score > 0) ? Part{} + 1 : score;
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
  CROWNHEAD_INLINE static void copy_cell(const Row<W>& source, unsigned column, Row<V>& target, unsigned to) {
    reinterpret_cast<Lane*>(&target)[to] = reinterpret_cast<const Lane*>(&source)[column];
  }

  template <int W>
  EncodedBlock encode(const Row<W>* results, const Bits<W>* open, StripPart block, Tally& tally) const {
    const std::size_t cells = block.rows.size() * 64 * W;
    const auto stored = std::make_unique_for_overwrite<Lane[]>(cells + 64);
    const auto decided = std::make_unique_for_overwrite<Lane[]>(cells + 64);
    std::size_t stored_count = 0;
    std::size_t decided_count = 0;
    std::size_t draws = 0;
    for (std::size_t row = 0; row < block.rows.size(); ++row) {
      for (int word = 0; word < W; ++word) {
        const Lanes<Lane> codes = codes_of(results[row].lanes[word]);
        const Word wins_and_losses = codes.differences({});
        codes.pack(open[row][word], &stored[stored_count]);
        codes.pack(wins_and_losses, &decided[decided_count]);
        stored_count += __builtin_popcountll(open[row][word]);
        decided_count += __builtin_popcountll(wins_and_losses);
        draws += __builtin_popcountll(~results[row].lanes[word].differences(Lanes<Lane>::all(draw)));
      }
    }
    tally.add(Code::of(Outcome::draw), draws);
    for (const Code longest : count_codes({decided.get(), decided_count}, tally)) {
      if (longest.number != 0) tally.offer({longest, first_cell_with(longest, results, block)});
    }
    return encode_distances(std::span<const Lane>(stored.get(), stored_count));
  }

  /// Distances that do not fit are cut to the limit: whoever relies on one then reaches the limit too, and widens.
  template <int W>
  void decode(const EncodedBlock& encoded, Row<W>* base, const Bits<W>* open, std::size_t rows) const {
    std::size_t count = 0;
    for (std::size_t row = 0; row < rows; ++row) count += open[row].count();
    const std::vector<std::uint16_t> codes = decode_distances(encoded, count);
    std::vector<Lane> scores(count + 64);
    for (std::size_t i = 0; i < count; ++i) {
      const int steps = std::min<int>((codes[i] - 1) >> 1, step_limit_);
      scores[i] = static_cast<Lane>(codes[i] == 0 ? draw : codes[i] % 2 == 0 ? top - 1 - steps : steps);
    }
    const Lane slowest_win = top - 1 - step_limit_;
    for (std::size_t row = 0, used = 0; row < rows; ++row) {
      for (int word = 0; word < W; ++word) {
        const Word stored = open[row][word];
        Chunk values;
        std::memcpy(&values, &scores[used], sizeof(values));
        values = join(move_columns(values, extract(stored, stored), stored), chunk(base[row], word));
        for (Part& score : values.lanes[0].part) {
          score = (score > draw) & (score < slowest_win) ? Part{} + slowest_win : score;
          score = (score < draw) & (score > step_limit_) ? Part{} + step_limit_ : score;
        }
        set_chunk(base[row], word, back_up(values));
        used += __builtin_popcountll(stored);
      }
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
