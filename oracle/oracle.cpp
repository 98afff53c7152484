#include "crownhead/oracle/oracle.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crownhead/platform/parallel.hpp"

namespace crownhead {
namespace {

Budget checked(Budget budget) {
  const double seconds = budget.proof_seconds.value_or(0);
  if (seconds >= 0 && seconds <= max_proof_seconds) return budget;
  throw InvalidInput(fmt::format("a proof may take from 0 to {:.0f} seconds, not {}", max_proof_seconds, seconds));
}

/// The tables of distances that look_up() turns to once it knows the outcome.
std::vector<TableId> distance_tables(const Tablebase& tablebase, const GameState& state, Question question) {
  const Position& position = state.position;
  std::vector<TableId> tables;
  if (!tablebase.variant().is_in_play(position)) return tables;
  if (question.line) tables.push_back({Material::of(position), metric_of_lines(tablebase)});
  if (question.dtw) tables.push_back({Material::of(position), Metric::dtw});
  const bool uses_counts = tablebase.rules().any() && (question.moves || state != tablebase.referee().start(position));
  if (question.dtc || uses_counts) tables.push_back({Material::of(position), Metric::dtc});
  return tables;
}

/// Adds what a search has found.
void add_proof(Rating& rating, Proof proof) {
  rating.proof = together(rating.proof, proof);
  if (!rating.value && rating.proof.outcome()) rating.value = {rating.proof.at_least};
}

/// All that the tables tell of a position, or of a move from it, where they cannot tell everything.
Rating partial_rating(const Tablebase& tablebase, const GameState& state, const Move* move = nullptr) {
  const auto value_in = [&](const Tablebase& tables) {
    return within_tables([&] { return move != nullptr ? tables.probe(state, *move) : tables.probe(state); });
  };
  const GameState judged = move != nullptr ? tablebase.referee().after(state, *move) : state;
  const Proof bounds = move != nullptr ? reversed(tablebase.bounds(judged)) : tablebase.bounds(judged);
  if (const std::optional<Value> value = bounds.outcome() ? value_in(tablebase) : std::nullopt)
    return Rating::of(*value);
  Rating rating = Rating::of(bounds);
  if (tablebase.rules().any() && tablebase.plain().find_wdl(judged.position))
    rating.without_rules = value_in(tablebase.plain());
  return rating;
}

double seconds_between(Budget::Clock::time_point from, Budget::Clock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}

}  // namespace

Oracle::Oracle(Tablebase tablebase, Budget budget) : on_demand_(std::move(tablebase), checked(std::move(budget))) {}

void Oracle::set_budget(Budget budget) {
  if (!budget.queue) budget.queue = this->budget().queue;
  on_demand_ = OnDemand(tablebase(), checked(std::move(budget)));
}

Answer Oracle::ask(const GameState& state, Question question) {
  budget().require_time();
  tablebase().refresh(std::chrono::seconds(1));  // for distances that somebody else has built
  try {
    return from_tables(state, question);
  } catch (const MissingTable& fault) {
    return beyond_tables(state, question, Obstacle::caught(fault));
  } catch (const LimitExceeded& fault) {
    return beyond_tables(state, question, Obstacle::caught(fault));
  }
}

Answer Oracle::from_tables(const GameState& state, Question question) const {
  const Tablebase& tables = tablebase();
  const auto ask = [&] {
    return on_demand_.answer([&] { return look_up(tables, state, question); },
                             distance_tables(tables, state, question));
  };
  if (!tables.rules().any() || !tables.variant().is_in_play(state.position)) return ask();

  // Where they are cheap, more tables tell the plies to spare, name the rule, or stand in for one that is too dear.
  const Material material = Material::of(state.position);
  const auto adds = [&](Metric metric) {
    return !tables.has({material, metric}) && on_demand_.try_for({material, metric});
  };
  try {
    const Answer answer = ask();
    const bool is_unnamed = answer.rule == DrawRule::unnamed;
    const bool has_dtw = is_unnamed && adds(Metric::dtw);
    const bool has_needs = (is_unnamed || answer.value->wdl != Outcome::draw) && adds(Metric::dtc);
    if (!has_dtw && !has_needs) return answer;
  } catch (const MissingTable& missing) {
    if (!missing.draw_rules.any() || tables.rules().limit_kings_in(state.position) ||
        tables.has({material, Metric::dtw}))
      throw;
    // The plain distances help only if this win happens to be short, so they get a small share of the budget.
    Budget share = budget();
    share.max_cpu_seconds /= 4;
    if (!OnDemand(tables, share).try_for({material, Metric::dtw})) throw;
  }
  return ask();
}

Answer Oracle::beyond_tables(const GameState& state, Question question, Obstacle obstacle) {
  Answer answer{partial_rating(tablebase(), state), state};
  if (answer.value) answer.source = ValueSource::table;
  std::vector<ProvedMove> moves;
  for (const Move& move : referee().moves(state)) moves.push_back({move});

  // A search gives no distance, but a draw has none to give.
  const auto lacks_distance = [&] {
    return (question.line || question.dtw || question.dtc) && answer.value && answer.value->wdl != Outcome::draw;
  };
  const bool searches = budget().searches() && !lacks_distance();
  if (searches) {
    std::ignore = prover_for(state.position);  // first, so that what it builds is not charged to the search
    const Budget::Clock::time_point start = Budget::Clock::now();
    const ProofResult result = prove(state);
    add_proof(answer, result.proof);
    if (answer.value && !answer.source) answer.source = ValueSource::search;
    if (tablebase().rules().any() && !answer.without_rules && result.without_rules.outcome()) {
      answer.without_rules = {result.without_rules.at_least};
    }
    if (!result.moves.empty()) moves = result.moves;
    const bool is_sure = !moves.empty() && moves[0].proof.at_least == answer.proof.at_least;
    if (is_sure && answer.value && answer.value->wdl != Outcome::loss) answer.proved_by = moves[0].move;
    if (question.moves && answer.value && !moves.empty()) {
      moves = prover_->prove_moves(state, moves, limits({}, seconds_between(start, Budget::Clock::now()))).moves;
    }
  }
  if (answer.value && answer.without_rules) {
    answer.value->wdl_without_rules = answer.without_rules->wdl;
    answer.value->dtw_without_rules = answer.without_rules->dtw;
    if (answer.without_rules->wdl != answer.value->wdl) answer.rule = evident_rule(tablebase().rules());
  }
  if (const std::optional<DrawRule> ended = referee().drawn_by(state)) answer.rule = ended;
  if (question.line && answer.proof == Proof::of(Outcome::draw)) answer.line = Line{};

  if (question.moves) {
    for (auto& [move, proof] : moves)
      proof = together(proof, reversed(tablebase().bounds(referee().after(state, move))));
    rank_by_proof(moves);
    answer.moves = answered_moves(referee(), state, moves);
    for (AnsweredMove& answered : *answer.moves) {
      const Proof proved = answered.proof;
      static_cast<Rating&>(answered) = partial_rating(tablebase(), state, &answered.move);
      add_proof(answered, proved);
    }
  }
  const bool lacks_moves = question.moves && !searches && !moves.empty();
  if (!answer.value || lacks_distance() || lacks_moves) answer.obstacle = std::move(obstacle);
  return answer;
}

Proof Oracle::bounds(const GameState& state) const {
  const Proof known = tablebase().bounds(state);
  if (known.outcome() || !budget().builds(state.position.piece_count())) return known;
  const auto outcome = within_tables([&] { return on_demand_.answer([&] { return tablebase().wdl(state); }); });
  return outcome ? Proof::of(*outcome) : tablebase().bounds(state);
}

ProofResult Oracle::prove(const GameState& state) {
  if (!budget().searches()) return {};
  Prover& prover = prover_for(state.position);
  try {
    const Budget::Clock::time_point start = Budget::Clock::now();
    ProofResult result = prover.prove(state, limits({}));
    const int threads = threads_meant(budget().threads);
    if (budget().proof_seconds) cpu_seconds_searched_ += threads * seconds_between(start, Budget::Clock::now());
    if (!result.proof.outcome()) budget().require_time();
    return result;
  } catch (const LimitExceeded&) {
    return {};  // a thicket of captures
  }
}

ProofResult Oracle::prove_moves(const GameState& state, const ProofResult& known, std::optional<std::uint64_t> nodes) {
  if (!budget().searches() || known.moves.empty()) return known;
  ProofResult result = prover_for(state.position).prove_moves(state, known.moves, limits(nodes));
  budget().require_time();
  result.proof = together(result.proof, known.proof);
  return result;
}

Proof Oracle::recalled(const GameState& state) const {
  return together(tablebase().bounds(state), prover_ ? prover_->recalled(state) : Proof{});
}

ProofLimits Oracle::limits(std::optional<std::uint64_t> nodes, double seconds_spent) const {
  // Only a board with a thicket of captures at every turn takes so long over so few nodes.
  constexpr double longest_brief_search = 10;
  const Budget& terms = budget();
  const double seconds = std::min(terms.proof_seconds.value_or(longest_brief_search) - seconds_spent,
                                  seconds_between(Budget::Clock::now(), terms.deadline));
  if (!nodes && terms.proof_seconds) return {.seconds = seconds, .threads = terms.threads, .stop = terms.stop};
  return {.seconds = seconds, .nodes = nodes.value_or(brief_proof_nodes), .stop = terms.stop};
}

Prover& Oracle::prover_for(const Position& position) {
  budget().require_time();
  if (budget().before_long_work) budget().before_long_work();
  constexpr int most_quick_pieces = 7;
  const int most = std::min({position.piece_count() - 1, most_quick_pieces, budget().most_pieces_built});
  if (budget().proof_seconds && budget().builds(2) && most > supported_pieces_) {
    const auto builds = [&](int pieces, const DrawRules& rules) {
      try {
        return on_demand_.try_for(
            {.materials = materials_up_to(tablebase().variant(), pieces), .dtc = rules.any(), .draw_rules = rules});
      } catch (const LimitExceeded&) {
        return false;
      }
    };
    int pieces = most;
    while (pieces >= 2 && !builds(pieces, {})) --pieces;
    while (pieces >= 2 && tablebase().rules().any() && !builds(pieces, tablebase().rules())) --pieces;
    supported_pieces_ = most;
  }
  // Learning that a deadline has cut short is not tried again.
  if (budget().proof_seconds && budget().builds(2) && std::exchange(may_learn_, false))
    may_learn_ = on_demand_.try_to_learn(cpu_seconds_searched_);
  if (!prover_) prover_.emplace(tablebase(), std::min(proof_memory_for(limits({})), budget().proof_memory));
  return *prover_;
}

}  // namespace crownhead
