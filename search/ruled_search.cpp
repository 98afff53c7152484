#include "crownhead/search/ruled_search.hpp"

#include "crownhead/notation/fen.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "rules/shortest_count.hpp"
#include "search/counted_tree.hpp"
#include "search/score.hpp"

namespace crownhead {
namespace {

class RuledRoot {
 public:
  RuledRoot(Searcher& searcher, const Referee& referee, const RuledTablebase* tables, const GameState& state,
            const SearchLimits& limits)
      : searcher_(searcher),
        referee_(referee),
        tables_(tables),
        state_(state),
        limits_(limits),
        budget_(limits),
        tree_(referee, tables) {
    for (const Move& move : referee.moves(state)) {
      if (!limits.only_moves.empty() && std::ranges::count(limits.only_moves, move) == 0) continue;
      moves_.push_back({move, state.plies_left() == 0 ? Proof::of(Outcome::draw)
                                                      : reversed(tree_.at_sight(referee.after(state, move), budget_))});
    }
    if (limits.only_moves.empty()) known_ = tree_.at_sight(state, budget_);
    for (const Move& move : limits.only_moves) {
      if (std::ranges::count(moves_, move, &ProvedMove::move) > 0) continue;
      throw IllegalMove("a move to search is not legal in the position");
    }
  }

  RuledSearchResult run(std::span<const Position> history) {
    SearchResult found;
    if (moves_.empty()) {
      found.ends_within = Plies{0};
    } else if (std::vector<Move> line = line_from_tables(); !line.empty()) {
      found.line = std::move(line);
    } else {
      look_ahead(0.1, first_look_nodes);
      found = search_plainly(history);
      if (limits_.until_proved) look_ahead(1, limits_.seconds || limits_.nodes ? ~std::uint64_t{0} : first_look_nodes);
    }
    RuledSearchResult result{restated(found)};
    result.wdl_without_rules = searched_all_ ? found.wdl : std::nullopt;
    explain(result);
    if (result.wdl && result.wdl_without_rules && result.wdl != result.wdl_without_rules && !result.rule) {
      result.rule = referee_.drawn_by(state_).value_or(DrawRule::unnamed);
    }
    return result;
  }

 private:
  static constexpr std::uint64_t first_look_nodes = 50'000;
  static constexpr std::size_t table_line_plies = 16;

  [[nodiscard]] Proof proof() const {
    if (moves_.empty()) return known_;
    Proof best = Proof::of(Outcome::loss);
    for (const ProvedMove& one : moves_) best = choice_of(best, one.proof);
    return together(best, known_);
  }

  /// Whether the move is not certainly worse than another, and keeps the result if one is known to.
  [[nodiscard]] bool is_choice(const ProvedMove& one) const {
    const Proof all = proof();
    const auto keeps = [&](const ProvedMove& other) { return other.proof.at_least == all.at_most; };
    return std::ranges::any_of(moves_, keeps) ? keeps(one) : one.proof.at_most >= std::max(all.at_least, Outcome::draw);
  }

  /// The beginning of the best play, if the position is won or lost and has its needs.
  [[nodiscard]] std::vector<Move> line_from_tables() const {
    std::vector<Move> line;
    if (tables_ == nullptr || proof().outcome().value_or(Outcome::draw) == Outcome::draw) return line;
    try {
      for (GameState at = state_; line.size() < table_line_plies && has_needs(at.position);) {
        std::vector<RuledMove> rated = rated_moves(*tables_, at);
        std::erase_if(rated, [&](const RuledMove& one) {
          return line.empty() && std::ranges::count(moves_, one.move, &ProvedMove::move) == 0;
        });
        if (rated.empty()) break;
        line.push_back(rated.front().move);
        at = rated.front().after;
      }
    } catch (const MissingRuledTable&) {  // NOLINT(bugprone-empty-catch): the line ends where the tables do
    } catch (const MissingTable&) {       // NOLINT(bugprone-empty-catch)
    }
    return line;
  }

  [[nodiscard]] bool has_needs(const Position& position) const {
    return position.has_both_sides() && position.piece_count() <= max_pieces &&
           tables_->has({Material::of(position), Metric::dtc});
  }

  /// Deepens until the result is certain, so that the first win that it finds is a quickest one.
  void look_ahead(double part, std::uint64_t most_nodes) {
    const ProofLimits share = budget_.share(part);
    const SearchLimits limits{
        .seconds = share.seconds, .nodes = std::min(most_nodes, share.nodes.value_or(most_nodes)), .stop = share.stop};
    searching::Budget budget(limits);
    const auto is_open = [&](const ProvedMove& one) {
      return !one.proof.outcome() && (limits_.every_move || (is_choice(one) && one.proof.at_most > sure_of()));
    };
    try {
      for (; looked_ahead_ < limits_.depth.value_or(max_search_depth) && std::ranges::any_of(moves_, is_open);
           ++looked_ahead_) {
        for (ProvedMove& one : moves_) {
          if (!is_open(one)) continue;
          one.proof =
              together(one.proof, reversed(tree_.prove(referee_.after(state_, one.move), looked_ahead_, budget)));
        }
      }
    } catch (const searching::OutOfBudget&) {  // NOLINT(bugprone-empty-catch): what is proved so far stands
    }
    budget_.count({.nodes = budget.nodes(), .table_hits = budget.table_hits()});
  }

  [[nodiscard]] Outcome sure_of() const {
    return std::ranges::max(moves_, {}, [](const ProvedMove& one) { return one.proof.at_least; }).proof.at_least;
  }

  SearchResult search_plainly(std::span<const Position> history) {
    const ProofLimits share = budget_.share(limits_.until_proved ? 0.75 : 1);
    SearchLimits limits = limits_;
    if (share.seconds) limits.seconds = std::max(*share.seconds, 0.0);
    limits.nodes = share.nodes;
    limits.only_moves.clear();
    for (const ProvedMove& one : moves_) {
      if (is_choice(one)) limits.only_moves.push_back(one.move);
    }
    searched_ = limits.only_moves;
    searched_all_ = searched_.size() == legal_moves(referee_.variant(), state_.position).size();
    if (searched_all_) limits.only_moves.clear();
    if (limits_.on_iteration) {
      limits.on_iteration = [&](const SearchResult& so_far) {
        learn(so_far);
        SearchResult told = restated(so_far);
        told.nodes += so_far.nodes;
        limits_.on_iteration(told);
      };
    }
    SearchResult found = searcher_.search(state_.position, limits, history);
    budget_.count({.nodes = found.nodes, .table_hits = found.table_hits});
    learn(found);
    return found;
  }

  /// Takes over those of the searcher's proofs that hold under the rules.
  void learn(const SearchResult& found) {
    if (state_.plies_left() == 0) return;
    for (ProvedMove& one : moves_) {
      if (std::ranges::count(searched_, one.move) == 0) continue;
      Proof plain{.at_most = found.proof.at_most};
      if (one.move == found.move && found.wdl) plain = found.proof;
      if (const auto rated = std::ranges::find(found.moves, one.move, &ProvedMove::move); rated != found.moves.end()) {
        plain = together(plain, rated->proof);
      }
      const Proof ruled = searching::under_rules(plain, referee_, state_.position);
      const bool in_time = ends_in_time(found) && (one.move == found.move || found.wdl == Outcome::loss);
      one.proof = together(one.proof, in_time && ruled != Proof{} ? plain : ruled);
    }
    known_.at_least =
        std::max(known_.at_least, searching::under_rules(found.proof, referee_, state_.position).at_least);
  }

  [[nodiscard]] bool ends_in_time(const SearchResult& found) const {
    return found.ends_within &&
           found.ends_within->count <= std::min(state_.plies_left(), shortest_count(referee_.rules()));
  }

  /// The searcher's line and guess, with what is certain under the rules.
  [[nodiscard]] SearchResult restated(const SearchResult& found) const {
    const Proof certain = proof();
    SearchResult result{.wdl = certain.outcome(),
                        .proof = certain,
                        .depth = found.depth,
                        .nodes = budget_.nodes(),
                        .table_hits = budget_.table_hits(),
                        .seconds = budget_.seconds()};
    if (!moves_.empty()) result.line = playable_line(found.line);
    if (!result.line.empty()) result.move = result.line.front();
    const bool is_plain = searched_all_ && found.wdl == result.wdl && result.move == found.move &&
                          ends_in_time(found) &&
                          searching::under_rules(found.proof, referee_, state_.position) != Proof{};
    if (is_plain || moves_.empty()) result.ends_within = found.ends_within;
    if (!result.wdl) {
      result.score = std::clamp(searching::within(certain, found.score), -max_guess_score, max_guess_score);
    } else {
      result.score =
          is_plain ? found.score : searching::signed_by(*result.wdl, moves_.empty() ? won_score : proved_score);
    }
    if (!limits_.every_move) return result;
    result.moves = moves_;
    for (ProvedMove& one : result.moves) one.proof = together(one.proof, {.at_most = certain.at_most});
    rank_by_proof(result.moves);
    return result;
  }

  /// As far as the referee lets it go; or another move, if one has since been proved better.
  [[nodiscard]] std::vector<Move> playable_line(std::vector<Move> line) const {
    if (!is_choice(*std::ranges::find(moves_, line.front(), &ProvedMove::move))) {
      return {std::ranges::find_if(moves_, [&](const ProvedMove& one) { return is_choice(one); })->move};
    }
    GameState at = referee_.after(state_, line.front());
    std::size_t plies = 1;
    while (plies < line.size() && at.plies_left() > 0 && !referee_.bars(at, line[plies]))
      at = referee_.after(at, line[plies++]);
    line.resize(plies);
    return line;
  }

  void explain(RuledSearchResult& result) const {
    if (tables_ == nullptr || !limits_.only_moves.empty() || !tables_->plain().find_wdl(state_.position)) return;
    result.wdl_without_rules = tables_->plain().wdl(state_.position);
    try {
      result.plies_to_spare = tables_->probe(state_).plies_to_spare;
      result.rule = deciding_rule(*tables_, state_);
    } catch (const MissingRuledTable&) {  // NOLINT(bugprone-empty-catch): they stay untold
    } catch (const MissingTable&) {       // NOLINT(bugprone-empty-catch)
    }
  }

  Searcher& searcher_;
  const Referee& referee_;
  const RuledTablebase* tables_;
  GameState state_;
  const SearchLimits& limits_;
  searching::Budget budget_;
  searching::CountedTree tree_;
  std::vector<ProvedMove> moves_;
  Proof known_;  ///< of the position as a whole
  int looked_ahead_ = 0;
  std::vector<Move> searched_;  ///< the moves that the searcher was given
  bool searched_all_ = false;
};

}  // namespace

RuledSearchResult search_under_rules(Searcher& searcher, const Referee& referee, const RuledTablebase* tables,
                                     const GameState& state, const SearchLimits& limits,
                                     std::span<const Position> history) {
  require_legal(referee.variant(), state.position);
  searching::require_sensible(limits);
  return RuledRoot(searcher, referee, tables, state, limits).run(history);
}

}  // namespace crownhead
