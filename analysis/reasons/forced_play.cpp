#include "analysis/reasons/forced_play.hpp"

#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

bool must_capture(const MoveList& moves) { return !moves.empty() && std::ranges::all_of(moves, &Move::is_capture); }

}  // namespace

Skirmish ForcedPlay::extended(Skirmish skirmish, const Move& move) const {
  const Position& position = skirmish.end.position;
  Force& victims = position.to_move == side_ ? skirmish.taken : skirmish.given;
  victims.kings += (position.waiter().kings & move.captured).size();
  victims.men += (position.waiter().men & move.captured).size();
  skirmish.moves.push_back(move);
  skirmish.end = referee_.after(skirmish.end, move);
  return skirmish;
}

// Pieces count first, and kings only break a tie.
int ForcedPlay::worth(const Skirmish& skirmish) const {
  const int material = 16 * skirmish.gain() + skirmish.taken.kings - skirmish.given.kings;
  return referee_.variant().rules().losing ? -material : material;
}

std::optional<Skirmish> ForcedPlay::play_out(const Skirmish& so_far, int offers_left) const {
  const GameState& at = so_far.end;
  const MoveList moves = referee_.moves(at);
  const bool is_forced = must_capture(moves);
  std::optional<Skirmish> best = is_forced ? std::nullopt : std::optional(so_far);
  if (at.position.to_move != side_) {
    for (const Move& move : is_forced ? moves : MoveList{}) {
      std::optional<Skirmish> line = play_out(extended(so_far, move), offers_left);
      if (!line) return std::nullopt;
      if (!best || worth(*line) < worth(*best)) best = std::move(line);
    }
    return best;
  }
  // A second offer belongs to the same combination only while the first has not been paid back.
  if (!is_forced && (offers_left == 0 || so_far.gain() >= 0)) return best;
  for (const Move& move : moves) {
    const Skirmish next = extended(so_far, move);
    if ((!move.is_capture() && !must_capture(referee_.moves(next.end))) || !keeps(next.end)) continue;
    std::optional<Skirmish> line = play_out(next, offers_left - (is_forced ? 0 : 1));
    if (line && (!best || worth(*line) > worth(*best))) best = std::move(line);
  }
  return best;
}

std::optional<Skirmish> ForcedPlay::skirmish(const GameState& state, const Move& move) const {
  return play_out(extended({.end = state}, move), most_offers);
}

std::optional<Skirmish> ForcedPlay::best_gain(const GameState& state) const {
  std::optional<Skirmish> best;
  for (const Move& move : referee_.moves(state)) {
    const GameState after = referee_.after(state, move);
    if ((!move.is_capture() && !can_capture(referee_.variant(), after.position)) || !keeps(after)) continue;
    std::optional<Skirmish> line = skirmish(state, move);
    if (line && line->gain() > 0 && (!best || worth(*line) > worth(*best))) best = std::move(line);
  }
  return best;
}

std::optional<Skirmish> ForcedPlay::trap(const GameState& after) const {
  std::optional<Skirmish> least;
  for (const Move& reply : referee_.moves(after)) {
    std::optional<Skirmish> line = reply.is_capture() ? std::nullopt : best_gain(referee_.after(after, reply));
    if (!line) return std::nullopt;
    line->moves.insert(line->moves.begin(), reply);
    if (!least || worth(*line) < worth(*least)) least = std::move(line);
  }
  return least;
}

SquareSet ForcedPlay::held_pieces(const GameState& after) const {
  SquareSet held = after.position.mover().all();
  for (const Move& move : referee_.moves(after)) {
    if (held.contains(move.from) && !best_gain(referee_.after(after, move))) held.erase(move.from);
  }
  return held;
}

bool ForcedPlay::runs_through(const GameState& after, Square man, int steps_left) const {
  const MoveList replies = referee_.moves(after);
  if (std::ranges::any_of(replies, [&](const Move& reply) { return reply.captured.contains(man); })) return false;
  if (after.position.army(side_).kings.contains(man)) return true;
  const Board& board = referee_.variant().board();
  const int goal = board.advancement(*board.far_edge(side_).begin(), side_);
  if (replies.empty() || goal - board.advancement(man, side_) > steps_left) return false;
  return std::ranges::all_of(replies, [&](const Move& reply) {
    const GameState next = referee_.after(after, reply);
    return std::ranges::any_of(referee_.moves(next), [&](const Move& step) {
      if (step.from != man) return false;
      const GameState on = referee_.after(next, step);
      return keeps(on) && runs_through(on, step.to, steps_left - 1);
    });
  });
}

}  // namespace crownhead
