#pragma once

#include <optional>

#include "compression/block.hpp"
#include "compression/paged/plot.hpp"
#include "compression/paged/segments.hpp"

// Outcomes that are read in place. A block's plots are grouped into *spans* of about a hundred runs, each a segment.
// Cells that are not stored take whichever value lengthens a run, so a probe needs no rank among the stored ones.

namespace crownhead {

/// How a span is read: four bits at its start, XORed with the block's usual ones.
struct SpanStyle {
  unsigned number;

  [[nodiscard]] static constexpr SpanStyle of(unsigned usual, unsigned second, bool by_columns) {
    return {4 * usual + (second > 3 - usual - second ? 2 : 0) + (by_columns ? 1 : 0)};
  }
  [[nodiscard]] constexpr bool by_columns() const { return number % 2 != 0; }
  /// The code that plays a role. Throws MalformedBytes.
  [[nodiscard]] unsigned code_in(unsigned role) const {
    constexpr std::array<std::uint8_t, 6> codes{0b10'01'00, 0b01'10'00, 0b10'00'01, 0b00'10'01, 0b01'00'10, 0b00'01'10};
    if (number / 2 >= codes.size()) throw MalformedBytes();
    return codes[number / 2] >> 2 * role & 3;
  }
};

/// The first two bytes of a block of outcomes.
struct OutcomeLayout {
  static constexpr int max_span_shift = 5;

  std::uint16_t note;

  [[nodiscard]] static constexpr OutcomeLayout of(int span_shift, int unit_shift, SpanStyle usual) {
    return {static_cast<std::uint16_t>(span_shift | unit_shift << 3 | usual.number << 6)};
  }
  /// A span has 2^span_shift plots.
  [[nodiscard]] constexpr int span_shift() const { return note & 7; }
  [[nodiscard]] constexpr SpanStyle style_of(ByteSpan span) const { return {(note >> 6 ^ *span.data() >> 4) & 15U}; }
  [[nodiscard]] Segments spans(BlockShape shape) const {
    if (span_shift() > max_span_shift) throw MalformedBytes();
    return {sizeof(note), static_cast<unsigned>(shape.cells() / plot_cells >> span_shift()), note >> 3 & 7};
  }
};

/// The outcome of all the stored cells, if they have the same.
[[nodiscard]] std::optional<Code> uniform_outcome(const BlockValues& values, StoredCells stored);

/// Appends the outcomes of the stored cells.
void append_outcomes(Bytes& block, const BlockValues& values, StoredCells stored);

/// The outcome of a cell in the span's nth plot.
[[nodiscard]] Code outcome_in_span(ByteSpan span, OutcomeLayout layout, unsigned nth, BlockCell cell);

/// Decodes `count` plots of a span from its `first` on, and writes them to `rows` as plots `target` and on.
void decode_span(ByteSpan span, OutcomeLayout layout, unsigned first, unsigned count, BlockShape shape, unsigned target,
                 OutcomeBits* rows);

/// The outcome of a stored cell; nothing if the source will not give the bytes. Throws MalformedBytes.
template <BlockSource Source>
[[nodiscard]] std::optional<Code> outcome_at(const Source& source, OutcomeLayout layout, BlockShape shape,
                                             BlockCell cell) {
  const unsigned plot = plot_of(shape, cell);
  Segments::Buffer buffer;
  const ByteSpan span = layout.spans(shape).fetch(source, plot >> layout.span_shift(), buffer);
  if (span.data() == nullptr) return std::nullopt;
  return outcome_in_span(span, layout, plot & ((1U << layout.span_shift()) - 1), cell);
}

/// Decodes whole rows, from a multiple of 32 on, to fill `rows`. Cells that are not stored get any outcome.
/// False if the source will not give the bytes. Throws MalformedBytes.
template <BlockSource Source>
bool decode_outcome_rows(const Source& source, OutcomeLayout layout, BlockShape shape, unsigned first_row,
                         std::span<OutcomeBits> rows) {
  const unsigned first = plot_of(shape, {first_row, 0});
  const auto end = static_cast<unsigned>(first + rows.size() * 64 / plot_cells);
  const unsigned per_span = 1U << layout.span_shift();
  Segments::Buffer buffer;
  for (unsigned plot = first, count = 0; plot < end; plot += count) {
    const ByteSpan span = layout.spans(shape).fetch(source, plot / per_span, buffer);
    if (span.data() == nullptr) return false;
    count = std::min(end - plot, per_span - plot % per_span);
    decode_span(span, layout, plot % per_span, count, shape, plot - first, rows.data());
  }
  return true;
}

}  // namespace crownhead
