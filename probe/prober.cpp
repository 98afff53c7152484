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

std::optional<Outcome> Tablebase::Prober::search(const Position& position, Visit& visit, Window window) {
  if (!is_stored(position)) return best_reply(position, visit, window);
  const OpenTable* const open = table({Material::of(position)}, visit.access);
  if (open == nullptr) return std::nullopt;
  return stored_wdl(position, *open, open->index().rank(position), visit, window);
}

std::optional<Outcome> Tablebase::Prober::stored_wdl(const Position& position, const OpenTable& table, TableCell cell,
                                                     Visit& visit, Window window) {
  Form form{};
  const std::optional<Code> code = tables_.with_current(table, [&](const OpenTable& current) {
    form = current.file().form();
    return current.look_up<false>(position, cell, visit);
  });
  if (!code) return std::nullopt;
  const bool may_win = form == Form::losses && code == Code{} && window.best == Outcome::win;
  if (*code != left_out && !may_win) [[likely]]
    return code->outcome();
  // Each further ply of this search takes a capture or a crowning, unless both tables of a pair are left out.
  if (window.depth > 8 * max_pieces) {
    if (!visit.may_read()) return std::nullopt;
    const Material material = table.index().material();
    const bool own_replaced = tables_.close_if_replaced({material});
    if (tables_.close_if_replaced({material.swapped()}) || own_replaced) return wdl(position, visit);
    table.file().refuse("is left to its swapped table, and that one to it");
  }
  return may_win ? win_or_draw(position, visit, window.depth) : best_reply(position, visit, window);
}

std::optional<Outcome> Tablebase::Prober::wdl(const Position& position, const OpenTable& table, TableCell cell,
                                              Visit& visit) {
  return stored_wdl(position, table, cell, visit, any_outcome);
}

std::optional<Outcome> Tablebase::Prober::best_reply(const Position& position, Visit& visit, Window window) {
  if (position.mover().all().empty() || variant().is_won_by_king(position)) return variant().outcome_without_moves();
  if (position.piece_count() > most_pieces_played_out && !position.waiter().all().empty()) {
    std::ignore = table({Material::of(position)}, visit.access);
    return std::nullopt;
  }
  const MoveList moves = legal_moves(variant(), position);
  if (moves.empty()) return variant().outcome_without_moves();
  for (const Move& move : moves) {
    const std::optional<Outcome> reply = search(play(position, move), visit, window.of_reply());
    if (!reply) return std::nullopt;
    window.worst = std::max(window.worst, reversed(*reply));
    if (window.worst >= window.best) break;
  }
  return window.worst;
}

// Replies that are stored come first, as they are the cheapest and the likeliest to lose. They wait for memory
// together.
std::optional<Outcome> Tablebase::Prober::win_or_draw(const Position& position, Visit& visit, int depth) {
  struct Reply {
    const OpenTable* table;
    TableCell cell;
  };
  constexpr std::size_t at_once = 16;
  const Window is_lost{Outcome::loss, Outcome::draw, depth + 1};
  const MoveList moves =
      variant().rules().compulsory_capture ? steps_in(variant(), position) : legal_moves(variant(), position);
  if (moves.empty()) return variant().outcome_without_moves();
  for (std::size_t first = 0; first < moves.size(); first += at_once) {
    const std::span<const Move> some(&moves[first], std::min(at_once, moves.size() - first));
    std::array<Reply, at_once> replies;
    for (std::size_t nth = 0; nth < some.size(); ++nth) {
      const Position next = play(position, some[nth]);
      Reply& reply = replies[nth];
      reply.table = is_stored(next) ? table({Material::of(next)}, FileAccess::memory_only) : nullptr;
      if (reply.table != nullptr) reply.table->prefetch(reply.cell = reply.table->index().rank(next), false);
    }
    for (const bool stored : {true, false}) {
      for (std::size_t nth = 0; nth < some.size(); ++nth) {
        const Reply& reply = replies[nth];
        if (stored != (reply.table != nullptr)) continue;
        const Position next = play(position, some[nth]);
        const std::optional<Outcome> outcome =
            stored ? stored_wdl(next, *reply.table, reply.cell, visit, is_lost) : search(next, visit, is_lost);
        if (!outcome) return std::nullopt;
        if (outcome == Outcome::loss) return Outcome::win;
      }
    }
  }
  return Outcome::draw;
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
      outcomes[first + nth] = open[nth] != nullptr ? stored_wdl(some[nth], *open[nth], cells[nth], visit, any_outcome)
                                                   : wdl(some[nth], visit);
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
    if (variant().is_in_play(position) && table({Material::of(position), metric}, visit.access) == nullptr)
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
    return current.look_up<true>(position, current.index().rank(position), visit);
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
      const std::optional<Outcome> reply = search(next, visit, {Outcome::loss, Outcome::draw, 0});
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
