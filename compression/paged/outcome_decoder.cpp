#include "compression/bit_moves.hpp"
#include "compression/paged/outcome_codec.hpp"
#include "compression/paged/run_tokens.hpp"

namespace crownhead {
namespace {

/// Walks along a span's runs. The zeros after its bytes read as the end, so it never runs off them.
class RunReader {
 public:
  explicit RunReader(ByteSpan span) : bytes_(span.data()) {}

  [[nodiscard]] unsigned role() const { return run_tokens::role_in(state_); }

  /// Takes steps while they end at or before `cell`, and tells `taken(where the step ends)` of each.
  template <class Taken>
  void advance(const run_tokens::Tables::ByNextBits<run_tokens::Step>& steps, int cell, Taken taken) {
    while (true) {
      std::uint64_t window = __builtin_bswap64(load_unaligned<std::uint64_t>(bytes_ + bit_ / 8)) << bit_ % 8;
#pragma GCC unroll 5
      for (int nth = 0; nth < 57 / run_tokens::max_bits; ++nth) {
        const run_tokens::Step step = steps[state_][window >> (64 - run_tokens::max_bits)];
        if (at_ + step.cells > cell) return;
        at_ += step.cells;
        window <<= step.bits;
        bit_ += step.bits;
        state_ = step.state;
        taken(at_);
      }
    }
  }

  void skip_to(int cell) {
    const run_tokens::Tables& tables = run_tokens::tables();
    advance(tables.many, cell, [](int) {});
    advance(tables.one, cell, [](int) {});
  }

 private:
  const std::uint8_t* bytes_;
  std::size_t bit_ = 4;
  std::size_t state_ = run_tokens::start_state;
  int at_ = -1;  ///< The first run begins before the first cell, so that it may be empty.
};

/// Makes `changes` the plot itself, given the bit before it, and writes it into the rows.
void write_plane(PlotBits& changes, bool changed, std::uint64_t before, bool by_columns, OutcomeBits* rows,
                 std::size_t across, std::uint64_t OutcomeBits::* plane, unsigned half) {
  if (changed) {
    changes[0] ^= before;
    integrate_changes(changes);
    if (by_columns) transpose_plot(changes);
  } else {
    changes.fill(-before);
  }
  for (unsigned row = 0; row < plot_side; ++row) {
    std::memcpy(reinterpret_cast<std::uint8_t*>(&(rows[row * across].*plane)) + 4 * half,
                reinterpret_cast<const std::uint8_t*>(changes.data()) + 4 * row, 4);
  }
}

}  // namespace

Code outcome_in_span(ByteSpan span, OutcomeLayout layout, unsigned nth, BlockCell cell) {
  const SpanStyle style = layout.style_of(span);
  const unsigned row = cell.row % plot_side;
  const unsigned column = cell.column % plot_side;
  RunReader runs(span);
  runs.skip_to(
      static_cast<int>(nth * plot_cells + (style.by_columns() ? column * plot_side + row : row * plot_side + column)));
  return {static_cast<std::uint16_t>(style.code_in(runs.role()))};
}

void decode_span(ByteSpan span, OutcomeLayout layout, unsigned first, unsigned count, BlockShape shape, unsigned target,
                 OutcomeBits* rows) {
  const SpanStyle style = layout.style_of(span);
  std::array<unsigned, 3> codes{style.code_in(0), style.code_in(1), style.code_in(2)};
  RunReader runs(span);
  runs.skip_to(static_cast<int>(first * plot_cells) - 1);
  for (unsigned nth = 0; nth < count; ++nth) {
    PlotBits wins{};
    PlotBits losses{};
    const unsigned before = codes[runs.role()];
    unsigned code = before;
    unsigned changed = 0;
    runs.advance(run_tokens::tables().one, static_cast<int>((first + nth + 1) * plot_cells) - 1, [&](unsigned cell) {
      const std::uint64_t change = code ^ codes[runs.role()];
      wins[cell % plot_cells / 64] ^= change >> 1 << cell % 64;
      losses[cell % plot_cells / 64] ^= (change & 1) << cell % 64;
      code ^= change;
      changed |= change;
    });
    OutcomeBits* const corner = rows + first_word_of(shape, target + nth);
    const unsigned half = (target + nth) % 2;
    write_plane(wins, changed / 2 != 0, before / 2, style.by_columns(), corner, shape.words_across(),
                &OutcomeBits::wins, half);
    write_plane(losses, changed % 2 != 0, before % 2, style.by_columns(), corner, shape.words_across(),
                &OutcomeBits::losses, half);
  }
}

}  // namespace crownhead
