#include "search/root.hpp"

#include <algorithm>
#include <cstdlib>

#include "search/draw_prover.hpp"

namespace crownhead::searching {
namespace {

/// Taken off a winning move's score for each time that the game has been there. It grows until another winning move
/// is tried, so the winner cannot go round for ever even where it sees no progress.
constexpr int visit_penalty = 24;
constexpr std::size_t table_line_length = 16;

constexpr std::uint64_t min_draw_effort = 4'000;
constexpr std::uint64_t max_draw_effort = 400'000;  ///< bounds the provers' memory
constexpr int max_fortress_pieces = 6;
constexpr int max_pieces_from_tables = 4;

}  // namespace

Root::Root(Knowledge& knowledge, Budget& budget, const Position& position, std::span<const Move> moves,
           const SearchLimits& limits, std::span<const Position> history)
    : knowledge_(knowledge),
      position_(position),
      limits_(limits),
      budget_(budget),
      tree_(knowledge, budget_, position, history) {
  for (const Move& move : moves) {
    const Position next = play(position, move);
    choices_.push_back({move, static_cast<int>(std::ranges::count(history, next)), -knowledge.evaluation.guess(next)});
  }
  std::ranges::stable_sort(choices_, std::greater(), &Choice::score);
}

SearchResult Root::run() {
  if (follow_distances()) return result();
  consult_tables();
  try {
    do {
      iterate(depth_ + 1);
      ++depth_;
      settled_score_ = choices_.front().score;
      heed_proofs();
      try_to_prove_draw();
      if (limits_.on_iteration) limits_.on_iteration(result());
    } while (!finished());
  } catch (const OutOfBudget&) {
    heed_proofs();
  }
  return result();
}

bool Root::follow_distances() {
  std::optional<RatedMove> best = knowledge_.tables.by_distance(position_, limits_.only_moves, budget_);
  if (!best) return false;
  const auto [outcome, dtw, dtc] = best->value;
  Choice choice{.move = best->move, .score = dtw ? ending_at(outcome, dtw->count) : 0, .proof = Proof::of(outcome)};
  while (choice.line.size() + 1 < table_line_length &&
         (best = knowledge_.tables.by_distance(best->after, {}, budget_))) {
    choice.line.push_back(best->move);
  }
  choices_ = {choice};
  settled_score_ = choice.score;
  return true;
}

/// Done before any limit applies, so that even a search that is stopped at once keeps what the tables promise.
void Root::consult_tables() {
  for (Choice& choice : choices_) {
    const std::optional<Outcome> reply = knowledge_.tables.wdl(play(position_, choice.move), budget_);
    if (reply) choice.proof = Proof::of(reversed(*reply));
  }
  heed_proofs();
}

void Root::iterate(int depth) {
  int best = -infinite;
  for (auto choice = choices_.begin(); choice != choices_.end(); ++choice) {
    const bool wins = choice->proof.at_least == Outcome::win;
    const int penalty = wins && best < end_in_sight ? std::min(visit_penalty * choice->visits, 2 * max_progress) : 0;
    const int alpha = best == -infinite ? best : std::min(best + penalty, std::max(best, end_in_sight));
    Verdict verdict = tree_.search_move(choice->move, depth, alpha, best == -infinite ? infinite : alpha + 1);
    if (verdict.score > alpha && best != -infinite) verdict = tree_.search_move(choice->move, depth, alpha, infinite);
    choice->proof = together(choice->proof, verdict.proof);
    if (verdict.score <= alpha) continue;
    choice->score = verdict.score;
    choice->line = tree_.line();
    best = verdict.score > end_in_sight ? verdict.score : within(choice->proof, verdict.score) - penalty;
    std::rotate(choices_.begin(), choice, choice + 1);
  }
}

void Root::try_to_prove_draw() {
  const std::uint64_t effort = std::clamp(budget_.nodes() / 8, min_draw_effort, max_draw_effort);
  const bool last_chance = depth_ == limits_.depth.value_or(max_search_depth);
  const bool has_grown = effort > draw_effort_ && effort >= std::min(2 * draw_effort_, max_draw_effort);
  if (proof().outcome() || !(has_grown || last_chance)) return;
  draw_effort_ = effort;

  const int pieces = position_.piece_count();
  const bool near_tables = pieces <= knowledge_.tables.pieces() + max_pieces_from_tables;
  // A search that has run out of depth has met the same few positions over and over.
  const std::uint64_t fortress_effort = depth_ == max_search_depth ? max_draw_effort : effort;
  const auto cannot_lose = [&](const Position& position, Colour side) {
    return (near_tables && can_force_safety(knowledge_, budget_, position, side, effort)) ||
           (pieces <= max_fortress_pieces && can_hold_out(knowledge_, budget_, position, side, fortress_effort));
  };
  Choice& best = choices_.front();
  if (proof().at_least == Outcome::loss && cannot_lose(play(position_, best.move), position_.to_move)) {
    best.proof.at_least = Outcome::draw;
  }
  if (proof().at_most == Outcome::win && cannot_lose(position_, opponent(position_.to_move))) {
    draw_proof_.at_most = Outcome::draw;
  }
  heed_proofs();
}

void Root::heed_proofs() {
  const Proof known = proof();
  std::erase_if(choices_, [&](const Choice& choice) { return choice.proof.at_most < known.at_least; });
  const auto keeper = std::ranges::find_if(choices_, [&](const Choice& choice) {
    return known.outcome() ? choice.proof.at_least == known.at_least : choice.proof.at_most != Outcome::loss;
  });
  std::rotate(choices_.begin(), keeper, keeper + 1);
}

bool Root::finished() const {
  if (depth_ >= limits_.depth.value_or(max_search_depth)) return true;
  const std::optional<Outcome> outcome = proof().outcome();
  if (!outcome) return false;
  if (outcome == Outcome::draw || (limits_.until_proved && !tree_.inside_tables())) return true;
  return game_over - std::abs(choices_.front().score) <= depth_;
}

Proof Root::proof() const {
  Proof proof = Proof::of(Outcome::loss);
  for (const Choice& choice : choices_) proof = choice_of(proof, choice.proof);
  return together(proof, draw_proof_);
}

SearchResult Root::result() const {
  const Choice& best = choices_.front();
  SearchResult result{.move = best.move,
                      .line = {best.move},
                      .wdl = proof().outcome(),
                      .proof = proof(),
                      .depth = depth_,
                      .nodes = budget_.nodes(),
                      .table_hits = budget_.table_hits(),
                      .seconds = budget_.seconds()};
  result.line.insert(result.line.end(), best.line.begin(), best.line.end());
  // One move shows how soon a win comes, but only all of them show how long a loss can be put off.
  const int certain_score = result.wdl == Outcome::loss ? settled_score_ : best.score;
  if (!result.wdl) {
    result.score = std::clamp(within(result.proof, best.score), -max_guess_score, max_guess_score);
  } else if (const int score = signed_by(*result.wdl, certain_score); score > end_in_sight) {
    result.ends_within = Plies{static_cast<std::uint16_t>(game_over - score)};
    result.score = signed_by(*result.wdl, std::max(won_score - result.ends_within->count, proved_score + 2));
  } else {
    result.score = signed_by(*result.wdl, proved_score);
  }
  return result;
}

}  // namespace crownhead::searching
