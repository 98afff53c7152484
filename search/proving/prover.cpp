#include "crownhead/search/prover.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "crownhead/notation/fen.hpp"
#include "crownhead/platform/parallel.hpp"
#include "platform/machine.hpp"
#include "search/proving/attempt.hpp"

namespace crownhead {
namespace {

constexpr std::size_t least_proof_memory = std::size_t{1} << 10;
constexpr std::uint64_t most_proof_memory = std::uint64_t{64} << 30;

/// No move is better than its position.
void rank_proved_moves(ProofResult& result) {
  for (ProvedMove& move : result.moves) move.proof.at_most = std::min(move.proof.at_most, result.proof.at_most);
  rank_by_proof(result.moves);
}

/// Nothing is proved of a position that has too many captures to list.
ProofResult attempt_after(searching::ProofGround& ground, std::size_t memory, const Position& position,
                          const ProofLimits& limits) {
  std::optional<searching::Attempt> attempt;
  try {
    attempt.emplace(ground, memory, position);
  } catch (const LimitExceeded&) {
    return {};
  }
  return attempt->run(limits);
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
  State(Variant variant, const Tablebase* tables, std::size_t bytes)
      : tablebase(tables),
        memory(std::clamp<std::uint64_t>(bytes, least_proof_memory, most_proof_memory)),
        ground(std::move(variant), tables, memory) {}

  const Tablebase* tablebase;
  std::size_t memory;
  searching::ProofGround ground;
};

Prover::Prover(Variant variant, std::size_t memory)
    : state_(std::make_unique<State>(std::move(variant), nullptr, memory)) {}
Prover::Prover(const Tablebase& tablebase, std::size_t memory)
    : state_(std::make_unique<State>(tablebase.variant(), &tablebase, memory)) {}
Prover::Prover(Prover&&) noexcept = default;
Prover& Prover::operator=(Prover&&) noexcept = default;
Prover::~Prover() = default;

ProofResult Prover::prove(const Position& position, const ProofLimits& limits) {
  require_legal(state_->ground.variant, position);
  state_->ground.entries.begin_question(searching::Key::of(position));
  ProofResult result = searching::Attempt(state_->ground, state_->memory, position).run(limits);
  rank_proved_moves(result);
  return result;
}

ProofResult Prover::prove_moves(const Position& position, std::span<const ProvedMove> moves,
                                const ProofLimits& limits) {
  require_legal(state_->ground.variant, position);
  state_->ground.entries.begin_question(searching::Key::of(position));
  ProofResult result{.moves = {moves.begin(), moves.end()}};
  const SearchLimits unlimited;
  const searching::Budget clock(unlimited);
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
      const ProofResult reply = attempt_after(state_->ground, state_->memory, play(position, move.move), share);
      move.proof = together(move.proof, reversed(reply.proof));
      // An attempt that a thicket of captures has ended is charged in full, or it would be repeated without end.
      nodes_left -= is_open(move) ? *share.nodes : std::min(reply.nodes, nodes_left);
      result.nodes += reply.nodes;
      result.table_hits += reply.table_hits;
    }
  }
  if (!moves.empty()) result.proof = Proof::of(Outcome::loss);
  for (const ProvedMove& move : result.moves) result.proof = choice_of(result.proof, move.proof);
  rank_proved_moves(result);
  return result;
}

Proof Prover::recalled(const Position& position) const {
  return state_->ground.entries.find(searching::Key::of(position)).value_or(searching::ProofEntry{}).proof;
}

void Prover::refresh() { state_->ground.tables = searching::Tables(state_->tablebase); }

}  // namespace crownhead
