#include "python/batch.hpp"

#include <fmt/format.h>

#include <random>

#include "analysis/find/sample.hpp"
#include "crownhead/notation/fen.hpp"
#include "oracle/blank_distances.hpp"

namespace crownhead::python {
namespace {

std::int16_t distance_entry(std::optional<Plies> plies) {
  return plies ? static_cast<std::int16_t>(plies->count) : no_distance;
}

/// `place` is a Position or a GameState, and `outcome` is what the tables had for it.
template <class Place>
void fill_row(const Tablebase& tablebase, const Budget& budget, const Place& place, std::optional<Outcome> outcome,
              const Batch& batch, std::size_t row) {
  if (!outcome && !batch.missing_ok) outcome = OnDemand(tablebase, budget).answer([&] { return tablebase.wdl(place); });
  batch.wdl[row] = outcome ? static_cast<std::int8_t>(*outcome) : unknown_outcome;
  if (batch.dtw.empty()) return;
  const Value value = outcome && outcome != Outcome::draw ? tablebase.probe(place) : Value{};
  batch.dtw[row] = distance_entry(value.dtw);
  batch.dtc[row] = distance_entry(value.dtc);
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

void probe_rows(const OnDemand& tables, const RowFormat& format, const Batch& batch) {
  constexpr std::size_t at_once = 256;
  const Tablebase& tablebase = tables.tablebase();
  std::vector<Position> positions;
  auto counted = batch.counted.begin();
  std::size_t row = 0;
  try {
    for (std::size_t first = 0; first < batch.wdl.size(); first += at_once) {
      tables.budget().require_time();
      positions.clear();
      for (row = first; row < std::min(batch.wdl.size(), first + at_once); ++row) {
        positions.push_back(format.read(&batch.rows[row * format.width()]));
        if (!tablebase.variant().allows(positions.back())) require_legal(tablebase.variant(), positions.back());
      }
      row = first;
      for (const std::optional<Outcome> outcome : tablebase.find_each_wdl(positions)) {
        if (counted != batch.counted.end() && counted->first == row) {
          const auto& [own, state] = (counted++)->second;
          fill_row(*own, tables.budget(), state, own->find_wdl(state), batch, row);
        } else {
          fill_row(tablebase, tables.budget(), positions[row - first], outcome, batch, row);
        }
        ++row;
      }
    }
  } catch (const InvalidInput&) {
    rethrow_for_row(batch.first_row + row);
  }
}

std::optional<std::string> blank_distances_text(const Tablebase& tablebase, const RowFormat& format,
                                                const Batch& batch) {
  const auto plies = [](std::int16_t entry) {
    return entry == no_distance ? std::nullopt : std::optional(Plies{static_cast<std::uint16_t>(entry)});
  };
  BlankDistances blanks(tablebase, true);
  for (std::size_t row = 0; row < batch.dtw.size(); ++row) {
    if (batch.wdl[row] == unknown_outcome) continue;
    blanks.add(format.read(&batch.rows[row * format.width()]),
               {static_cast<Outcome>(batch.wdl[row]), plies(batch.dtw[row]), plies(batch.dtc[row])});
  }
  return blanks.text(0);
}

void sample_rows(const OnDemand& tables, const RowFormat& format, std::span<const Material> materials, bool no_captures,
                 std::uint64_t seed, std::span<std::uint64_t> rows) {
  const Tablebase& tablebase = tables.tablebase();
  const std::vector<Position> positions = tables.answer([&] {
    return random_positions(tablebase, materials, {.no_captures = no_captures}, rows.size() / format.width(),
                            {.threads = tables.budget().threads, .stop = tables.budget().stop, .seed = seed});
  });
  std::map<Material, std::size_t> next_row;
  for (const Position& position : positions) ++next_row[Material::of(position)];
  for (std::size_t before = 0; auto& [material, row] : next_row) before += std::exchange(row, before);
  std::mt19937_64 coin(seed);
  for (const Position& position : positions) {
    format.write(coin() % 2 == 0 ? position : turned(tablebase.variant().board(), position),
                 &rows[next_row[Material::of(position)]++ * format.width()]);
  }
}

}  // namespace crownhead::python
