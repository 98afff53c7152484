#include "explorer/proof_endpoint.hpp"

#include <nlohmann/json.hpp>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/search/search.hpp"
#include "explorer/endpoints.hpp"

namespace crownhead::explorer {
namespace {

constexpr double seconds_a_turn = 1.5;
constexpr std::uint64_t nodes_a_guess = 100'000;

/// A proof ends in tables, and these take a second or so.
void build_smallest(const Inquiry& inquiry) {
  const int pieces = inquiry.variant().board().square_count() <= 32 ? 5 : 4;
  try {
    for (const Material material : materials_up_to(inquiry.variant(), pieces)) {
      if (!inquiry.tablebase.has({material})) inquiry.require({material});
    }
  } catch (const TablesNeeded&) {
    return;
  }
}

Json guess_json(const Tablebase& tablebase, const Position& position) {
  Searcher searcher(tablebase, {.memory = std::size_t{4} << 20});
  const SearchResult result = searcher.search(position, {.seconds = seconds_a_turn, .nodes = nodes_a_guess});
  if (!result.move) return nullptr;
  return {{"move", move_text(tablebase.variant(), position, *result.move)}, {"score", result.score}};
}

}  // namespace

Json proof_body(Collection& collection, const Inquiry& inquiry, const Position& position) {
  const double seconds = std::min(seconds_a_turn, collection.options().proof_seconds);
  if (seconds == 0) throw Refusal(403, "forbidden", "this server makes no proofs; see crownhead serve --prove");
  build_smallest(inquiry);
  const ProofResult result = collection.proof_desk().go_on(inquiry.tablebase, position, seconds, inquiry.deadline);
  Json moves = Json::array();
  for (const ProvedMove& proved : result.moves) {
    moves.push_back({{"move", move_text(inquiry.variant(), position, proved.move)},
                     {"at_least", name_of(proved.proof.at_least)},
                     {"at_most", name_of(proved.proof.at_most)}});
  }
  return {{"fen", to_fen(inquiry.variant(), position)},
          {"at_least", name_of(result.proof.at_least)},
          {"at_most", name_of(result.proof.at_most)},
          {"moves", std::move(moves)},
          {"nodes", result.nodes},
          {"guess", result.proof.outcome() ? Json() : guess_json(inquiry.tablebase, position)}};
}

}  // namespace crownhead::explorer
