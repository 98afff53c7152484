#include "analysis/valuer.hpp"

#include <fmt/format.h>

namespace crownhead {

Valuer::Valuer(const Tablebase& tablebase, ProofTerms terms, OnDemandOptions support)
    : tablebase_(tablebase), terms_(std::move(terms)), support_(std::move(support)) {
  const double seconds = terms_.seconds.value_or(0);
  if (const bool in_range = seconds >= 0 && seconds <= max_proof_seconds; !in_range) {
    throw InvalidInput(fmt::format("a proof may take from 0 to {:.0f} seconds, not {}", max_proof_seconds, seconds));
  }
}

Answer Valuer::answer(const Position& position, Asked asked, const std::function<Answer()>& from_tables,
                      Proof& bounds) {
  bounds = {};
  try {
    Answer answer = from_tables();
    note_table_for(position);
    return answer;
  } catch (const MissingTable&) {
    if (std::optional<Answer> proved = proved_answer(position, asked, bounds)) return *std::move(proved);
    throw;
  } catch (const LimitExceeded&) {
    if (std::optional<Answer> proved = proved_answer(position, asked, bounds)) return *std::move(proved);
    throw;
  }
}

std::optional<Answer> Valuer::proved_answer(const Position& position, Asked asked, Proof& bounds) {
  if (!terms_.searches()) return std::nullopt;
  const Clock::time_point start = Clock::now();
  const bool needs_distance = asked.line || asked.dtw || asked.dtc;
  const std::optional<Outcome> stored = tablebase_.find_wdl(position);
  if (stored) bounds = Proof::of(*stored);
  if (stored && needs_distance) return std::nullopt;

  ProofResult result = prove(position);
  bounds = result.proof = together(bounds, result.proof);
  // A search gives no distance, but a draw has none to give.
  if (!bounds.outcome() || (needs_distance && bounds.outcome() != Outcome::draw)) return std::nullopt;
  Answer answer{
      .position = position, .value = {*bounds.outcome()}, .source = stored ? ValueSource::table : ValueSource::search};
  if (asked.line) answer.line = Line{};
  if (!result.moves.empty() && bounds.at_least != Outcome::loss && result.moves[0].proof.at_least == bounds.at_least) {
    answer.proved_by = result.moves[0].move;
  }
  if (asked.moves) {
    ProofLimits rest = limits(false);
    if (rest.seconds) *rest.seconds -= std::chrono::duration<double>(Clock::now() - start).count();
    answer.proved_moves = prover_->prove_moves(position, result.moves, rest).moves;
  }
  return answer;
}

ProofResult Valuer::prove(const Position& position) {
  return terms_.searches() ? prover_for(position).prove(position, limits(false)) : ProofResult{};
}

ProofResult Valuer::prove_moves(const Position& position, const ProofResult& known, bool briefly) {
  if (!terms_.searches()) return known;
  ProofResult result = prover_for(position).prove_moves(position, known.moves, limits(briefly));
  result.proof = together(result.proof, known.proof);
  return result;
}

ProofLimits Valuer::limits(bool briefly) const {
  // Only a board with a thicket of captures at every turn takes so long over so few nodes.
  constexpr double longest_brief_search = 10;
  if (briefly || !terms_.seconds) {
    return {.seconds = terms_.seconds.value_or(longest_brief_search), .nodes = brief_proof_nodes, .stop = terms_.stop};
  }
  return {.seconds = terms_.seconds, .threads = terms_.threads, .stop = terms_.stop};
}

Prover& Valuer::prover_for(const Position& position) {
  if (!prover_) {
    if (terms_.seconds && support_.max_cpu_seconds > 0) build_support(position.piece_count() - 1);
    prover_.emplace(tablebase_, std::min(proof_memory_for(limits(false)), terms_.most_memory));
  } else if (most_pieces_ > pieces_told_ || Clock::now() - looked_at_ >= std::chrono::seconds(1)) {
    prover_->refresh();
  } else {
    return *prover_;
  }
  pieces_told_ = most_pieces_;
  looked_at_ = Clock::now();
  return *prover_;
}

void Valuer::build_support(int most_pieces) {
  constexpr int most_quick_pieces = 7;
  OnDemand on_demand(tablebase_, support_);
  for (int pieces = std::min(most_pieces, most_quick_pieces); pieces >= 2; --pieces) {
    try {
      return on_demand.require({materials_up_to(tablebase_.variant(), pieces)});
    } catch (const TablesNeeded&) {
      continue;
    } catch (const LimitExceeded&) {
      continue;
    }
  }
}

}  // namespace crownhead
