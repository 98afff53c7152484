#pragma once

#include <optional>

#include "compression/paged/outcome_codec.hpp"

// Distances that are read in place. A block holds its outcomes, coded as in a wdl table, and then the steps of its
// wins and losses in *ribbons* of 16 rows by 64 columns, each a segment. Each number is predicted from those above it
// and to its left, and the miss goes through an entropy coder (rANS) whose frequencies belong to the block.

namespace crownhead {

inline constexpr unsigned ribbon_rows = 16;

/// The first bytes of a block of distances.
struct DistanceHead {
  /// By the slopes from the left and from above; one more is for a cell with nothing above it.
  static constexpr unsigned context_count = 26;

  std::uint8_t contexts;      ///< 1 or context_count
  std::uint8_t unit_shift;    ///< of the ribbons
  std::uint16_t usual_steps;  ///< the prediction for a ribbon's first number
  std::uint32_t outcomes;     ///< where those begin
};

/// For each of 16 symbols, the last of the 256 slots that it or an earlier symbol has.
using SlotEnds = std::array<std::uint8_t, 16>;

/// All that is needed to decode the block's ribbons.
struct DistanceModel {
  DistanceHead head;
  std::array<SlotEnds, DistanceHead::context_count> slot_ends;

  [[nodiscard]] std::size_t size() const { return sizeof(head) + head.contexts * sizeof(SlotEnds); }
  [[nodiscard]] Segments ribbons(BlockShape shape) const {
    return {size(), static_cast<unsigned>(shape.cells() / 64 / ribbon_rows), head.unit_shift};
  }
};

/// The outcomes must be draws where no cell is stored.
[[nodiscard]] EncodedBlock encode_distances(const BlockValues& values, StoredCells stored);

/// Decodes a ribbon's first rows, given the cells that have steps. Rows of `steps` are `stride` apart.
void decode_ribbon(ByteSpan ribbon, const DistanceModel& model, std::span<const std::uint64_t> decided,
                   std::uint16_t* steps, std::size_t stride);

/// Reads a coded block of distances. Members return nothing or false if the source will not give the bytes, and throw
/// MalformedBytes.
template <BlockSource Source>
class DistanceReader {
 public:
  DistanceReader(const Source& source, BlockShape shape) : source_(source), shape_(shape) {}

  /// Must succeed before any other member is called.
  [[nodiscard]] bool open() {
    if (!copy(0, &model_.head, sizeof(model_.head))) return false;
    if (model_.head.contexts != 1 && model_.head.contexts != DistanceHead::context_count) throw MalformedBytes();
    return copy(sizeof(model_.head), model_.slot_ends.data(), model_.head.contexts * sizeof(SlotEnds)) &&
           copy(model_.head.outcomes, &layout_.note, sizeof(layout_.note));
  }

  /// As decode_outcome_rows().
  bool outcome_rows(unsigned first_row, std::span<OutcomeBits> rows) const {
    return decode_outcome_rows(Outcomes{*this}, layout_, shape_, first_row, rows);
  }

  /// The outcomes of the two plots that hold the cell's word of its row. Cells that are not stored get any outcome.
  bool outcomes_around(BlockCell cell, std::span<OutcomeBits, plot_side> rows) const {
    Segments::Buffer buffer;
    const unsigned left = plot_of(shape_, cell) & ~1U;
    const unsigned per_span = 1U << layout_.span_shift();
    const unsigned together = std::min(per_span, 2U);
    for (unsigned plot = left; plot < left + 2; plot += together) {
      const ByteSpan span = layout_.spans(shape_).fetch(Outcomes{*this}, plot / per_span, buffer);
      if (span.data() == nullptr) return false;
      decode_span(span, layout_, plot % per_span, together, BlockShape::of(plot_side, 64), plot - left, rows.data());
    }
    return true;
  }

  /// Decodes the first rows of the ribbon that holds the cell, as decode_ribbon() does.
  bool ribbon(BlockCell cell, std::span<const std::uint64_t> decided, std::uint16_t* steps, std::size_t stride) const {
    Segments::Buffer buffer;
    const auto number = static_cast<unsigned>(cell.row / ribbon_rows * shape_.words_across() + cell.column / 64);
    const ByteSpan bytes = model_.ribbons(shape_).fetch(source_, number, buffer);
    if (bytes.data() == nullptr) return false;
    decode_ribbon(bytes, model_, decided, steps, stride);
    return true;
  }

 private:
  struct Outcomes {
    const DistanceReader& reader;

    [[nodiscard]] std::uint8_t* fetch(std::uint64_t offset, std::size_t size, std::uint64_t* buffer) const {
      return reader.source_.fetch(reader.model_.head.outcomes + offset, size, buffer);
    }
  };

  bool copy(std::uint64_t offset, void* target, std::size_t size) const {
    std::array<std::uint64_t, words_to_fetch(sizeof(DistanceModel))> buffer;
    const std::uint8_t* const bytes = source_.fetch(offset, size, buffer.data());
    if (bytes != nullptr) std::memcpy(target, bytes, size);
    return bytes != nullptr;
  }

  const Source& source_;
  BlockShape shape_;
  DistanceModel model_;
  OutcomeLayout layout_{};
};

}  // namespace crownhead
