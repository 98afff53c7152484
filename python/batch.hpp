#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "crownhead/oracle/on_demand.hpp"
#include "notation/bitboards.hpp"

namespace crownhead::python {

/// A position as a row of words: White's men and kings, Black's men and kings, then 0 or 1 for White or Black to move.
/// A bitboard takes one word, or two with the low one first on a board of more than 64 squares.
class RowFormat {
 public:
  explicit RowFormat(const Variant& variant) : bitboards_(variant), wide_(variant.board().square_count() > 64) {}

  [[nodiscard]] std::size_t width() const { return wide_ ? 9 : 5; }
  /// Throws IllegalPosition for a square off the board or no side to move; does not ask if the pieces can stand so.
  [[nodiscard]] Position read(const std::uint64_t* row) const;
  void write(const Position& position, std::uint64_t* row) const;

 private:
  Bitboards bitboards_;
  bool wide_;
};

inline constexpr std::int8_t unknown_outcome = -128;
inline constexpr std::int16_t no_distance = -1;

/// A position with its counts, and the tables under the rules that hold for it.
struct Asked {
  const Tablebase* tablebase = nullptr;
  GameState state;
};

/// The legal moves of some rows, one row's after another, with their values for the player who makes them.
struct BatchMoves {
  std::vector<std::uint32_t> counts;  ///< one a row
  std::vector<std::int16_t> codes;    ///< (the first square's number - 1) * the number of squares + the last one's - 1
  std::vector<std::int8_t> wdl;
  std::vector<std::int16_t> dtw;  ///< with the move itself; empty unless the batch has distances
};

struct Batch {
  std::span<const std::uint64_t> rows;
  // One entry a row. The two distances are both empty if they are not wanted.
  std::span<std::int8_t> wdl;
  std::span<std::int16_t> dtw;
  std::span<std::int16_t> dtc;

  std::map<std::size_t, Asked> counted;  ///< stands in for the rows whose counts or rules are their own
  std::size_t first_row = 0;             ///< the number by which a refusal names the first
  bool missing_ok = false;               ///< a position that has no table gets unknown_outcome, and none is built
  bool wants_moves = false;
};

/// Fills in the values, on the budget's threads, and returns the moves if they are wanted.
BatchMoves probe_rows(const OnDemand& tables, const RowFormat& format, const Batch& batch);

/// What to tell of the wins and losses that probe_rows() gave no distance; nothing if there is none.
[[nodiscard]] std::optional<std::string> blank_distances_text(const Tablebase& tablebase, const RowFormat& format,
                                                              const Batch& batch);

/// Fills the rows with random_positions() or balanced_positions(), with either colour to move. They come a material at
/// a time, which is the quickest order to probe them in.
void sample_rows(const OnDemand& tables, const RowFormat& format, std::span<const Material> materials, bool no_captures,
                 bool balanced, std::uint64_t seed, std::span<std::uint64_t> rows);

/// Throws the refusal that is being handled again, with the number of its row.
[[noreturn]] void rethrow_for_row(std::size_t row);

}  // namespace crownhead::python
