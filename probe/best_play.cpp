#include "crownhead/probe/best_play.hpp"

#include <algorithm>
#include <set>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "rules/conversion.hpp"

namespace crownhead {
namespace {

/// Smaller is better, and the most telling comes first.
using Demerit = std::array<int, 6>;

constexpr int unknown_distance = 1 << 16;

/// A move whose distance is unknown comes after those of its result whose distance is known.
Demerit plain_demerit(const Value& value) {
  const int sign = static_cast<int>(value.wdl);
  const auto delay = [&](std::optional<Plies> plies) { return plies ? sign * plies->count : unknown_distance; };
  return {-sign, delay(value.dtw), value.dtw ? 0 : delay(value.dtc)};
}

/// A win that is too long to have a dtw goes by what it takes of the counts.
Demerit counted_demerit(const Referee& referee, const GameState& state, const RatedMove& rated) {
  const Value& value = rated.value;
  // Among draws, those that would be wins without the rules give the opponent the most to do.
  if (value.wdl == Outcome::draw) return {0, -static_cast<int>(*value.wdl_without_rules)};
  const auto count = [](std::optional<Plies> plies, int otherwise) { return plies ? plies->count : otherwise; };
  Demerit remoteness{-1,
                     referee.moves(rated.after).empty() ? 0 : count(value.dtw, unknown_distance),
                     count(value.dtc, -count(value.plies_to_spare, 0)),
                     ends_dtc(referee.variant(), state.position, rated.move) ? 0 : 1,
                     count(value.dtw_without_rules, 0),
                     rated.after.position.piece_count()};
  for (int& part : remoteness) part *= static_cast<int>(value.wdl);
  return remoteness;
}

/// Throws MissingTable unless the first of the moves is sure to bring the end nearer.
void require_ranked(const Tablebase& tablebase, const GameState& state, std::span<const RatedMove> moves) {
  const TableId own{Material::of(state.position), metric_of_lines(tablebase)};
  const bool is_counted = own.metric == Metric::dtc;
  if (is_counted && (!tablebase.variant().is_in_play(state.position) || tablebase.has(own))) return;
  for (const RatedMove& rival : moves) {
    if (rival.value.wdl != moves.front().value.wdl || rival.value.dtw) continue;
    throw tablebase.missing(tablebase.has(own) ? TableId{Material::of(rival.after.position), own.metric} : own);
  }
}

std::optional<Plies> officially_drawn_at(const Variant& variant, const Position& start, std::span<const Move> moves) {
  const Referee referee(variant, official_draw_rules(variant).value_or(DrawRules{}));
  GameState state = referee.start(start);
  for (std::uint16_t ply = 0; ply < moves.size(); state = referee.after(state, moves[ply++])) {
    if (referee.drawn_by(state)) return Plies{ply};
  }
  return std::nullopt;
}

}  // namespace

std::vector<RatedMove> rated_moves(const Tablebase& tablebase, const GameState& state) {
  require_legal(tablebase.variant(), state.position);
  const Referee& referee = tablebase.referee();
  std::vector<std::pair<Demerit, RatedMove>> ranked;
  for (const Move& move : referee.moves(state)) {
    const RatedMove rated{move, referee.after(state, move), tablebase.probe(state, move)};
    const bool is_counted = rated.value.wdl_without_rules.has_value();
    ranked.emplace_back(is_counted ? counted_demerit(referee, state, rated) : plain_demerit(rated.value), rated);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<Demerit, RatedMove>::first);
  std::vector<RatedMove> moves;
  moves.reserve(ranked.size());
  for (const auto& entry : ranked) moves.push_back(entry.second);
  if (moves.size() > 1) moves[0].only_move = moves[1].value.wdl < moves[0].value.wdl;
  return moves;
}

Line best_line(const Tablebase& tablebase, const GameState& state) {
  const Referee& referee = tablebase.referee();
  Line line{tablebase.wdl(state)};
  if (line.outcome == Outcome::draw) return line;

  std::set<GameState> seen;
  std::optional<Plies> left;
  Outcome outcome = line.outcome;
  for (GameState at = state; !referee.moves(at).empty() || referee.drawn_by(at); outcome = reversed(outcome)) {
    const std::vector<RatedMove> moves = rated_moves(tablebase, at);
    require_ranked(tablebase, at, moves);
    const bool agrees = !moves.empty() && moves.front().value.wdl == outcome &&
                        (!left || !moves.front().value.dtw || moves.front().value.dtw->next() == left);
    if (!agrees) throw CorruptTable("the tables disagree at " + to_fen(referee, at) + "; run crownhead verify --deep");
    if (!seen.insert(at).second) {
      throw LimitExceeded("no line is known from " + to_fen(referee, at) +
                          ", as men's sideways steps start the quiet count afresh without making progress");
    }
    left = moves.front().value.dtw;
    line.moves.push_back(moves.front().move);
    at = moves.front().after;
  }
  if (!referee.rules().any())
    line.drawn_by_rule_at = officially_drawn_at(referee.variant(), state.position, line.moves);
  return line;
}

}  // namespace crownhead
