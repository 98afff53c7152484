#include "search/alpha_beta/root.hpp"

#include <algorithm>
#include <cstdlib>

#include "crownhead/platform/parallel.hpp"

namespace crownhead::searching {
namespace {

/// Taken off a winning move's score for each time that the game has been there. It grows until another winning move
/// is tried, so the winner cannot go round for ever even where it sees no progress.
constexpr int visit_penalty = 24;
constexpr std::size_t table_line_length = 16;

constexpr std::uint64_t least_proof_turn = 4'000;
/// For a search that has no limit but its depth to measure the prover's share by.
constexpr std::uint64_t ample_proof_turn = 1'000'000;

/// The prover's nodes for each of the tree's.
double proof_share(bool until_proved, int pieces, int table_pieces) {
  const bool is_near = pieces <= std::max(table_pieces, 2) + (until_proved ? 10 : 4);
  if (until_proved) return is_near ? 24 : 2;
  return is_near ? 0.25 : 0;
}

}  // namespace

Root::Root(Knowledge& knowledge, SearchBudget& budget, const GameState& state, std::span<const Move> moves,
           const SearchLimits& limits, std::span<const Position> history)
    : knowledge_(knowledge),
      game_(knowledge.game),
      state_(state),
      limits_(limits),
      budget_(budget),
      tree_(knowledge, budget_, state, history) {
  for (const Move& move : moves) {
    const Position next = play(state.position, move);
    choices_.push_back(
        {move, moves_.size(), static_cast<int>(std::ranges::count(history, next)), -game_.evaluation.guess(next)});
    moves_.push_back({move});
  }
  std::ranges::stable_sort(choices_, std::greater(), &Choice::score);
}

SearchResult Root::run() {
  consult_tables();
  if (limits_.every_move) prove_every_move();
  if (follow_distances()) return result();
  try {
    do {
      iterate(depth_ + 1);
      ++depth_;
      settled_score_ = choices_.front().score;
      heed_proofs();
      try_to_prove();
      if (limits_.on_iteration) limits_.on_iteration(result());
    } while (!finished());
  } catch (const OutOfBudget&) {
    heed_proofs();
  }
  return result();
}

bool Root::follow_distances() {
  std::optional<Tables::Step> step = game_.tables.by_distance(state_, candidates());
  if (step && limits_.until_proved && !proof().outcome()) {
    // The distances are those of the plain game, and do not tell whether the win comes in time.
    prove(std::nullopt);
    step = game_.tables.by_distance(state_, candidates());
  }
  if (!step) return false;
  const auto best = std::ranges::find(choices_, step->move, &Choice::move);
  if (step->dtw)
    best->score = ending_at(best->likely, step->dtw->count);
  else
    best->score = signed_by(best->likely, table_win);
  for (GameState at = game_.referee.after(state_, step->move); best->line.size() + 1 < table_line_length;
       at = game_.referee.after(at, step->move)) {
    step = game_.tables.by_distance(at, game_.referee.moves(at));
    if (!step) break;
    best->line.push_back(step->move);
  }
  settled_score_ = best->score;
  std::rotate(choices_.begin(), best, best + 1);
  return true;
}

std::vector<Move> Root::candidates() const {
  const Proof known = proof();
  std::vector<Move> moves;
  for (const Choice& choice : choices_) {
    const bool is_candidate =
        known.outcome() ? choice.proof.at_least == known.at_least : choice.proof.at_most >= known.at_most;
    if (is_candidate) moves.push_back(choice.move);
  }
  return moves;
}

/// Done before any limit applies, so that even a search that is stopped at once keeps what the tables promise.
void Root::consult_tables() {
  if (game_.has_rules) at_most_ = game_.tables.bounds(state_, budget_).at_most;
  for (Choice& choice : choices_) {
    const GameState next = game_.referee.after(state_, choice.move);
    const Proof reply = game_.tables.bounds(next, budget_);
    choice.proof = reversed(reply);
    choice.likely = reversed(game_.tables.likely(next.position, reply).value_or(Outcome::draw));
  }
  std::ranges::stable_sort(choices_, std::greater(), &Choice::likely);
  heed_proofs();
}

void Root::iterate(int depth) {
  int best = -infinite;
  for (auto choice = choices_.begin(); choice != choices_.end(); ++choice) {
    const bool wins = choice->proof.at_least == Outcome::win || choice->likely == Outcome::win;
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

void Root::prove_every_move() {
  ProofLimits limits = budget_.share(0.75);
  limits.threads = knowledge_.options.threads;
  if (!limits.seconds && !limits.nodes) limits.nodes = ample_proof_turn;
  learn(knowledge_.prover().prove_moves(state_, moves_, limits));
}

void Root::try_to_prove() {
  if (proof().outcome()) return;
  const double share = proof_share(limits_.until_proved, state_.position.piece_count(), game_.tables.pieces());
  const auto due = static_cast<std::uint64_t>(share * threads() * static_cast<double>(budget_.nodes() - proof_nodes_));
  std::uint64_t nodes = due - std::min(due, proof_nodes_);
  if (share > 0 && depth_ == limits_.depth.value_or(max_search_depth)) nodes = std::max(nodes, least_proof_turn);
  // A search that has run out of depth has met the same few positions over and over.
  if (depth_ == max_search_depth) nodes = std::max(nodes, ample_proof_turn);
  if (nodes < least_proof_turn) return;
  const bool takes_rest = depth_ == max_search_depth && limits_.until_proved && (limits_.seconds || limits_.nodes);
  prove(takes_rest ? std::nullopt : std::optional(nodes));
}

void Root::prove(std::optional<std::uint64_t> nodes) {
  ProofLimits limits = budget_.share(1);
  limits.threads = threads();
  if (!nodes && !limits.seconds && !limits.nodes) nodes = ample_proof_turn;
  if (nodes) limits.nodes = std::min(*nodes, limits.nodes.value_or(*nodes));
  Prover& prover = knowledge_.prover();
  learn(limits_.only_moves.empty() ? prover.prove(state_, limits) : prover.prove_moves(state_, moves_, limits));
}

int Root::threads() const { return threads_meant(knowledge_.options.threads); }

void Root::learn(const ProofResult& found) {
  budget_.count(found);
  proof_nodes_ = std::min(proof_nodes_ + found.nodes, budget_.nodes());
  at_most_ = std::min(at_most_, found.proof.at_most);
  without_rules_ = together(without_rules_, found.without_rules);
  for (auto [move, proof] : found.moves) {
    if (proof == Proof{}) continue;
    // The prover's wins have no length, so a player that trusted them could go round for ever, unless a count runs.
    const bool is_counted = game_.referee.after(state_, move).plies_left() != no_count;
    if (!limits_.until_proved && !limits_.every_move && !is_counted)
      proof.at_least = std::min(proof.at_least, Outcome::draw);
    Proof& known = std::ranges::find(moves_, move, &ProvedMove::move)->proof;
    known = together(known, proof);
  }
  for (Choice& choice : choices_) choice.proof = together(choice.proof, moves_[choice.place].proof);
  heed_proofs();
}

void Root::heed_proofs() {
  const Proof known = proof();
  for (const Choice& choice : choices_) moves_[choice.place].proof = choice.proof;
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
  return together(proof, {.at_most = at_most_});
}

/// A move that is sure of a draw goes before one that is not, unless that one looks better than a draw.
const Root::Choice& Root::chosen() const {
  const Choice& favourite = choices_.front();
  if (favourite.score > draw_margin && !limits_.every_move) return favourite;
  return *std::ranges::find(choices_, proof().at_least, [](const Choice& choice) { return choice.proof.at_least; });
}

SearchResult Root::result() const {
  const Choice& best = chosen();
  const Proof kept{best.proof.at_least, proof().at_most};
  SearchResult result{.move = best.move,
                      .line = {best.move},
                      .wdl = kept.outcome(),
                      .proof = kept,
                      .depth = depth_,
                      .nodes = budget_.nodes(),
                      .table_hits = budget_.table_hits(),
                      .seconds = budget_.seconds()};
  if (game_.has_rules) result.wdl_without_rules = without_rules_.outcome();
  result.line.insert(result.line.end(), best.line.begin(), best.line.end());
  if (limits_.every_move) {
    result.moves = moves_;
    for (ProvedMove& move : result.moves) move.proof = together(move.proof, {.at_most = result.proof.at_most});
    rank_by_proof(result.moves);
  }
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
