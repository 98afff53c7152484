#include "analysis/ruled_proof.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

/// Plays through the proof of a plain win with the counts running. Only a success means anything.
class CountedReplay {
 public:
  CountedReplay(const Prover& prover, const RuledTablebase& tablebase, RuledOnDemand& builder, Colour winner,
                ProofLimits limits)
      : prover_(prover),
        tablebase_(tablebase),
        referee_(tablebase.referee()),
        builder_(builder),
        winner_(winner),
        limits_(std::move(limits)) {}

  /// After a success in which the winner moves first.
  [[nodiscard]] std::optional<Move> first_move() const { return first_move_; }

  bool is_won(const GameState& state, int ply) {
    const Outcome wanted = state.position.to_move == winner_ ? Outcome::win : Outcome::loss;
    const MoveList moves = referee_.moves(state);
    if (moves.empty()) return referee_.variant().outcome_without_moves() == wanted;
    if (state.plies_left() == 0 || ply == deepest_ply || is_spent()) return false;
    if (tablebase_.plain().has({Material::of(state.position)})) return looked_up(state) == wanted;

    Visit& visit = visits_[state.position];
    const Counts left{state.quiet_left, state.ending_left};
    if (visit.won && left.covers(*visit.won)) return true;
    if (visit.tried && visit.tried->covers(left)) return false;
    visit.tried = left;  // now, so that a repetition fails
    const auto still_won = [&](const Move& move) { return is_won(referee_.after(state, move), ply + 1); };
    const bool won =
        wanted == Outcome::win ? has_winning_move(state, moves, ply) : std::ranges::all_of(moves, still_won);
    if (won) visit.won = left;
    return won;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr int deepest_ply = 200;
  static constexpr std::size_t most_visits = std::size_t{1} << 20;

  /// More plies left never harm the winner.
  struct Counts {
    int quiet;
    int ending;

    [[nodiscard]] bool covers(Counts other) const { return quiet >= other.quiet && ending >= other.ending; }
  };
  struct Visit {
    std::optional<Counts> won;
    std::optional<Counts> tried;
  };

  bool has_winning_move(const GameState& state, const MoveList& moves, int ply) {
    // What starts a count afresh comes first.
    for (const bool converting : {true, false}) {
      for (const Move& move : moves) {
        if (converts(state.position, move) != converting) continue;
        const GameState next = referee_.after(state, move);
        if (prover_.recalled(next.position).at_most != Outcome::loss || !is_won(next, ply + 1)) continue;
        if (ply == 0) first_move_ = move;
        return true;
      }
    }
    return false;
  }

  bool is_spent() {
    if (visits_.size() >= most_visits || limits_.stop.stop_requested()) return true;
    if (!limits_.seconds) return ++nodes_ > brief_proof_nodes;
    return std::chrono::duration<double>(Clock::now() - start_).count() > *limits_.seconds;
  }

  std::optional<Outcome> looked_up(const GameState& state) {
    try {
      return builder_.answer([&] { return tablebase_.wdl(state); });
    } catch (const MissingTable&) {
      return std::nullopt;
    } catch (const MissingRuledTable&) {
      return std::nullopt;
    }
  }

  const Prover& prover_;
  const RuledTablebase& tablebase_;
  const Referee& referee_;
  RuledOnDemand& builder_;
  Colour winner_;
  ProofLimits limits_;  ///< without seconds, it is brief
  Clock::time_point start_ = Clock::now();
  std::uint64_t nodes_ = 0;
  std::map<Position, Visit> visits_;
  std::optional<Move> first_move_;
};

}  // namespace

RuledProof prove_under_rules(Valuer& valuer, const RuledTablebase& tablebase, RuledOnDemand& builder,
                             const GameState& state) {
  const Position& position = state.position;
  if (!valuer.terms().searches() || tablebase.referee().rules().king_limit > 0 ||
      tablebase.plain().find_wdl(position)) {
    return {};
  }
  const Prover& prover = valuer.prover_for(position);  // first, so that what it builds is not charged to the search
  const auto start = std::chrono::steady_clock::now();
  const ProofResult plain = valuer.prove(position);
  RuledProof found{{std::min(plain.proof.at_least, Outcome::draw), std::max(plain.proof.at_most, Outcome::draw)},
                   plain.proof};
  if (plain.proof.at_least != Outcome::loss && !plain.moves.empty()) found.move = plain.moves.front().move;
  const std::optional<Outcome> outcome = plain.proof.outcome();
  if (!outcome || outcome == Outcome::draw) return found;

  std::optional<double> seconds = valuer.terms().seconds;
  if (seconds) *seconds -= std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  const bool mover_wins = outcome == Outcome::win;
  CountedReplay replay(prover, tablebase, builder, mover_wins ? position.to_move : opponent(position.to_move),
                       {.seconds = seconds, .stop = valuer.terms().stop});
  if (!replay.is_won(state, 0)) return found;
  found.proof = plain.proof;
  found.move = replay.first_move();
  return found;
}

Answer answer_under_rules(Valuer& valuer, const RuledTablebase& tablebase, RuledOnDemand& builder,
                          const GameState& state, Asked asked, Proof& bounds) {
  bounds = {};
  const auto proved = [&]() -> std::optional<Answer> {
    const RuledProof found = prove_under_rules(valuer, tablebase, builder, state);
    bounds = found.proof;
    const bool needs_distance = (asked.dtw || asked.dtc) && bounds.outcome() != Outcome::draw;
    if (!bounds.outcome() || asked.moves || asked.line || needs_distance) return std::nullopt;
    const Referee& referee = tablebase.referee();
    return Answer{.position = state.position,
                  .value = {bounds.at_least},
                  .ruled = RuledDetails{referee.rules().name, {to_fen(referee, state), bounds.at_least}},
                  .source = ValueSource::search,
                  .proved_by = found.move};
  };
  try {
    Answer answer = builder.look_up(state, asked);
    valuer.note_table_for(state.position);
    return answer;
  } catch (const MissingTable&) {
    if (std::optional<Answer> answer = proved()) return *std::move(answer);
    throw;
  } catch (const LimitExceeded&) {
    if (std::optional<Answer> answer = proved()) return *std::move(answer);
    throw;
  }
}

}  // namespace crownhead
