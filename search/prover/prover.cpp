#include "crownhead/search/prover.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "crownhead/notation/fen.hpp"
#include "crownhead/platform/parallel.hpp"
#include "platform/machine.hpp"
#include "search/prover/attempt.hpp"

namespace crownhead {
namespace {

constexpr std::size_t least_proof_memory = std::size_t{1} << 10;
constexpr std::uint64_t most_proof_memory = std::uint64_t{64} << 30;

/// No move is better than its position.
void rank_proved_moves(ProofResult& result) {
  for (ProvedMove& move : result.moves) move.proof.at_most = std::min(move.proof.at_most, result.proof.at_most);
  rank_by_proof(result.moves);
}

}  // namespace

void rank_by_proof(std::span<ProvedMove> moves) {
  std::ranges::stable_sort(moves, std::greater(),
                           [](const ProvedMove& move) { return std::tuple(move.proof.at_least, move.proof.at_most); });
}

std::size_t proof_memory_for(const ProofLimits& limits) {
  constexpr double bytes_a_node = 16;
  constexpr double nodes_a_second = 2e6;
  double nodes = limits.nodes ? static_cast<double>(*limits.nodes) : 1e12;
  if (limits.seconds) {
    nodes =
        std::min(nodes, *limits.seconds * nodes_a_second * (limits.threads > 0 ? limits.threads : available_threads()));
  }
  const auto spare = static_cast<double>(std::min(machine_memory() / 8, most_proof_memory));
  return static_cast<std::size_t>(std::min(std::max(nodes * bytes_a_node, 1e6), spare));
}

struct Prover::State {
  State(const Referee& referee, const std::optional<Tablebase>& tablebase, std::size_t bytes)
      : memory(std::clamp<std::uint64_t>(bytes, least_proof_memory, most_proof_memory)),
        entries(memory),
        ground(referee, tablebase, entries) {
    if (!ground.has_rules) return;
    plain.emplace(Referee(referee.variant()), tablebase ? std::optional(tablebase->plain()) : std::nullopt, entries);
  }

  void begin_question(const GameState& state) {
    require_legal(ground.variant(), state.position);
    ground.has_new_tables |= ground.tables.update();
    if (plain) plain->has_new_tables |= plain->tables.update();
    entries.begin_question(searching::Key::of(state.position));
  }

  [[nodiscard]] searching::Attempt attempt(const GameState& state) {
    return {ground, plain ? &*plain : nullptr, memory, state};
  }

  /// Nothing is proved of a position that has too many captures to list.
  [[nodiscard]] ProofResult attempt_after(const GameState& state, const Move& move, const ProofLimits& limits) {
    try {
      return attempt(ground.referee.after(state, move)).run(limits);
    } catch (const LimitExceeded&) {
      return {};
    }
  }

  std::size_t memory;
  searching::ProofTable entries;
  searching::ProofGround ground;
  std::optional<searching::ProofGround> plain;  ///< the same game without its draw rules, if it has any
};

// NOLINTBEGIN(performance-unnecessary-value-param): a prover keeps its own, and copies of a Tablebase share the tables
Prover::Prover(Referee referee, std::size_t memory) : state_(std::make_unique<State>(referee, std::nullopt, memory)) {}
Prover::Prover(Tablebase tablebase, std::size_t memory)
    : state_(std::make_unique<State>(tablebase.referee(), tablebase, memory)) {}
// NOLINTEND(performance-unnecessary-value-param)
Prover::Prover(Prover&&) noexcept = default;
Prover& Prover::operator=(Prover&&) noexcept = default;
Prover::~Prover() = default;

const Referee& Prover::referee() const { return state_->ground.referee; }

ProofResult Prover::prove(const GameState& state, const ProofLimits& limits) {
  state_->begin_question(state);
  ProofResult result = state_->attempt(state).run(limits);
  rank_proved_moves(result);
  return result;
}

ProofResult Prover::prove_moves(const GameState& state, std::span<const ProvedMove> moves, const ProofLimits& limits) {
  state_->begin_question(state);
  std::vector<Proof> without_rules(moves.size());
  ProofResult result{.moves = {moves.begin(), moves.end()}};
  const SearchLimits unlimited;
  const searching::SearchBudget clock(unlimited);
  const auto is_open = [](const ProvedMove& move) { return !move.proof.outcome(); };
  std::uint64_t nodes_left = limits.nodes.value_or(std::numeric_limits<std::uint64_t>::max());
  const auto has_more = [&] {
    return nodes_left > 0 && !limits.stop.stop_requested() && (!limits.seconds || clock.seconds() < *limits.seconds);
  };
  // Rounds of growing length, so that a move that cannot be decided does not starve the others.
  constexpr std::uint64_t longest_round = std::uint64_t{1} << 40;
  for (std::uint64_t round = 500; has_more() && std::ranges::any_of(result.moves, is_open);
       round = std::min(4 * round, longest_round)) {
    for (ProvedMove& move : result.moves) {
      if (!is_open(move) || !has_more()) continue;
      ProofLimits share = limits;
      share.nodes = std::min(round, nodes_left);
      if (limits.seconds) share.seconds = *limits.seconds - clock.seconds();
      const ProofResult reply = state_->attempt_after(state, move.move, share);
      Proof& plain = without_rules[&move - result.moves.data()];
      plain = together(plain, reversed(reply.without_rules));
      move.proof = together(move.proof, reversed(reply.proof));
      // An attempt that a thicket of captures has ended is charged in full, or it would be repeated without end.
      nodes_left -= is_open(move) ? *share.nodes : std::min(reply.nodes, nodes_left);
      result.nodes += reply.nodes;
      result.table_hits += reply.table_hits;
    }
  }
  if (!moves.empty()) result.proof = result.without_rules = Proof::of(Outcome::loss);
  for (const ProvedMove& move : result.moves) result.proof = choice_of(result.proof, move.proof);
  for (const Proof plain : without_rules) result.without_rules = choice_of(result.without_rules, plain);
  if (!state_->ground.has_rules) result.without_rules = result.proof;
  if (referee().rules().limit_kings_in(state.position)) result.without_rules = {};
  rank_proved_moves(result);
  return result;
}

Proof Prover::recalled(const GameState& state) const {
  const auto stored = [&](searching::Key key) {
    return state_->entries.find(key).value_or(searching::ProofEntry{}).proof;
  };
  const searching::ProofGround& ground = state_->ground;
  const Proof exact = stored(ground.key_of(state));
  return ground.only_counts_in(state.position) ? together(exact, or_drawn(stored(searching::Key::of(state.position))))
                                               : exact;
}

}  // namespace crownhead
