#include "analysis/solutions/proved_choice.hpp"

#include <algorithm>

namespace crownhead {
namespace {

// For each move of a solution, so they are small.
constexpr std::uint64_t nodes_for_rivals = 20'000;
constexpr std::uint64_t nodes_for_a_choice = 20'000;
constexpr std::size_t memory_for_a_choice = std::size_t{2} << 20;

}  // namespace

ProvedChoice::ProvedChoice(Oracle& oracle) : oracle_(oracle), searcher_(oracle.tablebase(), {memory_for_a_choice}) {}

const ProvedChoice::Moves& ProvedChoice::moves(const GameState& state, Outcome outcome) {
  if (const auto found = moves_.find(state); found != moves_.end()) return found->second;
  const Referee& referee = oracle_.referee();
  ProofResult known;
  for (const Move& move : referee.moves(state)) {
    known.moves.push_back(
        {move, together({.at_most = outcome}, reversed(oracle_.recalled(referee.after(state, move))))});
  }
  const auto is_sound = [&](const ProvedMove& move) { return move.proof.at_least == outcome; };
  if (known.moves.size() == 1) known.moves[0].proof = Proof::of(outcome);
  if (std::ranges::none_of(known.moves, is_sound)) known = oracle_.prove(state);
  // Whether the key is the only one matters most.
  known = oracle_.prove_moves(state, known, moves_.empty() ? brief_proof_nodes : nodes_for_rivals);
  Moves moves{.only_move = first_is_only_move(known.moves)};
  for (const ProvedMove& move : known.moves) {
    if (is_sound(move)) moves.sound.push_back(move.move);
  }
  return moves_[state] = std::move(moves);
}

std::optional<Move> ProvedChoice::best(const GameState& state, Outcome outcome, std::span<const Position> earlier) {
  std::vector<Move> sound = moves(state, outcome).sound;
  if (outcome != Outcome::draw) {
    std::erase_if(sound, [&](const Move& move) { return std::ranges::count(earlier, play(state.position, move)) > 0; });
  }
  if (sound.size() < 2) return sound.empty() ? std::nullopt : std::optional(sound.front());
  const SearchLimits limits{.nodes = nodes_for_a_choice, .stop = oracle_.budget().stop, .only_moves = std::move(sound)};
  return searcher_.search(state, limits, earlier).move;
}

}  // namespace crownhead
