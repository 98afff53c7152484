#include "crownhead/search/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "crownhead/notation/fen.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "search/root.hpp"

namespace crownhead {
namespace {

/// The legal moves that the limits allow, in their usual order. There may be many thousands of each.
std::vector<Move> allowed_moves(const MoveList& legal, std::vector<Move> only) {
  std::vector<Move> moves(legal.begin(), legal.end());
  if (only.empty()) return moves;
  const auto key = [](const Move& move) { return std::tuple(move.captured, move.from, move.to, move.crowns); };
  std::ranges::sort(only, {}, key);
  only.erase(std::unique(only.begin(), only.end()), only.end());
  std::erase_if(moves, [&](const Move& move) { return !std::ranges::binary_search(only, key(move), {}, key); });
  if (moves.size() < only.size()) throw IllegalMove("a move to search is not legal in the position");
  return moves;
}

}  // namespace

void searching::require_sensible(const SearchLimits& limits) {
  if (limits.depth && (*limits.depth < 1 || *limits.depth > max_search_depth)) {
    throw InvalidInput(fmt::format("the depth must be from 1 to {} plies, not {}", max_search_depth, *limits.depth));
  }
  if (limits.seconds && (std::isnan(*limits.seconds) || *limits.seconds < 0)) {
    throw InvalidInput(fmt::format("the time must be 0 seconds or more, not {}", *limits.seconds));
  }
}

struct Searcher::State {
  State(Variant variant, const Tablebase* tables, const SearcherOptions& options)
      : knowledge(std::move(variant), tables, options) {}

  searching::Knowledge knowledge;
};

Searcher::Searcher(Variant variant, const SearcherOptions& options)
    : state_(std::make_unique<State>(std::move(variant), nullptr, options)) {}
Searcher::Searcher(const Tablebase& tablebase, const SearcherOptions& options)
    : state_(std::make_unique<State>(tablebase.variant(), &tablebase, options)) {}
Searcher::Searcher(Searcher&&) noexcept = default;
Searcher& Searcher::operator=(Searcher&&) noexcept = default;
Searcher::~Searcher() = default;

const Variant& Searcher::variant() const { return state_->knowledge.variant; }

SearchResult Searcher::search(const Position& position, const SearchLimits& limits, std::span<const Position> history) {
  require_legal(variant(), position);
  searching::require_sensible(limits);
  searching::Budget budget(limits);
  const std::vector<Move> moves = allowed_moves(legal_moves(variant(), position), limits.only_moves);
  if (moves.empty()) {
    const Outcome outcome = variant().outcome_without_moves();
    return {.score = searching::signed_by(outcome, won_score),
            .wdl = outcome,
            .proof = Proof::of(outcome),
            .ends_within = Plies{0}};
  }
  state_->knowledge.transpositions.begin_search();
  return searching::Root(state_->knowledge, budget, position, moves, limits, history).run();
}

void Searcher::clear() { state_->knowledge.clear(); }

}  // namespace crownhead
