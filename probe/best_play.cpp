#include "crownhead/probe/best_play.hpp"

#include <algorithm>
#include <tuple>

#include "crownhead/notation/fen.hpp"
#include "crownhead/rules/conversion.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

/// Smaller is better. A move whose distance is unknown comes after those of its result whose distance is known.
auto demerit(const RatedMove& rated) {
  const Value& value = rated.value;
  const auto delay = [&](std::optional<Plies> plies) {
    return plies ? plies->count * static_cast<int>(value.wdl) : 1 << 16;
  };
  return std::tuple(reversed(value.wdl), delay(value.dtw), value.dtw ? 0 : delay(value.dtc));
}

}  // namespace

std::vector<RatedMove> rated_moves(const Tablebase& tablebase, const Position& position) {
  require_legal(tablebase.variant(), position);
  const bool with_dtc = !position.has_both_sides() || tablebase.has({Material::of(position), Metric::dtc});
  std::vector<RatedMove> moves;
  for (const Move& move : legal_moves(tablebase.variant(), position)) {
    const Position after = play(position, move);
    const Value reply = tablebase.probe(after);
    Value value{reversed(reply.wdl)};
    if (reply.dtw) value.dtw = reply.dtw->next();
    const bool ends_count = ends_dtc(tablebase.variant(), position, move);
    if (with_dtc && value.wdl != Outcome::draw && (reply.dtc || ends_count)) {
      value.dtc = ends_count ? Plies{1} : reply.dtc->next();
    }
    moves.push_back({move, after, value});
  }
  std::ranges::stable_sort(moves, {}, demerit);
  if (moves.size() > 1) moves[0].only_move = moves[1].value.wdl < moves[0].value.wdl;
  return moves;
}

Line best_line(const Tablebase& tablebase, const Position& position) {
  const Variant& variant = tablebase.variant();
  Line line{tablebase.wdl(position)};
  if (line.outcome == Outcome::draw) return line;

  int quiet_plies = 0;
  std::optional<Plies> left;
  for (Position at = position;;) {
    const std::vector<RatedMove> moves = rated_moves(tablebase, at);
    if (moves.empty()) return line;
    const RatedMove& best = moves.front();
    for (const RatedMove& rival : moves) {
      if (rival.value.wdl != best.value.wdl || rival.value.dtw) continue;
      const TableId own{Material::of(at), Metric::dtw};
      throw MissingTable(tablebase.folder(), variant,
                         tablebase.has(own) ? TableId{Material::of(rival.after), Metric::dtw} : own);
    }
    if (left && best.value.dtw->next() != *left) {
      throw CorruptTable("the dtw tables disagree at " + to_fen(variant, at) + "; run crownhead verify --deep");
    }
    left = best.value.dtw;
    if (quiet_plies > 0 && quiet_plies == variant.customs().quiet_ply_limit && !line.drawn_by_rule_at) {
      line.drawn_by_rule_at = Plies{static_cast<std::uint16_t>(line.moves.size())};
    }
    quiet_plies = converts(at, best.move) ? 0 : quiet_plies + 1;
    line.moves.push_back(best.move);
    at = best.after;
  }
}

}  // namespace crownhead
