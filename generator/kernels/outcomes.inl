// The scale of win, draw and loss. A score is two bits, "wins" and "does not lose", so the better of two is their OR.

class Outcomes {
 public:
  static constexpr int planes = 2;
  static constexpr int lane_bits = 1;
  /// Up to so many changed cells a word of width are handed over one by one, rather than by transposing.
  static constexpr int few_changes = 24;

  template <int W>
  struct Row {
    static constexpr int columns = 64 * W;
    Bits<W> wins;
    Bits<W> holds;
  };
  using Chunk = Row<1>;

  Outcomes(const Variant& variant, Scoring /*scoring*/) : losing_(variant.rules().losing) {}

  template <int W>
  CROWNHEAD_INLINE static Row<W> join(const Row<W>& a, const Row<W>& b) {
    return {a.wins | b.wins, a.holds | b.holds};
  }
  /// The other columns become 0, the worst score.
  template <int W>
  CROWNHEAD_INLINE static Row<W> keep(const Row<W>& row, const Bits<W>& columns) {
    return {row.wins & columns, row.holds & columns};
  }
  /// From the mover's score to that of the player who moved before.
  template <int W>
  [[nodiscard]] CROWNHEAD_INLINE Row<W> back_up(const Row<W>& row) const {
    return {~row.holds, ~row.wins};
  }
  /// What a position is worth when a capture or a man's advance leads to it.
  template <int W>
  [[nodiscard]] CROWNHEAD_INLINE Row<W> converted(const Row<W>& row) const {
    return row;
  }

  template <int W>
  CROWNHEAD_INLINE static Row<W> draws(const Bits<W>& columns) {
    return {{}, columns};
  }
  template <int W>
  CROWNHEAD_INLINE static Row<W> wins_at_once(const Bits<W>& columns) {
    return {columns, columns};
  }
  template <int W>
  CROWNHEAD_INLINE static Row<W> no_positions(const Bits<W>& columns) {
    return {columns, columns};
  }
  [[nodiscard]] CROWNHEAD_INLINE Chunk last_piece_taken(Word columns) const {
    return losing_ ? Chunk{} : Chunk{{columns}, {columns}};
  }

  template <int W>
  CROWNHEAD_INLINE static Bits<W> differences(const Row<W>& a, const Row<W>& b) {
    return (a.wins ^ b.wins) | (a.holds ^ b.holds);
  }
  /// A win or a loss is never revised.
  template <int W>
  CROWNHEAD_INLINE static bool settled(const Row<W>& result, const Bits<W>& open) {
    return !(open & result.holds & ~result.wins).any();
  }

  template <int W>
  CROWNHEAD_INLINE static Chunk chunk(const Row<W>& row, int word) {
    return {{row.wins[word]}, {row.holds[word]}};
  }
  template <int W>
  CROWNHEAD_INLINE static void set_chunk(Row<W>& row, int word, const Chunk& chunk) {
    row.wins[word] = chunk.wins[0];
    row.holds[word] = chunk.holds[0];
  }
  /// The columns under `from`, in order, moved to those under `to`.
  CROWNHEAD_INLINE static Chunk move_columns(const Chunk& chunk, Word from, Word to) {
    return {{deposit(extract(chunk.wins[0], from), to)}, {deposit(extract(chunk.holds[0], from), to)}};
  }
  template <int W, int V>
  CROWNHEAD_INLINE static void copy_cell(const Row<W>& source, unsigned column, Row<V>& target, unsigned to) {
    const auto copy = [&](Word bits, Word& word) { word ^= ((bits >> column % 64 ^ word >> to % 64) & 1) << to % 64; };
    copy(source.wins[column / 64], target.wins[to / 64]);
    copy(source.holds[column / 64], target.holds[to / 64]);
  }

  template <int W>
  EncodedBlock encode(const Row<W>* results, const Bits<W>* open, StripPart block, Tally& tally) const {
    const std::size_t rows = block.rows.size();
    std::uint64_t losses = 0;
    std::uint64_t not_wins = 0;
    Bits<W> stored_wins{};
    Bits<W> stored_draws{};
    Bits<W> stored_losses{};
    for (std::size_t row = 0; row < rows; ++row) {
      const Row<W>& result = results[row];
      losses += result.wins.count();
      not_wins += result.holds.count();
      stored_wins = stored_wins | (open[row] & ~result.holds);
      stored_draws = stored_draws | (open[row] & result.holds & ~result.wins);
      stored_losses = stored_losses | (open[row] & result.wins);
    }
    tally.add(Code::of(Outcome::loss), losses);
    tally.add(Code::of(Outcome::draw), not_wins - losses);
    if (!stored_wins.any() && !stored_losses.any()) return {};
    if (!stored_draws.any() && !stored_losses.any()) return {Code::of(Outcome::win), {}};
    if (!stored_draws.any() && !stored_wins.any()) return {Code::of(Outcome::loss), {}};

    PackedOutcomes packed(rows * 64 * W);
    packed.count = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      for (int word = 0; word < W; ++word) {
        const Word stored = open[row][word];
        append_bits(packed.wins.data(), packed.count, extract(~results[row].holds[word], stored));
        append_bits(packed.losses.data(), packed.count, extract(results[row].wins[word], stored));
        packed.count += __builtin_popcountll(stored);
      }
    }
    return encode_outcomes(packed);
  }

  template <int W>
  void decode(const EncodedBlock& encoded, Row<W>* base, const Bits<W>* open, std::size_t rows) const {
    if (encoded.bytes.empty()) {
      const Outcome outcome = encoded.uniform.outcome();
      for (std::size_t row = 0; row < rows; ++row) {
        const Row<W> stored{outcome == Outcome::win ? open[row] : Bits<W>{},
                            outcome != Outcome::loss ? open[row] : Bits<W>{}};
        base[row] = back_up(join(base[row], stored));
      }
      return;
    }
    std::size_t count = 0;
    for (std::size_t row = 0; row < rows; ++row) count += open[row].count();
    const PackedOutcomes packed = decode_outcomes(encoded, count);
    for (std::size_t row = 0, used = 0; row < rows; ++row) {
      for (int word = 0; word < W; ++word) {
        const Word stored = open[row][word];
        const Chunk values{{deposit(bits_from(packed.wins.data(), used), stored)},
                           {deposit(~bits_from(packed.losses.data(), used), stored)}};
        set_chunk(base[row], word, back_up(join(chunk(base[row], word), values)));
        used += __builtin_popcountll(stored);
      }
    }
  }

 private:
  bool losing_;
};
