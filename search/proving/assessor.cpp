#include "search/proving/assessor.hpp"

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

}  // namespace

void NumberSum::add(ProofNumbers reply) {
  easiest_ = std::min<int>(easiest_, reply.miss);
  hardest_ = std::max<int>(hardest_, reply.reach);
  const std::size_t gap = std::abs(sum_ - reply.reach);
  sum_ = std::max<int>(sum_, reply.reach) + (sum_ > 0 && gap < sum_excess.size() ? sum_excess[gap] : 0);
}

int NumberSum::surcharge() const { return sum_ - hardest_; }

ProofNumbers NumberSum::numbers() const { return {as_number(easiest_), as_number(sum_)}; }

ProofEntry Assessor::assess(const Position& position, Key key, int captures_left) {
  if (const std::optional<ProofEntry> known = ground_.entries.find(key)) return *known;
  budget_.count_node();
  ProofEntry entry;
  if (position.mover().all().empty()) {
    entry.proof = Proof::of(ground_.variant.outcome_without_moves());
  } else if (const std::optional<Outcome> outcome = ground_.tables.wdl(position, budget_)) {
    entry.proof = Proof::of(*outcome);
  } else if (captures_left > 0 && ground_.variant.rules().compulsory_capture && ground_.can_capture(position)) {
    entry = after_captures(position, captures_left);
  } else {
    entry = guessed(position);
  }
  ground_.entries.store(key, entry);
  return entry;
}

ProofEntry Assessor::after_captures(const Position& position, int captures_left) {
  const MoveList moves = budget_.moves_of(ground_.variant, position);
  // A choice of captures uses up more of the allowance, so that a crowded board cannot swallow the search.
  const int left = captures_left - static_cast<int>(std::min<std::size_t>(moves.size(), captures_left));
  ProofEntry entry{Proof::of(Outcome::loss)};
  std::array<NumberSum, 2> sums;
  for (const Move& move : moves) {
    const Position next = play(position, move);
    const ProofEntry reply = assess(next, Key::of(next), left);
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
  if (!ground_.variant.rules().losing) {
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
