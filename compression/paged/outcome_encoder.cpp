#include <algorithm>

#include "compression/paged/outcome_codec.hpp"
#include "compression/paged/plot_survey.hpp"
#include "compression/paged/run_tokens.hpp"
#include "crownhead/platform/instruction_set.hpp"

namespace crownhead {
namespace {

/// Longer spans make smaller files and slower probes.
constexpr unsigned most_runs_in_a_span = 144;
/// A token takes at most 11 bits, and a span must fit its mark.
constexpr unsigned most_changes_in_a_span = 4096;

int choose_span_shift(std::span<const PlotSurvey> plots) {
  std::size_t runs = 0;
  for (const PlotSurvey& plot : plots) runs += std::min(plot.runs[0], plot.runs[1]);
  int shift = std::min(OutcomeLayout::max_span_shift, std::countr_zero(plots.size()));
  while (shift > 0 && runs << shift > most_runs_in_a_span * plots.size()) --shift;
  // A span is read by columns only if that gives fewer runs.
  const auto fits = [&](std::size_t length) {
    for (std::size_t first = 0; first < plots.size(); first += length) {
      std::size_t by_rows = 0;
      for (const PlotSurvey& plot : plots.subspan(first, length)) by_rows += plot.runs[0];
      if (by_rows > most_changes_in_a_span) return false;
    }
    return true;
  };
  while (!fits(std::size_t{1} << shift)) --shift;
  return shift;
}

SpanStyle choose_style(std::span<const PlotSurvey> plots) {
  std::array<unsigned, 3> cells{};
  std::array<unsigned, 2> runs{};
  for (const PlotSurvey& plot : plots) {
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

  /// The present run ends before that cell.
  void change(unsigned next, int at) {
    auto length = static_cast<unsigned>(at - start_);
    while (length > RunCodes::longest) [[unlikely]] {
      const unsigned skip = skip_for(length);
      const auto [bits, count] = run_tokens::tables().codewords[state_][run_tokens::first_skip + skip];
      put(bits, count);
      length -= run_tokens::skips[skip];
    }
    const std::uint64_t code = codes_.by_state[state_][2 * (length - 1) + (next > 3 - role_ - next ? 1 : 0)];
    put(code >> 8, code & 255);
    state_ = run_tokens::state_after(role_, next);
    role_ = next;
    start_ = at;
  }

  /// Returns the end of what it wrote, less the zeros that a reader supplies.
  std::uint8_t* finish() {
    if (count_ != 0) ++out_;
    while (out_ != begin_ && out_[-1] == 0) --out_;
    return out_;
  }

 private:
  /// All the tokens of a run, joined, so that a branch need not guess how many there are.
  struct RunCodes {
    static constexpr unsigned longest = 128;

    std::array<std::array<std::uint64_t, 2 * longest>, run_tokens::state_count> by_state;  ///< bits * 256 + their count

    RunCodes() {
      for (unsigned state = 0; state < by_state.size(); ++state) {
        for (unsigned run = 0; run < 2 * longest; ++run) {
          const unsigned skip = skip_for(run / 2 + 1);
          const bool is_short = run < run_tokens::first_skip;
          const auto [bits, count] =
              run_tokens::tables().codewords[state][is_short ? run : run_tokens::first_skip + skip];
          const std::uint64_t rest = is_short ? 0 : by_state[state][run - 2 * run_tokens::skips[skip]];
          by_state[state][run] = (std::uint64_t{bits} << (8 + rest % 256)) + rest + count;
        }
      }
    }
  };

  /// The longest that leaves something of the run.
  static unsigned skip_for(unsigned length) {
    const unsigned power = std::bit_width((length - 1) / 64);
    return power <= 3 ? power : std::min((power + 3) / 2, 5U);
  }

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
  unsigned role_ = 0;
  int start_ = -1;
};

/// Where a run ends, and the role of the next.
struct RunEnd {
  std::uint16_t cell;
  std::uint16_t next;
};

/// Returns the end of the list. A run may end anywhere in a gap between stored cells, and the gap goes to the more
/// usual of the two roles.
RunEnd* list_runs(std::span<const PlotSurvey> plots, SpanStyle style, RunEnd* ends) {
  unsigned roles = 0;  // two bits for each code
  for (unsigned role = 0; role < 3; ++role) roles |= role << 2 * style.code_in(role);
  const auto role_of = [roles](unsigned code) { return roles >> 2 * code & 3; };
  unsigned role = 0;
  const auto change = [&](unsigned next, int earliest, int latest) {
    const int cell = latest + ((earliest - latest) & -static_cast<int>(next < role));
    *ends++ = {static_cast<std::uint16_t>(cell), static_cast<std::uint16_t>(role = next)};
  };

  int gap = 0;  // the cell after the latest stored one
  for (int first = 0; const PlotSurvey& plot : plots) {
    if (plot.mixed()) {
      const PlotLines& lines = plot.lines[style.by_columns() ? 1 : 0];
      const unsigned lane = plot.lane;
      for (int word = 0, cell = first; word < 16; ++word, cell += 64) {
        const std::uint64_t stored = two_lines(lines.stored, lane, word);
        const OutcomeBits bits{two_lines(lines.wins, lane, word), two_lines(lines.losses, lane, word)};
        const auto role_at = [&](int bit) { return role_of(bits.at(bit).number); };
        if (stored == 0) continue;
        std::uint64_t changes = two_lines(lines.changes, lane, word);
        if (gap <= first) {
          const std::uint64_t lowest = stored & -stored;
          changes = (changes & ~lowest) | (role_at(std::countr_zero(stored)) != role ? lowest : 0);
        }
        for (; changes != 0; changes &= changes - 1) {
          const int bit = std::countr_zero(changes);
          const std::uint64_t before = stored & ~changes & (changes - 1);
          const int width = std::bit_width(before);
          change(role_at(bit), cell + width + ((gap - cell) & -static_cast<int>(width == 0)), cell + bit);
        }
        gap = cell + std::bit_width(stored);
      }
    } else if (plot.codes != 0) {
      if (role_of(plot.codes / 2) != role) change(role_of(plot.codes / 2), gap, first);
      gap = first + plot_cells;
    }
    first += plot_cells;
  }
  return ends;
}

std::uint8_t* write_span(std::span<const PlotSurvey> plots, SpanStyle style, SpanStyle usual, std::uint8_t* out) {
  std::array<RunEnd, most_changes_in_a_span + (1U << OutcomeLayout::max_span_shift)> ends;
  SpanWriter writer(out, style.number ^ usual.number);
  for (const RunEnd end : std::span(ends.data(), list_runs(plots, style, ends.data())))
    writer.change(end.next, end.cell);
  return writer.finish();
}

void append_spans(Bytes& block, const BlockValues& values, StoredCells stored) {
  const BlockSurvey survey(values, stored);
  const std::span<const PlotSurvey> plots = survey.plots();
  const int span_shift = choose_span_shift(plots);
  const SpanStyle usual{choose_style(plots).number & ~1U};

  const auto contents = std::make_unique_for_overwrite<std::uint8_t[]>(2 * values.shape.cells());
  std::vector<std::uint32_t> ends(plots.size() >> span_shift);
  std::uint8_t* out = contents.get();
  for (std::size_t span = 0; span < ends.size(); ++span) {
    const std::span<const PlotSurvey> own = plots.subspan(span << span_shift, std::size_t{1} << span_shift);
    const bool plain =
        std::ranges::all_of(own, [&](const PlotSurvey& plot) { return (plot.codes & ~(1U << usual.code_in(0))) == 0; });
    if (!plain) out = write_span(own, choose_style(own), usual, out);
    ends[span] = static_cast<std::uint32_t>(out - contents.get());
  }
  const std::size_t head = block.size();
  append(block, std::uint16_t{0});
  const OutcomeLayout layout = OutcomeLayout::of(span_shift, append_pieces(block, {contents.get(), out}, ends), usual);
  std::memcpy(&block[head], &layout.note, sizeof(layout.note));
}

#if defined(__x86_64__) && !defined(CROWNHEAD_SANITIZED)
/// The same code, compiled a second time: it is mostly shifts and bit counts.
[[gnu::target("avx2,bmi,bmi2,lzcnt,popcnt"), gnu::flatten]] void append_spans_with_avx2(Bytes& block,
                                                                                        const BlockValues& values,
                                                                                        StoredCells stored) {
  append_spans(block, values, stored);
}
#endif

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
#if defined(__x86_64__) && !defined(CROWNHEAD_SANITIZED)
  static const bool has_avx2 = best_instruction_set() >= InstructionSet::avx2;
  if (has_avx2) return append_spans_with_avx2(block, values, stored);
#endif
  append_spans(block, values, stored);
}

}  // namespace crownhead
