#include "python/batch.hpp"

#include <fmt/format.h>

#include <random>

#include "oracle/blank_distances.hpp"
#include "indexing/table_index.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead::python {
namespace {

std::int16_t distance_entry(std::optional<Plies> plies) {
  return plies ? static_cast<std::int16_t>(plies->count) : no_distance;
}

void fill_row(const Tablebase& tablebase, const Position& position, std::optional<Outcome> outcome,
              const BatchValues& values, bool missing_ok, std::size_t row) {
  if (!outcome && !missing_ok) outcome = tablebase.wdl(position);  // throws with the cause
  values.wdl[row] = outcome ? static_cast<std::int8_t>(*outcome) : unknown_outcome;
  if (values.dtw.empty()) return;
  const Value value = outcome && outcome != Outcome::draw ? tablebase.probe(position) : Value{};
  values.dtw[row] = distance_entry(value.dtw);
  values.dtc[row] = distance_entry(value.dtc);
}

Position sample_without_captures(const Variant& variant, const TableIndex& index, std::mt19937_64& random) {
  constexpr int most_tries = 1'000'000;
  for (int tries = 0; tries < most_tries; ++tries) {
    const Position position = index.sample(random);
    if (!can_capture(variant, position) && !can_capture(variant, position.passed())) return position;
  }
  throw LimitExceeded(fmt::format("{} has next to no positions without a capture", name_of(index.material())));
}

}  // namespace

Position RowFormat::read(const std::uint64_t* row) const {
  const std::uint64_t to_move = row[width() - 1];
  if (to_move > 1) throw IllegalPosition(fmt::format("no side to move: the last column is {}, not 0 or 1", to_move));
  const auto squares = [&](std::size_t board) {
    return bitboards_.squares(wide_ ? Bitboards::Bits{row[2 * board + 1]} << 64 | row[2 * board] : row[board]);
  };
  return {{squares(0), squares(1)}, {squares(2), squares(3)}, static_cast<Colour>(to_move)};
}

void RowFormat::write(const Position& position, std::uint64_t* row) const {
  for (const SquareSet squares : {position.white.men, position.white.kings, position.black.men, position.black.kings}) {
    const Bitboards::Bits bits = bitboards_.bits(squares);
    *row++ = static_cast<std::uint64_t>(bits);
    if (wide_) *row++ = static_cast<std::uint64_t>(bits >> 64);
  }
  *row = static_cast<std::uint64_t>(position.to_move);
}

void rethrow_for_row(std::size_t row) {
  try {
    throw;
  } catch (const IllegalPosition& fault) {
    throw IllegalPosition(fmt::format("row {}: {}", row, fault.what()));
  } catch (const LimitExceeded& fault) {
    throw LimitExceeded(fmt::format("row {}: {}", row, fault.what()));
  }
}

void probe_rows(const Tablebase& tablebase, const RowFormat& format, std::span<const std::uint64_t> rows,
                const BatchValues& values, bool missing_ok, std::size_t first_row) {
  constexpr std::size_t at_once = 256;
  std::vector<Position> positions;
  std::size_t row = 0;
  try {
    for (std::size_t first = 0; first < values.wdl.size(); first += at_once) {
      positions.clear();
      for (row = first; row < std::min(values.wdl.size(), first + at_once); ++row) {
        positions.push_back(format.read(&rows[row * format.width()]));
        if (!tablebase.variant().allows(positions.back())) require_legal(tablebase.variant(), positions.back());
      }
      row = first;
      for (const std::optional<Outcome> outcome : tablebase.find_each_wdl(positions)) {
        fill_row(tablebase, positions[row - first], outcome, values, missing_ok, row);
        ++row;
      }
    }
  } catch (const InvalidInput&) {
    rethrow_for_row(first_row + row);
  }
}

std::optional<std::string> blank_distances_text(const Tablebase& tablebase, const RowFormat& format,
                                                std::span<const std::uint64_t> rows, const BatchValues& values) {
  const auto plies = [](std::int16_t entry) {
    return entry == no_distance ? std::nullopt : std::optional(Plies{static_cast<std::uint16_t>(entry)});
  };
  BlankDistances blanks(tablebase, true);
  for (std::size_t row = 0; row < values.dtw.size(); ++row) {
    if (values.wdl[row] == unknown_outcome) continue;
    blanks.add(format.read(&rows[row * format.width()]),
               {static_cast<Outcome>(values.wdl[row]), plies(values.dtw[row]), plies(values.dtc[row])});
  }
  return blanks.text(0);
}

void sample_rows(const Variant& variant, const RowFormat& format, Material material, bool no_captures,
                 std::uint64_t seed, std::span<std::uint64_t> rows) {
  const TableIndex index(variant, material);
  std::mt19937_64 random(seed);
  for (std::size_t start = 0; start < rows.size(); start += format.width()) {
    const Position position = no_captures ? sample_without_captures(variant, index, random) : index.sample(random);
    format.write(random() % 2 == 0 ? position : turned(variant.board(), position), &rows[start]);
  }
}

}  // namespace crownhead::python
