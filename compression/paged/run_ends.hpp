#pragma once

#include "compression/best_instructions.hpp"
#include "compression/paged/outcome_codec.hpp"
#include "compression/paged/plot_stats.hpp"

namespace crownhead {

/// Twice the first cell of a run, plus 1 if its role is the later of the two that could follow the run before.
using RunEnd = std::uint16_t;

/// Where the runs of eight plots end, each read in its span's style. A run may end anywhere in a gap between stored
/// cells, and the gap goes to the more usual of the two roles. Each plot is taken by itself: its first run begins with
/// its first cell.
struct RunEnds {
  LaneBits ends;   ///< the first cell of each further run
  LaneBits later;  ///< there: whether its role is the later of the two that could follow
  LaneBits stored;
  PlotLanes first_role;
  PlotLanes last_role;
  PlotLanes stored_lines;  ///< a bit for each line with a stored cell
  PlotLanes lines_with_ends;

  void find(const PlotLines* both_ways, const std::array<SpanStyle, plots_at_once>& styles) {
    // A role is two bits, "at least 1" and "2", so that the more usual of two roles is their AND.
    std::array<LaneBits, 2> roles;
    read_roles(both_ways, styles, roles);
    fill_gaps(roles);

    PlotLanes before[2]{roles[0].line[0] & 1, roles[1].line[0] & 1};
    first_role = before[0] + before[1];
    PlotLanes any{};
    for (unsigned nth = 0; nth < plot_side; ++nth) {
      const PlotLanes one = roles[0].line[nth];
      const PlotLanes two = roles[1].line[nth];
      const PlotLanes was_two = two << 1 | before[1];
      ends.line[nth] = (one ^ (one << 1 | before[0])) | (two ^ was_two);
      later.line[nth] = two | (was_two & one);
      any = any >> 1 | ((ends.line[nth] | -ends.line[nth]) & 1U << 31);
      before[0] = one >> 31;
      before[1] = two >> 31;
    }
    last_role = before[0] + before[1];
    lines_with_ends = any;
  }

  /// Lists those of a plot that begins at cell `first`, and returns the end of the list. May write a line's worth more.
  RunEnd* list(unsigned lane, unsigned first, RunEnd* out, InstructionSet /*any*/) const {
    for (unsigned pairs = (lines_with_ends[lane] | lines_with_ends[lane] >> 1) & 0x55555555; pairs != 0;
         pairs &= pairs - 1) {
      const unsigned nth = std::countr_zero(pairs);
      const auto two_lines = [&](const LaneBits& bits) {
        return bits.line[nth][lane] | std::uint64_t{bits.line[nth + 1][lane]} << plot_side;
      };
      const std::uint64_t flags = two_lines(later);
      std::uint64_t rest = two_lines(ends);
      RunEnd* next = out;
      out += std::popcount(rest);
      // A few at a time, whether they are there or not, since a branch for each would mispredict.
      do {
        for (int i = 0; i < 4; ++i, rest &= rest - 1) {
          const unsigned bit = std::countr_zero(rest);
          *next++ = static_cast<RunEnd>(2 * (first + nth * plot_side + bit) + (flags >> bit % 64 & 1));
        }
      } while (rest != 0);
    }
    return out;
  }

#ifdef CROWNHEAD_X86_CODECS
  [[CROWNHEAD_AVX512_CODEC]] RunEnd* list(unsigned lane, unsigned first, RunEnd* out,
                                          CompiledFor<InstructionSet::avx512> /*set*/) const {
    using Line = RunEnd __attribute__((vector_size(sizeof(RunEnd) * plot_side)));
    Line cells;
    for (unsigned bit = 0; bit < plot_side; ++bit) cells[bit] = 2 * bit;
    cells += static_cast<RunEnd>(2 * first);
    for (unsigned nth = 0; nth < plot_side; ++nth, cells += 2 * plot_side) {
      const __m512i all = _mm512_mask_mov_epi16(__m512i(cells), later.line[nth][lane], __m512i(cells | 1));
      _mm512_storeu_si512(out, _mm512_maskz_compress_epi16(ends.line[nth][lane], all));
      out += std::popcount(ends.line[nth][lane]);
    }
    return out;
  }
#endif

  [[nodiscard]] unsigned first_stored_cell(unsigned lane) const {
    const unsigned line = std::countr_zero(stored_lines[lane]);
    return plot_side * line + std::countr_zero(stored.line[line][lane]);
  }
  [[nodiscard]] unsigned end_of_stored_cells(unsigned lane) const {
    const unsigned line = std::bit_width(stored_lines[lane]) - 1;
    return plot_side * line + std::bit_width(stored.line[line][lane]);
  }

 private:
  void read_roles(const PlotLines* both_ways, const std::array<SpanStyle, plots_at_once>& styles,
                  std::array<LaneBits, 2>& roles) {
    PlotLanes by_columns;
    PlotLanes usual;
    PlotLanes rarest;
    for (unsigned lane = 0; lane < plots_at_once; ++lane) {
      by_columns[lane] = styles[lane].by_columns() ? ~0U : 0;
      usual[lane] = styles[lane].code_in(0);
      rarest[lane] = styles[lane].code_in(2);
    }
    const PlotLines& rows = both_ways[0];
    const PlotLines& columns = both_ways[1];
    PlotLanes any{};
    for (unsigned nth = 0; nth < plot_side; ++nth) {
      const PlotLanes cells = (rows.stored.line[nth] & ~by_columns) | (columns.stored.line[nth] & by_columns);
      const PlotLanes wins = (rows.wins.line[nth] & ~by_columns) | (columns.wins.line[nth] & by_columns);
      const PlotLanes losses = (rows.losses.line[nth] & ~by_columns) | (columns.losses.line[nth] & by_columns);
      roles[0].line[nth] = cells & ((wins ^ -(usual >> 1)) | (losses ^ -(usual & 1)));
      roles[1].line[nth] = cells & ~((wins ^ -(rarest >> 1)) | (losses ^ -(rarest & 1)));
      stored.line[nth] = cells;
      any = any >> 1 | ((cells | -cells) & 1U << 31);
    }
    stored_lines = any;
  }

  /// Sets the bits of each gap that has a set bit, or the plot's edge, at both ends.
  void fill_gaps(std::array<LaneBits, 2>& planes) const {
    // Backwards, by doubling steps.
    PlotLanes carries[2]{~PlotLanes{}, ~PlotLanes{}};
    for (unsigned nth = plot_side; nth-- > 0;) {
      PlotLanes gaps = ~stored.line[nth];
      PlotLanes bits[2]{planes[0].line[nth], planes[1].line[nth]};
#pragma GCC unroll 5
      for (unsigned step = 1; step < plot_side; step *= 2) {
        for (PlotLanes& own : bits) own |= gaps & own >> step;
        gaps &= gaps >> step | ~(~0U >> step);
      }
      for (const int plane : {0, 1}) {
        planes[plane].line[nth] = bits[plane] | (gaps & carries[plane]);
        carries[plane] = -(planes[plane].line[nth] & 1);
      }
    }
    // Forwards, by an addition: its carry runs through a gap that begins behind a set bit, and clears it.
    for (PlotLanes& carry : carries) carry = PlotLanes{} + 1;
    for (unsigned nth = 0; nth < plot_side; ++nth) {
      const PlotLanes gaps = ~stored.line[nth];
#pragma GCC unroll 2
      for (int plane = 0; plane < 2; ++plane) {
        const PlotLanes bits = planes[plane].line[nth] & ~gaps;
        const PlotLanes reached = bits | (gaps & ~(gaps + (bits << 1 | carries[plane])));
        planes[plane].line[nth] &= reached;
        carries[plane] = reached >> 31;
      }
    }
  }
};

}  // namespace crownhead
