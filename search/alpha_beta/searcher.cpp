#include "crownhead/search/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "crownhead/notation/fen.hpp"
#include "search/alpha_beta/root.hpp"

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

void require_sensible(const SearchLimits& limits) {
  if (limits.depth && (*limits.depth < 1 || *limits.depth > max_search_depth)) {
    throw InvalidInput(fmt::format("the depth must be from 1 to {} plies, not {}", max_search_depth, *limits.depth));
  }
  if (limits.seconds && (std::isnan(*limits.seconds) || *limits.seconds < 0)) {
    throw InvalidInput(fmt::format("the time must be 0 seconds or more, not {}", *limits.seconds));
  }
}

/// Adds what the tables and the rules tell of the difference that the draw rules make.
void compare_with_plain_game(const searching::Game& game, const GameState& state, bool has_all_moves,
                             SearchResult& result) {
  const bool is_decisive = result.wdl.value_or(Outcome::draw) != Outcome::draw;
  if (is_decisive && game.only_counts_in(state.position)) result.wdl_without_rules = result.wdl;
  const std::optional<Tablebase>& tablebase = game.tables.tablebase();
  if (const auto plain = tablebase && has_all_moves ? tablebase->plain().find_wdl(state.position) : std::nullopt) {
    result.wdl_without_rules = plain;
    if (result.wdl && tablebase->find_wdl(state)) {
      try {
        result.plies_to_spare = tablebase->probe(state).plies_to_spare;
        result.rule = deciding_rule(*tablebase, state);
      } catch (const MissingTable&) {  // NOLINT(bugprone-empty-catch): they stay untold
      }
    }
  }
  if (result.wdl && result.wdl_without_rules && result.wdl != result.wdl_without_rules && !result.rule) {
    result.rule =
        game.referee.drawn_by(state).value_or(result.wdl == Outcome::draw ? DrawRule::unnamed : DrawRule::king_limit);
  }
}

SearchResult finished_game(Outcome outcome) {
  return {.score = searching::signed_by(outcome, won_score),
          .wdl = outcome,
          .proof = Proof::of(outcome),
          .ends_within = outcome != Outcome::draw ? std::optional(Plies{0}) : std::nullopt};
}

}  // namespace

struct Searcher::State : searching::Knowledge {
  using Knowledge::Knowledge;
};

Searcher::Searcher(Referee referee, const SearcherOptions& options)
    : state_(std::make_unique<State>(std::move(referee), std::nullopt, options)) {}
Searcher::Searcher(Tablebase tablebase, const SearcherOptions& options) {
  Referee referee = tablebase.referee();
  state_ = std::make_unique<State>(std::move(referee), std::move(tablebase), options);
}
Searcher::Searcher(Searcher&&) noexcept = default;
Searcher& Searcher::operator=(Searcher&&) noexcept = default;
Searcher::~Searcher() = default;

const Referee& Searcher::referee() const { return state_->game.referee; }

SearchResult Searcher::search(const GameState& state, const SearchLimits& limits, std::span<const Position> history) {
  require_legal(variant(), state.position);
  require_sensible(limits);
  searching::SearchBudget budget(limits);
  const MoveList allowed = referee().moves(state);
  const std::vector<Move> moves = allowed_moves(allowed, limits.only_moves);
  state_->game.tables.update();
  state_->transpositions.begin_search();
  SearchResult result = moves.empty() ? finished_game(referee().final_outcome(state))
                                      : searching::Root(*state_, budget, state, moves, limits, history).run();
  if (state_->game.has_rules) compare_with_plain_game(state_->game, state, moves.size() == allowed.size(), result);
  return result;
}

void Searcher::clear() { state_->clear(); }

}  // namespace crownhead
