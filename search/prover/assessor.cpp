#include "search/prover/assessor.hpp"

#include "search/learned/learned_evaluation.hpp"
#include "search/prover/number_sum.hpp"

namespace crownhead::searching {
namespace {

/// A win takes about this lead, in hundredths of a man, and a draw can bear this deficit.
constexpr int winning_lead = 50;
/// What the move is worth, and each of the first few safe steps.
constexpr int move_bonus = 40;
constexpr int step_bonus = 12;
constexpr int enough_steps = 6;

/// The work to prove a goal that the evaluation exceeds by `lead`, against an army whose every move must be met.
/// Doubt has a limit, so that a combination of many sacrifices is tried as soon as one of two.
int guessed_number(const Army& resisting, int safe_steps, const Army& pressing, int lead) {
  const int doubt = lead < 0 ? std::min(-lead * 36 / 100, 4 * doubling) : -std::min(lead * 24 / 100, 8 * doubling);
  const int pieces = 18 * resisting.men.size() + 30 * resisting.kings.size() + 10 * pressing.all().size();
  return as_number(10 * doubling + pieces + 7 * safe_steps + doubt);
}

/// Differences count for two thirds, which leaves room for the evaluation to be wrong.
int learned_number(float doublings) { return as_number(static_cast<int>(doubling * (4 + doublings * 2 / 3))); }

/// Sets the numbers of a state that is won or lost without the counts, given the work to show that the win is in time.
void expect_win(ProofEntry& entry, const GameState& state, int work) {
  const int in_time = as_number(work);
  const int too_late = as_number(doubling * (4 + state.plies_left()));
  entry.set(Goal::win, {in_time, too_late});
  entry.set(Goal::draw, {too_late, in_time});
}

}  // namespace

ProofEntry ProofGround::recalled(const GameState& state) const {
  ProofEntry entry = entries.find(key_of(state)).value_or(ProofEntry{});
  if (!only_counts_in(state.position)) return entry;
  if (const std::optional<ProofEntry> plain = entries.find(Key::of(state.position))) {
    entry.add(or_drawn(plain->proof()));
    entry.set_work(std::max(entry.work(), plain->work()));
  }
  return entry;
}

void ProofGround::remember(const GameState& state, Proof proof) {
  constexpr ProofNumbers open{16 * doubling, 16 * doubling};
  ProofEntry entry = entries.find(key_of(state)).value_or(ProofEntry(open, open));
  entry.add(proof);
  entries.store(key_of(state), entry);
}

ProofEntry Assessor::assess(const GameState& state, Key key, int captures_left) {
  const std::optional<ProofEntry> stored = ground_.entries.find(key);
  if (stored && (!(ground_.has_rules || ground_.has_new_tables) || stored->proof().outcome())) return *stored;
  ProofEntry entry = stored ? *stored : first_look(state, captures_left);
  if (stored && ground_.has_new_tables) entry.add(ground_.tables.bounds(state, budget_));
  if (!entry.proof().outcome() && ground_.only_counts_in(state.position)) follow_plain_game(state, entry);
  if (!stored || stored->proof() != entry.proof()) ground_.entries.store(key, entry);
  return entry;
}

ProofEntry Assessor::first_look(const GameState& state, int captures_left) {
  budget_.count_node();
  const Position& position = state.position;
  if (position.mover().all().empty() || ground_.variant().is_won_by_king(position) ||
      (state.plies_left() == 0 && ground_.moves(state, budget_).empty())) {
    return ProofEntry(Proof::of(ground_.referee.final_outcome(state)));
  }
  const Proof bounds = ground_.tables.bounds(state, budget_);
  if (bounds.outcome()) return ProofEntry(bounds);
  const bool must_take = ground_.variant().rules().compulsory_capture && ground_.can_capture(position);
  ProofEntry entry = captures_left > 0 && must_take ? after_captures(state, captures_left) : guessed(position, bounds);
  entry.add(bounds);
  if (const auto dtw = bounds != Proof{} ? ground_.tables.plain_dtw(position) : std::nullopt) {
    expect_win(entry, state, doubling * dtw->count);
  }
  return entry;
}

/// What is proved without the counts holds with them, but for a win that may come too late. Such a win is likely to
/// take as much work again.
void Assessor::follow_plain_game(const GameState& state, ProofEntry& entry) const {
  const std::optional<ProofEntry> plain = ground_.entries.find(Key::of(state.position));
  if (!plain) return;
  entry.add(or_drawn(plain->proof()));
  if (entry.work() > 0 || !plain->proof().outcome() || state.position.piece_count() <= ground_.tables.pieces()) return;
  expect_win(entry, state, doubling * (1 + plain->work()));
}

ProofEntry Assessor::after_captures(const GameState& state, int captures_left) {
  const MoveList moves = ground_.moves(state, budget_);
  // A choice of captures uses up more of the allowance, so that a crowded board cannot swallow the search.
  const int left = captures_left - static_cast<int>(std::min<std::size_t>(moves.size(), captures_left));
  Proof proof = Proof::of(Outcome::loss);
  std::array<NumberSum, 2> sums;
  for (const Move& move : moves) {
    const GameState next = ground_.referee.after(state, move);
    // Reading a table again costs no more than finding its answer among the entries.
    const bool is_in_tables = !ground_.has_rules && next.position.piece_count() <= ground_.tables.pieces();
    const ProofEntry reply = is_in_tables ? first_look(next, left) : assess(next, ground_.key_of(next), left);
    proof = choice_of(proof, reversed(reply.proof()));
    if (proof.at_least == Outcome::win) return ProofEntry(proof);
    for (const Goal goal : {Goal::win, Goal::draw}) {
      if (!settles(reply.proof(), opposed(goal))) sums[static_cast<int>(goal)].add(reply.of(opposed(goal)));
    }
  }
  ProofEntry entry(sums[0].numbers(), sums[1].numbers());
  entry.set(proof);
  return entry;
}

ProofEntry Assessor::guessed(const Position& position, Proof bounds) const {
  const Tables& tables = ground_.tables;
  // Nothing is learned of positions in the plain tables, which draw rules may leave open.
  if (tables.learned() != nullptr && !(ground_.has_rules && tables.likely(position, bounds))) {
    const Prospects ahead = tables.learned()->prospects(position);
    return {{learned_number(ahead.win), learned_number(ahead.no_win)},
            {learned_number(ahead.no_loss), learned_number(ahead.loss)}};
  }
  int score = ground_.evaluation.guess(position);
  int own_steps = 0;
  int other_steps = 0;
  // In a losing game it is the steps into a jump that matter.
  if (!ground_.variant().rules().losing) {
    own_steps = ground_.freedom.of(position, position.to_move);
    other_steps = ground_.freedom.of(position, opponent(position.to_move));
    score += move_bonus + step_bonus * (std::min(own_steps, enough_steps) - std::min(other_steps, enough_steps));
  }
  ProofEntry entry;
  for (const Goal goal : {Goal::win, Goal::draw}) {
    const int lead = score + (goal == Goal::win ? -winning_lead : winning_lead);
    entry.set(goal, {guessed_number(position.waiter(), other_steps, position.mover(), lead),
                     guessed_number(position.mover(), own_steps, position.waiter(), -lead)});
  }
  return entry;
}

}  // namespace crownhead::searching
