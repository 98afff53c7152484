#include "search/prover/assessor.hpp"

#include <cmath>

namespace crownhead::searching {
namespace {

/// What the logarithm of a sum exceeds that of its larger term by, for each difference between the two.
const std::array<std::uint8_t, 128> sum_excess = []() noexcept {
  std::array<std::uint8_t, 128> excess{};
  for (std::size_t gap = 0; gap < excess.size(); ++gap) {
    excess[gap] = static_cast<std::uint8_t>(
        std::lround(doubling * std::log2(1 + std::exp2(-static_cast<double>(gap) / doubling))));
  }
  return excess;
}();

std::int16_t as_number(int value) { return static_cast<std::int16_t>(std::clamp(value, 1, max_proof_number)); }

/// A win takes about this lead, in hundredths of a man, and a draw can bear this deficit.
constexpr int winning_lead = 50;
/// What the move is worth, and each of the first few safe steps.
constexpr int move_bonus = 40;
constexpr int step_bonus = 12;
constexpr int enough_steps = 6;

/// The work to prove a goal that the evaluation exceeds by `lead`, against an army whose every move must be met.
/// Doubt has a limit, so that a combination of many sacrifices is tried as soon as one of two.
std::int16_t guessed_number(const Army& resisting, int safe_steps, const Army& pressing, int lead) {
  const int doubt = lead < 0 ? std::min(-lead * 36 / 100, 4 * doubling) : -std::min(lead * 24 / 100, 8 * doubling);
  const int pieces = 18 * resisting.men.size() + 30 * resisting.kings.size() + 10 * pressing.all().size();
  return as_number(10 * doubling + pieces + 7 * safe_steps + doubt);
}

/// Sets the numbers of a state that is won or lost without the counts, given the work to show that the win is in time.
void expect_win(ProofEntry& entry, const GameState& state, int work) {
  const std::int16_t in_time = as_number(work);
  const std::int16_t too_late = as_number(doubling * (4 + state.plies_left()));
  entry.of(Goal::win) = {in_time, too_late};
  entry.of(Goal::draw) = {too_late, in_time};
}

}  // namespace

ProofEntry ProofGround::recalled(const GameState& state) const {
  ProofEntry entry = entries.find(key_of(state)).value_or(ProofEntry{});
  if (!only_counts_in(state.position)) return entry;
  if (const std::optional<ProofEntry> plain = entries.find(Key::of(state.position))) {
    entry.proof = together(entry.proof, or_drawn(plain->proof));
    entry.work = std::max(entry.work, plain->work);
  }
  return entry;
}

void ProofGround::remember(const GameState& state, Proof proof) {
  constexpr ProofNumbers open{16 * doubling, 16 * doubling};
  ProofEntry entry = entries.find(key_of(state)).value_or(ProofEntry{.numbers = {open, open}});
  entry.proof = together(entry.proof, proof);
  entries.store(key_of(state), entry);
}

void NumberSum::add(ProofNumbers reply) {
  easiest_ = std::min<int>(easiest_, reply.miss);
  hardest_ = std::max<int>(hardest_, reply.reach);
  const std::size_t gap = std::abs(sum_ - reply.reach);
  sum_ = std::max<int>(sum_, reply.reach) + (sum_ > 0 && gap < sum_excess.size() ? sum_excess[gap] : 0);
}

int NumberSum::surcharge() const { return sum_ - hardest_; }

ProofNumbers NumberSum::numbers() const { return {as_number(easiest_), as_number(sum_)}; }

ProofEntry Assessor::assess(const GameState& state, Key key, int captures_left) {
  std::optional<ProofEntry> entry = ground_.entries.find(key);
  if (entry && (entry->proof.outcome() || !(ground_.has_rules || ground_.has_new_tables))) return *entry;
  const bool is_new = !entry;
  const Proof stored = entry.value_or(ProofEntry{}).proof;
  if (is_new) {
    entry = first_look(state, captures_left);
  } else if (ground_.has_new_tables) {
    entry->proof = together(entry->proof, ground_.tables.bounds(state, budget_));
  }
  if (!entry->proof.outcome() && ground_.only_counts_in(state.position)) follow_plain_game(state, *entry);
  if (is_new || stored != entry->proof) ground_.entries.store(key, *entry);
  return *entry;
}

ProofEntry Assessor::first_look(const GameState& state, int captures_left) {
  budget_.count_node();
  const Position& position = state.position;
  if (position.mover().all().empty() || ground_.variant().is_won_by_king(position) ||
      (state.plies_left() == 0 && ground_.moves(state, budget_).empty())) {
    return {Proof::of(ground_.referee.final_outcome(state))};
  }
  const Proof bounds = ground_.tables.bounds(state, budget_);
  if (bounds.outcome()) return {bounds};
  const bool must_take = ground_.variant().rules().compulsory_capture && ground_.can_capture(position);
  ProofEntry entry = captures_left > 0 && must_take ? after_captures(state, captures_left) : guessed(position);
  entry.proof = together(entry.proof, bounds);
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
  entry.proof = together(entry.proof, or_drawn(plain->proof));
  if (entry.work > 0 || !plain->proof.outcome() || state.position.piece_count() <= ground_.tables.pieces()) return;
  expect_win(entry, state, doubling * (1 + plain->work));
}

ProofEntry Assessor::after_captures(const GameState& state, int captures_left) {
  const MoveList moves = ground_.moves(state, budget_);
  // A choice of captures uses up more of the allowance, so that a crowded board cannot swallow the search.
  const int left = captures_left - static_cast<int>(std::min<std::size_t>(moves.size(), captures_left));
  ProofEntry entry{Proof::of(Outcome::loss)};
  std::array<NumberSum, 2> sums;
  for (const Move& move : moves) {
    const GameState next = ground_.referee.after(state, move);
    const ProofEntry reply = assess(next, ground_.key_of(next), left);
    entry.proof = choice_of(entry.proof, reversed(reply.proof));
    if (entry.proof.at_least == Outcome::win) return entry;
    for (const Goal goal : {Goal::win, Goal::draw}) {
      if (!settles(reply.proof, opposed(goal))) sums[static_cast<int>(goal)].add(reply.of(opposed(goal)));
    }
  }
  entry.numbers = {sums[0].numbers(), sums[1].numbers()};
  return entry;
}

ProofEntry Assessor::guessed(const Position& position) const {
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
    entry.of(goal) = {guessed_number(position.waiter(), other_steps, position.mover(), lead),
                      guessed_number(position.mover(), own_steps, position.waiter(), -lead)};
  }
  return entry;
}

}  // namespace crownhead::searching
