#include "analysis/solutions/proved_choice.hpp"

#include <algorithm>

#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

// For each move of a solution, so they are small.
constexpr std::uint64_t nodes_for_rivals = 20'000;
constexpr std::uint64_t nodes_for_a_choice = 20'000;
constexpr std::size_t memory_for_a_choice = std::size_t{2} << 20;

}  // namespace

ProvedChoice::ProvedChoice(Valuer& valuer) : valuer_(valuer), searcher_(valuer.tablebase(), {memory_for_a_choice}) {}

const ProvedChoice::Moves& ProvedChoice::moves(const Position& position, Outcome outcome) {
  if (const auto found = moves_.find(position); found != moves_.end()) return found->second;
  Prover& prover = valuer_.prover_for(position);
  std::vector<ProvedMove> proved;
  for (const Move& move : legal_moves(valuer_.tablebase().variant(), position)) {
    proved.push_back({move, together({.at_most = outcome}, reversed(prover.recalled(play(position, move))))});
  }
  const auto is_sound = [&](const ProvedMove& move) { return move.proof.at_least == outcome; };
  if (proved.size() == 1) proved[0].proof = Proof::of(outcome);
  if (std::ranges::none_of(proved, is_sound)) proved = valuer_.prove(position).moves;
  // Whether the key is the only one matters most.
  const std::uint64_t nodes = moves_.empty() ? brief_proof_nodes : nodes_for_rivals;
  proved = prover.prove_moves(position, proved, {.nodes = nodes, .stop = valuer_.terms().stop}).moves;
  Moves moves{.only_move = first_is_only_move(proved)};
  for (const ProvedMove& move : proved) {
    if (is_sound(move)) moves.sound.push_back(move.move);
  }
  return moves_[position] = std::move(moves);
}

std::optional<Move> ProvedChoice::best(const Position& position, Outcome outcome, std::span<const Position> earlier) {
  std::vector<Move> sound = moves(position, outcome).sound;
  if (outcome != Outcome::draw) {
    std::erase_if(sound, [&](const Move& move) { return std::ranges::count(earlier, play(position, move)) > 0; });
  }
  if (sound.size() < 2) return sound.empty() ? std::nullopt : std::optional(sound.front());
  const SearchLimits limits{.nodes = nodes_for_a_choice, .stop = valuer_.terms().stop, .only_moves = std::move(sound)};
  return searcher_.search(position, limits, earlier).move;
}

}  // namespace crownhead
