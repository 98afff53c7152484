// The scale of win, draw and loss. A score is two bits, "wins" and "does not lose", so the better of two is their OR.

class Outcomes {
 public:
  static constexpr int planes = 2;
  static constexpr int lane_bits = 1;
  /// Up to so many changed cells of a wide strip's square are handed over one by one, rather than by transposing.
  static constexpr int few_changes = 400;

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
  template <int W>
  CROWNHEAD_INLINE static Row<W> select(const Bits<W>& columns, const Row<W>& within, const Row<W>& without) {
    return join(keep(within, columns), keep(without, ~columns));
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
  template <int W>
  CROWNHEAD_INLINE static Planes differing_planes(const Row<W>& a, const Row<W>& b) {
    return ((a.wins ^ b.wins).any() ? 1 : 0) | ((a.holds ^ b.holds).any() ? 2 : 0);
  }
  /// What news in those planes alone can change. The compiler then leaves the other planes unread.
  template <Planes News, int W>
  CROWNHEAD_INLINE static Row<W> revised(const Row<W>& before, const Row<W>& now) {
    return {(News & 2) != 0 ? now.wins : before.wins, (News & 1) != 0 ? now.holds : before.holds};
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
  CROWNHEAD_INLINE static void copy_cell(const Row<W>& source, unsigned column, Row<V>& target, unsigned to,
                                         Planes changed) {
    const auto copy = [&](Word bits, Word& word) { word ^= ((bits >> column % 64 ^ word >> to % 64) & 1) << to % 64; };
    if ((changed & 1) != 0) copy(source.wins[column / 64], target.wins[to / 64]);
    if ((changed & 2) != 0) copy(source.holds[column / 64], target.holds[to / 64]);
  }

  /// All but the wins, which look like cells without a position.
  template <int W>
  void count(const Row<W>* results, StripPart block, Tally& tally) const {
    BitCount<W> losses;
    BitCount<W> not_wins;
    for (std::size_t row = 0, rows = block.rows.size(); row < rows; ++row) {
      losses.add(results[row].wins);
      not_wins.add(results[row].holds);
    }
    tally.add(Code::of(Outcome::loss), losses.total());
    tally.add(Code::of(Outcome::draw), not_wins.total() - losses.total());
  }

  template <int W>
  EncodedBlock encode(const Row<W>* results, StoredCells stored, Form form) const {
    const std::size_t rows = stored.size() / W;
    // Most blocks are uniform, and are quicker to tell so from these rows than from their values.
    Bits<W> stored_wins{};
    Bits<W> stored_draws{};
    Bits<W> stored_losses{};
    for (std::size_t row = 0; row < rows; ++row) {
      const Bits<W> open = Bits<W>::load(&stored[row * W]);
      stored_wins = stored_wins | (open & ~results[row].holds);
      stored_draws = stored_draws | (open & results[row].holds & ~results[row].wins);
      stored_losses = stored_losses | (open & results[row].wins);
    }
    if (!stored_wins.any() && !stored_losses.any()) return {};
    if (!stored_draws.any() && !stored_losses.any()) return {Code::of(Outcome::win), {}};
    if (!stored_draws.any() && !stored_wins.any()) return {Code::of(Outcome::loss), {}};

    BlockValues values(BlockShape::of(rows, 64 * W), Metric::wdl);
    for (std::size_t row = 0; row < rows; ++row) {
      for (int word = 0; word < W; ++word) {
        values.outcomes[row * W + word] = {~results[row].holds[word], results[row].wins[word]};
      }
    }
    return encode_paged_block(values, stored, form);
  }

  template <int W>
  void decode(const BlockValues& values, const Row<W>* by_steps, StoredCells stored, Row<W>* base) const {
    for (std::size_t word = 0; word < stored.size(); ++word) {
      auto [wins, losses] = values.outcomes[word];
      if (by_steps != nullptr) {
        wins |= ~by_steps[word / W].holds[word % W] & stored[word];
        losses |= by_steps[word / W].wins[word % W] & stored[word];
      }
      const Chunk own{{wins}, {stored[word] & ~losses}};
      set_chunk(base[word / W], word % W, back_up(join(keep(chunk(base[word / W], word % W), {~stored[word]}), own)));
    }
  }

 private:
  bool losing_;
};
