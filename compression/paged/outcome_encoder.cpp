#include <algorithm>
#include <utility>

#include "compression/best_instructions.hpp"
#include "compression/paged/outcome_codec.hpp"
#include "compression/paged/run_ends.hpp"
#include "compression/paged/run_tokens.hpp"

namespace crownhead {
namespace {

/// Longer spans make smaller files and slower probes.
constexpr unsigned most_runs_in_a_span = 144;
/// A token takes at most 11 bits, and a span must fit its mark.
constexpr unsigned most_changes_in_a_span = 4096;
/// A run may also end with each plot.
constexpr unsigned most_run_ends = most_changes_in_a_span + (1U << OutcomeLayout::max_span_shift);
/// With the tokens that lengthen runs, and the writer's spare bytes.
constexpr unsigned most_span_bytes =
    (most_run_ends + (plot_cells << OutcomeLayout::max_span_shift) / run_tokens::skips[0]) * run_tokens::max_bits / 8 +
    16;

int choose_span_shift(std::span<const PlotStats> plots) {
  std::size_t runs = 0;
  for (const PlotStats& plot : plots) runs += std::min(plot.runs[0], plot.runs[1]);
  int shift = std::min(OutcomeLayout::max_span_shift, std::countr_zero(plots.size()));
  while (shift > 0 && runs << shift > most_runs_in_a_span * plots.size()) --shift;
  // A span is read by columns only if that gives fewer runs.
  const auto fits = [&](std::size_t length) {
    for (std::size_t first = 0; first < plots.size(); first += length) {
      std::size_t by_rows = 0;
      for (const PlotStats& plot : plots.subspan(first, length)) by_rows += plot.runs[0];
      if (by_rows > most_changes_in_a_span) return false;
    }
    return true;
  };
  while (!fits(std::size_t{1} << shift)) --shift;
  return shift;
}

SpanStyle choose_style(std::span<const PlotStats> plots) {
  std::array<unsigned, 3> cells{};
  std::array<unsigned, 2> runs{};
  for (const PlotStats& plot : plots) {
    for (std::size_t code = 0; code < cells.size(); ++code) cells[code] += plot.cells[code];
    for (std::size_t way = 0; way < runs.size(); ++way) runs[way] += plot.runs[way];
  }
  const auto usual = static_cast<unsigned>(std::ranges::max_element(cells) - cells.begin());
  const unsigned lower = usual == 0 ? 1 : 0;
  const unsigned higher = 3 - usual - lower;
  return SpanStyle::of(usual, cells[higher] > cells[lower] ? higher : lower, runs[1] < runs[0]);
}

/// Writes a span's runs. It writes a word at a time, so it needs 8 spare bytes.
class SpanWriter {
 public:
  SpanWriter(std::uint8_t* out, unsigned head) : begin_(out), out_(out), pending_(head) {
    *out = static_cast<std::uint8_t>(head << 4);
  }

  void add(RunEnd end) {
    const int at = end / 2;
    const unsigned later = end % 2;
    auto length = static_cast<unsigned>(at - start_);
    while (length > RunCodes::longest) [[unlikely]] {
      const unsigned skip = (length > 1024 ? 1 : 0) + (length > 4096 ? 1 : 0);
      const std::uint64_t code = codes_.by_state[state_][2 * RunCodes::longest + RunCodes::first_long_skip + skip];
      put(code >> 8, code & 255);
      length -= RunCodes::longest << 2 * skip;
    }
    const std::uint64_t code = codes_.by_state[state_][2 * (length - 1) + later];
    put(code >> 8, code & 255);
    state_ = next_states >> (8 * state_ + 4 * later) & 15;
    start_ = at;
  }

  /// Returns the end of what it wrote, less the zeros that a reader supplies.
  std::uint8_t* finish() {
    if (count_ != 0) ++out_;
    while (out_ != begin_ && out_[-1] == 0) --out_;
    return out_;
  }

 private:
  /// Four bits for each state and way to go on: a shift is quicker than a table.
  static constexpr std::uint64_t next_states = [] {
    std::uint64_t states = 0;
    for (unsigned state = 0; state < run_tokens::state_count; ++state) {
      const unsigned role = run_tokens::role_in(state);
      states |= std::uint64_t{run_tokens::state_after(role, role == 0 ? 1 : 0)} << 8 * state;
      states |= std::uint64_t{run_tokens::state_after(role, role == 2 ? 1 : 2)} << (8 * state + 4);
    }
    return states;
  }();

  /// All the tokens of a run, joined, so that a branch need not guess how many there are.
  struct RunCodes {
    static constexpr unsigned longest = 256;
    /// From this one on, each skip is four times the one before.
    static constexpr unsigned first_long_skip = 3;
    static_assert(run_tokens::skips[first_long_skip] == longest);

    /// Bits * 256 + their count, by run and then by skip. The spare room keeps the states apart in the cache.
    std::array<std::array<std::uint64_t, 2 * longest + 24>, run_tokens::state_count> by_state;

    RunCodes() {
      for (unsigned state = 0; state < by_state.size(); ++state) {
        for (unsigned run = 0; run < 2 * longest; ++run) {
          const unsigned skip = std::bit_width(run / 2 / 64);  // the longest that leaves something of the run
          const bool is_short = run < run_tokens::first_skip;
          const auto [bits, count] =
              run_tokens::tables().codewords[state][is_short ? run : run_tokens::first_skip + skip];
          const std::uint64_t rest = is_short ? 0 : by_state[state][run - 2 * run_tokens::skips[skip]];
          by_state[state][run] = (std::uint64_t{bits} << (8 + rest % 256)) + rest + count;
        }
        for (unsigned skip = 0; skip < run_tokens::skips.size(); ++skip) {
          const auto [bits, count] = run_tokens::tables().codewords[state][run_tokens::first_skip + skip];
          by_state[state][2 * longest + skip] = bits * 256U + count;
        }
      }
    }
  };

  static const RunCodes& run_codes() {
    static const RunCodes codes;
    return codes;
  }

  void put(std::uint64_t bits, unsigned count) {
    pending_ = pending_ << count | bits;
    count_ += count;
    const std::uint64_t bytes = __builtin_bswap64(pending_ << (64 - count_));
    std::memcpy(out_, &bytes, sizeof(bytes));
    out_ += count_ / 8;
    count_ %= 8;
  }

  const RunCodes& codes_ = run_codes();
  std::uint8_t* begin_;
  std::uint8_t* out_;
  std::uint64_t pending_;
  unsigned count_ = 4;
  unsigned state_ = run_tokens::start_state;
  int start_ = -1;
};

/// Writes the spans of a block, in order.
class SpansWriter {
 public:
  SpansWriter(std::span<const PlotStats> plots, int span_shift)
      : plots_(plots), span_shift_(span_shift), usual_{choose_style(plots).number & ~1U} {
    styles_.reserve(plots.size() >> span_shift);
    for (std::size_t span = 0; span < plots.size() >> span_shift; ++span)
      styles_.push_back(choose_style(plots_of(span)));
  }

  [[nodiscard]] SpanStyle usual() const { return usual_; }

  /// Returns the end of what it wrote.
  std::uint8_t* write(std::size_t span, std::uint8_t* out) {
    const unsigned others = ~(1U << usual_.code_in(0));
    if (std::ranges::all_of(plots_of(span), [&](const PlotStats& plot) { return (plot.codes & others) == 0; }))
      return out;
    const std::span runs(ends_.data(), with_best_instructions([&](auto set) { return list_runs(span, set); }));
    return with_best_instructions([runs, out, head = styles_[span].number ^ usual_.number](InstructionSet) {
      SpanWriter writer(out, head);
      for (const RunEnd end : runs) writer.add(end);
      return writer.finish();
    });
  }

 private:
  /// Returns the end of the list.
  RunEnd* list_runs(std::size_t span, auto set) {
    const SpanStyle style = styles_[span];
    RunEnd* end = ends_.data();
    unsigned role = 0;
    unsigned gap = 0;  // the cell after the latest stored one
    const auto begin_plot = [&](unsigned next, unsigned cell) {
      *end = static_cast<RunEnd>(2 * (next < role ? gap : cell) + (next > 3 - role - next ? 1 : 0));
      end += std::exchange(role, next) != next ? 1 : 0;
    };
    for (unsigned first = 0; const PlotStats& plot : plots_of(span)) {
      if (plot.mixed()) {
        find_ends(plot);
        begin_plot(runs_.first_role[plot.lane], first + runs_.first_stored_cell(plot.lane));
        end = runs_.list(plot.lane, first, end, set);
        role = runs_.last_role[plot.lane];
        gap = first + runs_.end_of_stored_cells(plot.lane);
      } else if (plot.codes != 0) {
        const unsigned code = plot.codes / 2;
        begin_plot(code == style.code_in(0) ? 0 : code == style.code_in(1) ? 1 : 2, first);
        gap = first + plot_cells;
      }
      first += plot_cells;
    }
    return end;
  }

  [[nodiscard]] std::span<const PlotStats> plots_of(std::size_t span) const {
    return plots_.subspan(span << span_shift_, std::size_t{1} << span_shift_);
  }

  /// For all the plots that were measured with this one.
  void find_ends(const PlotStats& plot) {
    if (std::exchange(found_for_, plot.lines) == plot.lines) return;
    const std::size_t first = &plot - plots_.data() - plot.lane;
    std::array<SpanStyle, plots_at_once> styles;
    for (unsigned lane = 0; lane < plots_at_once; ++lane)
      styles[lane] = styles_[std::min(first + lane, plots_.size() - 1) >> span_shift_];
    runs_.find(plot.lines, styles);
  }

  std::span<const PlotStats> plots_;
  int span_shift_;
  SpanStyle usual_;
  std::vector<SpanStyle> styles_;
  const PlotLines* found_for_ = nullptr;
  RunEnds runs_;
  std::array<RunEnd, most_run_ends + plot_side> ends_;
};

}  // namespace

std::optional<Code> uniform_outcome(const BlockValues& values, StoredCells stored) {
  OutcomesSeen seen;
  unsigned codes = 0;
  for (std::size_t first = 0; first < stored.size(); first += 64) {
    for (std::size_t word = first; word < first + 64; ++word) seen.add(values.outcomes[word], stored[word]);
    codes = seen.codes_in(~std::uint64_t{0});
    if ((codes & (codes - 1)) != 0) return std::nullopt;
  }
  return Code{static_cast<std::uint16_t>(codes / 2)};
}

void append_outcomes(Bytes& block, const BlockValues& values, StoredCells stored) {
  // Windows' heap would give so much back to the system after every block.
  thread_local std::vector<PlotLines> room;
  const BlockStats stats = with_best_instructions([&](InstructionSet) { return BlockStats(values, stored, room); });
  const int span_shift = choose_span_shift(stats.plots());
  SpansWriter spans(stats.plots(), span_shift);

  Bytes contents;
  contents.reserve(values.shape.cells() / 32);
  std::vector<std::uint32_t> ends(stats.plots().size() >> span_shift);
  std::array<std::uint8_t, most_span_bytes> bytes;
  for (std::size_t span = 0; span < ends.size(); ++span) {
    contents.insert(contents.end(), bytes.data(), spans.write(span, bytes.data()));
    ends[span] = static_cast<std::uint32_t>(contents.size());
  }
  const std::size_t head = block.size();
  append(block, std::uint16_t{0});
  const OutcomeLayout layout = OutcomeLayout::of(span_shift, append_segments(block, contents, ends), spans.usual());
  std::memcpy(&block[head], &layout.note, sizeof(layout.note));
}

}  // namespace crownhead
