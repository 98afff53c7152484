#include "probe/prober.hpp"

#include <algorithm>

#include "crownhead/notation/fen.hpp"
#include "rules/conversion.hpp"

namespace crownhead {

const OpenTable* Tablebase::Prober::open_table(TableId id, FileAccess access) {
  if (access == FileAccess::memory_only) return nullptr;
  if (access == FileAccess::insist) return &tables_.get(id);
  return id.material.piece_count() <= max_pieces ? tables_.open(id) : nullptr;
}

std::optional<Outcome> Tablebase::Prober::wdl(const Position& position, Visit& visit, int depth) {
  if (!is_stored(position)) return best_reply(position, visit, depth);
  const OpenTable* const open = table({Material::of(position)}, visit.access);
  if (open == nullptr) return std::nullopt;
  return stored_wdl(position, *open, open->index().rank(position), visit, depth);
}

std::optional<Outcome> Tablebase::Prober::stored_wdl(const Position& position, const OpenTable& table, TableCell cell,
                                                     Visit& visit, int depth) {
  const std::optional<Code> code =
      tables_.with_current(table, [&](const OpenTable& current) { return current.look_up<false>(cell, visit); });
  if (!code) return std::nullopt;
  if (*code != left_out) [[likely]]
    return code->outcome();
  // Each further ply of this search takes a capture or a crowning, unless both tables of a pair are left out.
  if (depth > 8 * max_pieces) {
    if (!visit.may_read()) return std::nullopt;
    const Material material = table.index().material();
    const bool own_replaced = tables_.close_if_replaced({material});
    if (tables_.close_if_replaced({material.swapped()}) || own_replaced) return wdl(position, visit);
    table.file().refuse("is left to its swapped table, and that one to it");
  }
  return best_reply(position, visit, depth);
}

std::optional<Outcome> Tablebase::Prober::wdl(const Position& position, const OpenTable& table, TableCell cell,
                                              Visit& visit) {
  return stored_wdl(position, table, cell, visit, 0);
}

std::optional<Outcome> Tablebase::Prober::best_reply(const Position& position, Visit& visit, int depth) {
  if (position.mover().all().empty()) return variant().outcome_without_moves();
  // Without a bound on the pieces, a crowded board could make the captures branch for ever.
  if (position.piece_count() > 2 * max_pieces && !position.waiter().all().empty()) {
    std::ignore = table({Material::of(position)}, visit.access);
    return std::nullopt;
  }
  const MoveList moves = legal_moves(variant(), position);
  if (moves.empty()) return variant().outcome_without_moves();
  Outcome best = Outcome::loss;
  for (const Move& move : moves) {
    const std::optional<Outcome> reply = wdl(play(position, move), visit, depth + 1);
    if (!reply) return std::nullopt;
    best = std::max(best, reversed(*reply));
    if (best == Outcome::win) break;
  }
  return best;
}

void Tablebase::Prober::wdl(std::span<const Position> positions, std::span<std::optional<Outcome>> outcomes,
                            FileAccess access) {
  constexpr std::size_t at_once = 16;
  for (std::size_t first = 0; first < positions.size(); first += at_once) {
    const std::span<const Position> some = positions.subspan(first, std::min(at_once, positions.size() - first));
    std::array<const OpenTable*, at_once> open{};
    std::array<TableCell, at_once> cells;
    for (std::size_t nth = 0; nth < some.size(); ++nth) {
      if (is_stored(some[nth])) open[nth] = table({Material::of(some[nth])}, FileAccess::memory_only);
      if (open[nth] != nullptr) open[nth]->prefetch(cells[nth] = open[nth]->index().rank(some[nth]), false);
    }
    for (std::size_t nth = 0; nth < some.size(); ++nth) {
      if (open[nth] != nullptr) open[nth]->prefetch(cells[nth], true);
    }
    for (std::size_t nth = 0; nth < some.size(); ++nth) {
      Visit visit{access};
      outcomes[first + nth] =
          open[nth] != nullptr ? stored_wdl(some[nth], *open[nth], cells[nth], visit, 0) : wdl(some[nth], visit);
      counts_.add(visit, outcomes[first + nth].has_value());
    }
  }
}

Value Tablebase::Prober::value(const Position& position, bool dtw, bool dtc) {
  if (!variant().allows(position)) require_legal(variant(), position);
  Visit visit{FileAccess::insist};
  Value value{*wdl(position, visit)};
  visit.access = FileAccess::read_files;
  // A forced capture might do without its own table, but a distance that comes and goes would puzzle users.
  const auto distance_by = [&](Metric metric) -> std::optional<Plies> {
    if (position.has_both_sides() && table({Material::of(position), metric}, visit.access) == nullptr)
      return std::nullopt;
    return distance(position, value.wdl, metric, visit);
  };
  if (dtw && value.wdl != Outcome::draw) value.dtw = distance_by(Metric::dtw);
  if (dtc && value.wdl != Outcome::draw) value.dtc = distance_by(Metric::dtc);
  counts_.add(visit, true);
  return value;
}

std::optional<Plies> Tablebase::Prober::distance(const Position& position, Outcome outcome, Metric metric,
                                                 Visit& visit) {
  if (!is_stored(position)) return distance_by_moves(position, outcome, metric, visit);
  const OpenTable* const open = table({Material::of(position), metric}, visit.access);
  if (open == nullptr) return std::nullopt;
  const std::optional<Code> code = tables_.with_current(*open, [&](const OpenTable& current) -> std::optional<Code> {
    if (outcome == Outcome::win && current.file().form() == Form::losses) return left_out;
    return current.look_up<true>(current.index().rank(position), visit);
  });
  if (code == left_out) return distance_by_moves(position, outcome, metric, visit);
  if (!code) return std::nullopt;
  if (code->outcome() != outcome) open->file().refuse("disagrees with its wdl table");
  return code->plies(variant(), metric);
}

std::optional<Plies> Tablebase::Prober::distance_by_moves(const Position& position, Outcome outcome, Metric metric,
                                                          Visit& visit) {
  const MoveList moves = legal_moves(variant(), position);
  if (moves.empty()) return Plies{0};
  std::optional<Plies> best;
  bool complete = true;
  for (const Move& move : moves) {
    const Position next = play(position, move);
    if (outcome == Outcome::win) {
      const std::optional<Outcome> reply = wdl(next, visit);
      complete = complete && reply;
      if (reply != Outcome::loss) continue;
    }
    const std::optional<Plies> rest = metric == Metric::dtc && ends_dtc(variant(), position, move)
                                          ? Plies{0}
                                          : distance(next, reversed(outcome), metric, visit);
    // Only a win at once cannot be bettered by a move of which nothing is known.
    if (outcome == Outcome::win && rest == Plies{0}) return Plies{1};
    complete = complete && rest;
    if (rest && (!best || (outcome == Outcome::win) == (rest->next() < *best))) best = rest->next();
  }
  if (complete && !best) {
    throw CorruptTable("the wdl tables disagree at " + to_fen(variant(), position) + "; run crownhead verify --deep");
  }
  return complete ? best : std::nullopt;
}

}  // namespace crownhead
