#include "crownhead/search/prover.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "crownhead/notation/fen.hpp"
#include "crownhead/platform/parallel.hpp"
#include "platform/machine.hpp"
#include "search/prover/attempt.hpp"
#include "search/prover/kept_work.hpp"
#include "search/prover/open_questions.hpp"
#include "search/prover/strategy_finder.hpp"

namespace crownhead {
namespace {

constexpr std::size_t least_proof_memory = std::size_t{1} << 10;
constexpr std::uint64_t most_proof_memory = std::uint64_t{64} << 30;
constexpr std::uint64_t longest_round = std::uint64_t{1} << 40;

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
    nodes = std::min(nodes, *limits.seconds * nodes_a_second * threads_meant(limits.threads));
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

Proof Prover::recalled(const GameState& state) const { return state_->ground.recalled(state).proof(); }

Strategy Prover::strategy(const GameState& state, Colour side, Outcome outcome, std::size_t memory,
                          const ProofLimits& limits) {
  using namespace searching;
  state_->begin_question(state);
  const Goal goal = goal_of(outcome);
  ProofGround* ground = &state_->ground;
  const auto search = [&](const GameState& at, Goal sought, std::optional<std::uint64_t> nodes) {
    Attempt attempt(*ground, state_->plain ? &*state_->plain : nullptr, state_->memory, at, sought);
    const ProofResult found = attempt.run({.nodes = nodes, .threads = limits.threads, .stop = limits.stop});
    if (limits.stop.stop_requested()) throw Cancelled("the search was stopped");
    // Small entries may have given way to others meanwhile. What is wanted is stored last, so that it stays.
    if (found.proof != Proof{}) ground->remember(at, found.proof);
    for (const auto& [move, proof] : found.moves) {
      if (reaches(proof, sought)) ground->remember(ground->referee.after(at, move), reversed(proof));
    }
  };
  // A draw that needs no count is shown with far fewer states without them.
  if (goal == Goal::draw && ground->only_counts_in(state.position)) {
    const bool is_to_move = side == state.position.to_move;
    search(state, is_to_move ? goal : opposed(goal), std::nullopt);
    const Proof plain = state_->plain->recalled({state.position}).proof();
    if (reaches(is_to_move ? plain : reversed(plain), goal)) ground = &*state_->plain;
  }
  return find_strategy(*ground, ground->has_rules ? state : GameState{state.position}, side, goal, memory, limits.stop,
                       search);
}

std::vector<OpenQuestion> Prover::open_questions(const GameState& state, std::size_t count) {
  state_->begin_question(state);
  if (recalled(state).outcome()) return {};
  const bool is_plain =
      state_->ground.only_counts_in(state.position) && !state_->plain->recalled({state.position}).proof().outcome();
  try {
    return is_plain ? searching::open_questions(*state_->plain, {state.position}, count)
                    : searching::open_questions(state_->ground, state, count);
  } catch (const searching::OutOfBudget&) {
    throw LimitExceeded("play from the position has too many captures to list");
  }
}

bool Prover::work_on(std::vector<OpenQuestion> questions, const ProofLimits& limits) {
  using namespace searching;
  const SearchLimits unlimited;
  const SearchBudget clock(unlimited);
  ProofGround* const plain = state_->plain ? &*state_->plain : nullptr;
  // Rounds of growing length, so that a question that cannot be answered does not starve the others.
  for (std::uint64_t round = 10'000; !questions.empty(); round = std::min(4 * round, longest_round)) {
    for (auto question = questions.begin(); question != questions.end();) {
      ProofLimits share = limits;
      share.nodes = round;
      if (limits.seconds) share.seconds = *limits.seconds - clock.seconds();
      if (limits.stop.stop_requested() || share.seconds.value_or(1) <= 0) return false;
      ProofGround& ground = question->follows_counts || plain == nullptr ? state_->ground : *plain;
      const Goal goal = goal_of(question->at_least);
      const Proof proof = Attempt(ground, plain, state_->memory, question->state, goal).run(share).proof;
      question = settles(proof, goal) ? questions.erase(question) : question + 1;
    }
  }
  return true;
}

void Prover::save(const std::filesystem::path& path, std::uint64_t most_bytes, WorkDone done) const {
  searching::save_work(path, referee(), state_->entries, most_bytes, done);
}

std::optional<WorkDone> Prover::load(const std::filesystem::path& path) {
  const std::optional<WorkDone> done = searching::load_work(path, referee(), state_->entries);
  state_->ground.has_new_tables |= done.has_value();
  if (state_->plain) state_->plain->has_new_tables |= done.has_value();
  return done;
}

}  // namespace crownhead
