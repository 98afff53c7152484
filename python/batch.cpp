#include "python/batch.hpp"

#include <fmt/format.h>

#include <random>

#include "analysis/find/sample.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/square_names.hpp"
#include "oracle/blank_distances.hpp"

namespace crownhead::python {
namespace {

std::int16_t distance_entry(std::optional<Plies> plies) {
  return plies ? static_cast<std::int16_t>(plies->count) : no_distance;
}

/// Probes a few rows that follow each other.
class RowProber {
 public:
  static constexpr std::size_t rows_at_once = 256;

  /// Without `tables` to build from, a missing table is thrown.
  RowProber(const Tablebase& tablebase, const OnDemand* tables, const RowFormat& format, const Batch& batch)
      : tablebase_(tablebase), tables_(tables), format_(format), batch_(batch) {}

  BatchMoves run(std::size_t first) {
    std::size_t row = first;
    try {
      std::vector<Position> positions;
      for (; row < std::min(batch_.wdl.size(), first + rows_at_once); ++row) {
        positions.push_back(format_.read(&batch_.rows[row * format_.width()]));
        if (!tablebase_.variant().allows(positions.back())) require_legal(tablebase_.variant(), positions.back());
      }
      row = first;
      for (const std::optional<Outcome> outcome : tablebase_.find_each_wdl(positions)) {
        if (const auto counted = batch_.counted.find(row); counted != batch_.counted.end()) {
          const auto& [own, state] = counted->second;
          fill(row, *own, state, own->find_wdl(state));
          if (batch_.wants_moves) add_moves(*own, state);
        } else {
          fill(row, tablebase_, positions[row - first], outcome);
          if (batch_.wants_moves) add_moves(tablebase_, tablebase_.referee().start(positions[row - first]));
        }
        ++row;
      }
    } catch (const InvalidInput&) {
      rethrow_for_row(batch_.first_row + row);
    }
    return std::move(moves_);
  }

 private:
  /// `place` is a Position or a GameState, and `found` is what the tables had for it.
  template <class Place>
  std::optional<Value> value_of(const Tablebase& tablebase, const Place& place, std::optional<Outcome> found) const {
    if (!found && batch_.missing_ok) return std::nullopt;
    const auto ask = [&] { return tablebase.wdl(place); };
    if (!found) found = tables_ != nullptr ? OnDemand(tablebase, tables_->budget()).answer(ask) : ask();
    return batch_.dtw.empty() || found == Outcome::draw ? Value{*found} : tablebase.probe(place);
  }

  template <class Place>
  void fill(std::size_t row, const Tablebase& tablebase, const Place& place, std::optional<Outcome> found) const {
    const std::optional<Value> value = value_of(tablebase, place, found);
    batch_.wdl[row] = value ? static_cast<std::int8_t>(value->wdl) : unknown_outcome;
    if (batch_.dtw.empty()) return;
    batch_.dtw[row] = distance_entry(value ? value->dtw : std::nullopt);
    batch_.dtc[row] = distance_entry(value ? value->dtc : std::nullopt);
  }

  void add_moves(const Tablebase& tablebase, const GameState& state) {
    const Variant& variant = tablebase.variant();
    const MoveList moves = tablebase.referee().moves(state);
    moves_.counts.push_back(static_cast<std::uint32_t>(moves.size()));
    for (const Move& move : moves) {
      moves_.codes.push_back(
          static_cast<std::int16_t>((square_number(variant, move.from) - 1) * variant.board().square_count() +
                                    square_number(variant, move.to) - 1));
      const GameState after = tablebase.referee().after(state, move);
      const std::optional<Value> value = value_of(tablebase, after, tablebase.find_wdl(after));
      moves_.wdl.push_back(value ? static_cast<std::int8_t>(reversed(value->wdl)) : unknown_outcome);
      if (!batch_.dtw.empty())
        moves_.dtw.push_back(value && value->dtw ? static_cast<std::int16_t>(value->dtw->count + 1) : no_distance);
    }
  }

  const Tablebase& tablebase_;
  const OnDemand* tables_;
  const RowFormat& format_;
  const Batch& batch_;
  BatchMoves moves_;
};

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

BatchMoves probe_rows(const OnDemand& tables, const RowFormat& format, const Batch& batch) {
  constexpr std::size_t at_once = RowProber::rows_at_once;
  std::vector<std::optional<BatchMoves>> parts((batch.wdl.size() + at_once - 1) / at_once);
  if (parts.size() > 1) {
    with_threads(tables.budget().threads, [&] {
      parallel_for(parts.size(), [&](std::size_t nth) {
        try {
          parts[nth] = RowProber(tables.tablebase(), nullptr, format, batch).run(nth * at_once);
        } catch (const Error&) {
          // It is done again below, where one thread builds what is missing, and refusals come in the order of the
          // rows.
          parts[nth].reset();
        }
      });
    });
  }
  BatchMoves all;
  const auto append = [](auto& to, const auto& more) { to.insert(to.end(), more.begin(), more.end()); };
  for (std::size_t nth = 0; nth < parts.size(); ++nth) {
    tables.budget().require_time();
    if (!parts[nth]) parts[nth] = RowProber(tables.tablebase(), &tables, format, batch).run(nth * at_once);
    append(all.counts, parts[nth]->counts);
    append(all.codes, parts[nth]->codes);
    append(all.wdl, parts[nth]->wdl);
    append(all.dtw, parts[nth]->dtw);
  }
  return all;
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
                 bool balanced, std::uint64_t seed, std::span<std::uint64_t> rows) {
  const Tablebase& tablebase = tables.tablebase();
  const std::vector<Position> positions = tables.answer([&] {
    const Filter filter{.no_captures = no_captures};
    const std::size_t count = rows.size() / format.width();
    const FindOptions options{.threads = tables.budget().threads, .stop = tables.budget().stop, .seed = seed};
    return balanced ? balanced_positions(tablebase, materials, filter, count, options)
                    : random_positions(tablebase, materials, filter, count, options);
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
