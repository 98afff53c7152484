#include "search/alpha_beta/tree.hpp"

#include <algorithm>
#include <limits>

namespace crownhead::searching {
namespace {

constexpr int max_merit = 1 << 14;

Colour winner_of(const Position& position, Outcome outcome) {
  return outcome == Outcome::win ? position.to_move : opponent(position.to_move);
}

bool has_same_forces(const Position& a, const Position& b) {
  return Force::of(a.white) == Force::of(b.white) && Force::of(a.black) == Force::of(b.black);
}

/// The end of the history, from where no piece was taken or crowned: no earlier position can come again.
std::span<const Position> repeatable(std::span<const Position> history, const Position& root) {
  const auto is_akin = [&](const Position& past) { return has_same_forces(past, root); };
  return history.last(std::find_if_not(history.rbegin(), history.rend(), is_akin) - history.rbegin());
}

/// Kings can come back, and so can men that step sideways.
bool can_be_undone(const Board& board, const Position& position, const Move& move) {
  return !move.is_capture() &&
         (position.mover().kings.contains(move.from) || board.advancement(move.from) == board.advancement(move.to));
}

/// The stored score, if it answers a search of this depth and window.
std::optional<int> stored_score(const Transposition& known, int ply, int depth, int alpha, int beta) {
  if (known.bound == Bound::none) return std::nullopt;
  const int score = rebased(known.score, -ply);
  // An end that is in sight stays so at any depth.
  if (known.bound != Bound::upper && score >= beta && (known.depth >= depth || score > end_in_sight)) return score;
  if (known.bound != Bound::lower && score <= alpha && (known.depth >= depth || score < -end_in_sight)) return score;
  return std::nullopt;
}

}  // namespace

Tree::Tree(Knowledge& knowledge, SearchBudget& budget, const GameState& root, std::span<const Position> history)
    : game_(knowledge.game),
      transpositions_(knowledge.transpositions),
      budget_(budget),
      root_(root),
      inside_tables_(game_.tables.likely(root.position, game_.tables.bounds(root, budget)).has_value()),
      merits_(2 * max_squares * max_squares) {
  for (const Position& past : repeatable(history, root.position)) path_.push_back(Key::of(past));
  past_plies_ = static_cast<int>(path_.size());
  path_.push_back(Key::of(root.position));
  path_.resize(path_.size() + max_ply);
}

Verdict Tree::search_move(const Move& move, int depth, int alpha, int beta) {
  return search_child({root_, 0, past_plies_, depth, alpha, beta}, move, depth - 1, alpha, beta);
}

Verdict Tree::search_child(const Node& node, const Move& move, int depth, int alpha, int beta) {
  const int quiet_plies = can_be_undone(game_.variant().board(), node.state.position, move) ? node.quiet_plies + 1 : 0;
  const Verdict reply =
      search({game_.referee.after(node.state, move), node.ply + 1, quiet_plies, depth, -beta, -alpha});
  return {-reply.score, reversed(reply.proof)};
}

Verdict Tree::search(const Node& node) {
  budget_.count_node();
  lines_[node.ply].clear();
  const Variant& variant = game_.variant();
  const Position& position = node.state.position;
  const Key key = path_[past_plies_ + node.ply] = Key::of(position);
  const Key filed_as = game_.key_of({.position = position, .runs = node.state.runs}, key);
  transpositions_.prefetch(filed_as);
  const MoveList moves = game_.moves(node.state, budget_);
  if (moves.empty()) {
    const Outcome outcome = game_.referee.final_outcome(node.state);
    return {ending_at(outcome, node.ply), Proof::of(outcome)};
  }
  const bool can_take = moves[0].is_capture();
  const bool must_take = can_take && variant.rules().compulsory_capture;

  Transposition known = transpositions_.find(filed_as, CountsLeft::of(node.state));
  Proof likely = known.proof();

  // A forced capture is played out, so that progress is measured where the exchange is over.
  if (!must_take && position.piece_count() <= game_.tables.pieces()) {
    const Proof bounds = game_.tables.bounds(node.state, budget_);
    known.add(bounds);
    likely = known.proof();
    if (const std::optional<Outcome> told = game_.tables.likely(position, bounds)) {
      const Outcome outcome = std::clamp(*told, likely.at_least, likely.at_most);
      likely = Proof::of(outcome);
      if (const std::optional<int> score = table_score(node, outcome, likely == known.proof()))
        return {*score, known.proof()};
    }
  }
  if (known.proof().outcome() == Outcome::draw || node.ply == max_ply) return {guess(node, likely), known.proof()};
  // A known win may have to pass through the game's past; the root sees to it that it does not go round for ever.
  if (repeats(node, key, !likely.outcome())) return {within(likely, 0), known.proof()};
  if (const std::optional<int> score = stored_score(known, node.ply, std::max(node.depth, 0), node.alpha, node.beta)) {
    return {within(known.proof(), *score), known.proof()};
  }

  // Past the horizon only captures go on, but a side that is attacked right at it gets a move to save itself.
  const bool full_width = node.depth > 0 || must_take ||
                          (node.depth == 0 && !can_take && game_.can_capture.by(position, opponent(position.to_move)));
  if (full_width) return search_moves(node, moves, std::nullopt, known);
  const Verdict standing{guess(node, likely), known.proof()};
  return can_take && standing.score < node.beta ? search_moves(node, moves, standing, known) : standing;
}

Verdict Tree::search_moves(const Node& node, const MoveList& moves, std::optional<Verdict> standing,
                           Transposition known) {
  const int depth = moves.size() == 1 && node.depth > 0 ? node.depth : node.depth - 1;
  const bool may_reduce = node.depth >= 3 && !inside_tables_ && !moves[0].is_capture();
  const std::span<Candidate> candidates = ordered(node, moves, standing.has_value(), known.move);
  int best = standing ? standing->score : -infinite;
  Proof proof = Proof::of(Outcome::loss);
  std::size_t tried = 0;
  for (; tried < candidates.size() && best < node.beta; ++tried) {
    const Move& move = moves[candidates[tried].index];
    const int alpha = std::max(node.alpha, best);
    const int reduction = may_reduce && tried >= 3 && !move.crowns && !is_decisive(alpha) ? 1 + (tried >= 8) : 0;
    const Verdict verdict = tried == 0 ? search_child(node, move, depth, alpha, node.beta)
                                       : search_late_move(node, move, depth, alpha, reduction);
    proof = choice_of(proof, verdict.proof);
    best = std::max(best, verdict.score);
    if (verdict.score <= alpha) continue;
    known.move = static_cast<std::uint8_t>(std::min<std::size_t>(candidates[tried].index, Transposition::no_move));
    lines_[node.ply].assign(1, move);
    lines_[node.ply].insert(lines_[node.ply].end(), lines_[node.ply + 1].begin(), lines_[node.ply + 1].end());
  }
  if (tried < moves.size()) proof = choice_of(proof, Proof{});

  if (best >= node.beta && node.depth > 0) {
    for (std::size_t i = 0; i < tried; ++i) {
      const int change = std::min(node.depth * node.depth, 400);
      int& value = merit(node.state.position.to_move, moves[candidates[i].index]);
      value += (i + 1 == tried ? change : -change) - value * change / max_merit;
    }
  }
  known.add(proof);
  best = within(known.proof(), best);
  known.score = static_cast<std::int16_t>(rebased(best, node.ply));
  known.depth = static_cast<std::int8_t>(std::max(node.depth, 0));
  known.bound = best >= node.beta ? Bound::lower : best <= node.alpha ? Bound::upper : Bound::exact;
  transpositions_.store(known);
  return {best, known.proof()};
}

Verdict Tree::search_late_move(const Node& node, const Move& move, int depth, int alpha, int reduction) {
  Verdict verdict = search_child(node, move, depth - reduction, alpha, alpha + 1);
  if (verdict.score > alpha && reduction > 0) verdict = search_child(node, move, depth, alpha, alpha + 1);
  if (verdict.score > alpha && verdict.score < node.beta) verdict = search_child(node, move, depth, alpha, node.beta);
  return verdict;
}

bool Tree::repeats(const Node& node, Key key, bool in_game) const {
  const int reach = in_game ? node.quiet_plies : std::min(node.quiet_plies, node.ply);
  for (int back = 4; back <= reach; back += 2) {
    if (path_[past_plies_ + node.ply - back] == key) return true;
  }
  return false;
}

/// Nothing where the search must go on although it knows the result: the winner has yet to find a way forward.
std::optional<int> Tree::table_score(const Node& node, Outcome outcome, bool is_proved) const {
  const Position& position = node.state.position;
  if (const auto dtw = is_proved && outcome != Outcome::draw ? game_.tables.dtw(node.state) : std::nullopt) {
    return ending_at(outcome, node.ply + dtw->count);
  }
  if (!inside_tables_ || (is_proved && outcome == Outcome::draw)) return guess(node, Proof::of(outcome));
  if (outcome == Outcome::draw || has_same_forces(position, root_.position)) return std::nullopt;
  // Stopping at a gain makes an early one score more than a late one, so that it is not put off for ever.
  // A sacrifice is followed further, to see what it brings.
  const Colour winner = winner_of(position, outcome);
  const Evaluation& evaluation = game_.evaluation;
  if (evaluation.progress(position, winner) <= evaluation.progress(root_.position, winner)) return std::nullopt;
  return guess(node, Proof::of(outcome));
}

int Tree::guess(const Node& node, Proof likely) const {
  const Position& position = node.state.position;
  const std::optional<Outcome> outcome = likely.outcome();
  if (!outcome) return within(likely, game_.guess(position));
  if (outcome == Outcome::draw) return within(likely, game_.evaluation.guess(position) / 32);
  return signed_by(*outcome, table_win + game_.evaluation.progress(position, winner_of(position, *outcome)) - node.ply);
}

std::span<Tree::Candidate> Tree::ordered(const Node& node, const MoveList& moves, bool captures_only, int first) {
  std::vector<Candidate>& candidates = candidates_[node.ply];
  candidates.clear();
  for (std::size_t i = 0; i < moves.size() && (moves[i].is_capture() || !captures_only); ++i) {
    const int gain = 2 * moves[i].captured.size() + (moves[i].crowns ? 1 : 0);
    const int promise = merit(node.state.position.to_move, moves[i]) + 2 * max_merit * gain;
    candidates.push_back({static_cast<int>(i) == first ? std::numeric_limits<int>::max() : promise, i});
  }
  std::ranges::sort(candidates, [](const Candidate& a, const Candidate& b) {
    return a.promise != b.promise ? a.promise > b.promise : a.index < b.index;
  });
  return candidates;
}

/// How often a move has refuted others lately, within max_merit.
int& Tree::merit(Colour colour, const Move& move) {
  return merits_[(static_cast<int>(colour) * max_squares + move.from.index) * max_squares + move.to.index];
}

}  // namespace crownhead::searching
