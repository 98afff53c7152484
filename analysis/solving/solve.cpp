#include "crownhead/analysis/solve.hpp"

#include <fmt/format.h>

#include <chrono>
#include <limits>
#include <mutex>

#include "analysis/solving/certificate_writer.hpp"
#include "analysis/solving/kept_search.hpp"
#include "analysis/solving/table_steps.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/search/learning.hpp"
#include "platform/file.hpp"
#include "platform/machine.hpp"

namespace crownhead {
namespace {

constexpr double for_ever = std::numeric_limits<double>::infinity();
/// A large table of proofs takes seconds to clear, so an easy position is first tried with a small one.
constexpr double first_try_seconds = 2;

std::uint64_t memory_allowed(std::uint64_t given) {
  return given > 0 ? std::min(given, machine_memory()) : default_memory();
}

/// Searches and builds in turns. Nobody knows beforehand which tables will pay, but if each set is built once the
/// search has taken as long, neither is ever more than a small multiple of what was needed.
class Solver {
 public:
  Solver(const Tablebase& tablebase, const GameState& state, const SolveOptions& options)
      : tablebase_(tablebase),
        state_(state),
        options_(options),
        memory_(memory_allowed(options.memory)),
        building_{.threads = options.threads,
                  .memory = memory_ - cache_for_solving(memory_).cache_bytes,
                  .on_progress = options.on_progress,
                  .stop = options.stop},
        kept_(tablebase, state, options.part ? options.part->number : 0) {
    for (const Move& move : tablebase.referee().moves(state)) moves_.push_back({move});
  }

  Solved run() {
    if (options_.part) return run_part(*options_.part);
    while (true) {
      std::optional<Plan> next = options_.builds ? next_tables(tablebase_, state_.position, building_) : std::nullopt;
      const double price = next ? next->seconds(options_.threads) : for_ever;
      if (2 * price > seconds_left()) next.reset();
      const double patience = next ? price : for_ever;
      if (patience > 8 * first_try_seconds && kept_.is_empty()) search(first_try_seconds);
      if (!is_done() && options_.builds) learn_for(std::min(patience, seconds_left()));
      if (!is_done() && seconds_left() > 0) search(patience);
      if (is_done() || !next) return finish();
      prover_.reset();
      if (options_.on_build) options_.on_build(*next);
      generate(*next, building_);
      tablebase_.refresh();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  [[nodiscard]] double seconds_left() const { return options_.seconds.value_or(for_ever) - seconds(); }

  [[nodiscard]] int threads() const { return threads_meant(options_.threads); }

  [[nodiscard]] bool is_done() const {
    const auto is_decided = [](const ProvedMove& move) { return move.proof.outcome().has_value(); };
    return proof_.outcome() && (!options_.moves || std::ranges::all_of(moves_, is_decided));
  }

  [[nodiscard]] ProofLimits limits_until(double end) {
    const double left = std::min(end - seconds(), seconds_left());
    return {.seconds = left < for_ever ? std::optional(left) : std::nullopt,
            .threads = options_.threads,
            .stop = options_.stop,
            .on_nodes = [this](std::uint64_t nodes) { count(nodes); }};
  }

  /// Larger tables decide most of what smaller ones have taught, so each search has a new table of proofs, as large as
  /// its time can fill. A fortress may take as much memory again, and the tablebase has its cache.
  Prover& new_prover(double patience) {
    prover_.reset();
    const double wanted = 32e6 * std::min(patience, seconds_left()) * threads();
    prover_.emplace(tablebase_,
                    static_cast<std::size_t>(std::clamp(wanted, 1e6, std::max(1e6, static_cast<double>(memory_) / 3))));
    const std::vector<Material> materials = tablebase_.plain().materials();
    table_pieces_ = materials.empty() ? 0 : materials.back().piece_count();
    tables_ = materials.size() + tablebase_.materials().size();
    search_began_ = saved_at_ = seconds();
    return *prover_;
  }

  /// A search of so many seconds is worth an evaluation that takes a small part of that.
  void learn_for(double patience) {
    constexpr int most_doublings = 3;
    LearningOptions learning{.threads = options_.threads, .focus = state_.position, .stop = options_.stop};
    const auto cost = [&] { return learning_cpu_seconds(tablebase_.variant(), learning.positions); };
    if (3 * cost() > patience * threads()) return;
    for (int doubled = 0; doubled < most_doublings && patience < for_ever && 16 * cost() < patience * threads();
         ++doubled)
      learning.positions *= 2;
    if (!has_more_to_learn(tablebase_, learning)) return;
    if (options_.on_learn) options_.on_learn(cost());
    learn_evaluation(tablebase_, learning);
  }

  void search(double patience) {
    Prover& prover = new_prover(patience);
    if (!std::exchange(has_resumed_, true)) {
      const WorkDone earlier = kept_.load_whole(prover);
      nodes_ += earlier.nodes + kept_.load_parts(prover);
      if (earlier.tables == tables_) search_began_ -= earlier.seconds;
    }
    // Work that was taken up again gets a moment, in which it may show what it had proved.
    const double end = std::max(search_began_ + patience, seconds() + std::min(patience, 0.1));
    if (!proof_.outcome()) take_in(prover.prove(state_, limits_until(end)));
    if (proof_.outcome() && !is_done()) take_in(prover.prove_moves(state_, moves_, limits_until(end)));
    heed_stop();
  }

  Solved run_part(SearchPart part) {
    constexpr std::size_t questions_each = 4;
    Prover& prover = new_prover(for_ever);
    kept_.load_whole(prover);
    const std::vector<OpenQuestion> all = prover.open_questions(state_, questions_each * part.of);
    std::vector<OpenQuestion> own;
    for (std::size_t nth = part.number - 1; nth < all.size(); nth += part.of) own.push_back(all[nth]);
    nodes_ += kept_.load_parts(prover);
    const bool is_complete = prover.work_on(own, limits_until(for_ever));
    heed_stop();
    save();
    return {{Rating::of(prover.recalled(state_)), state_}, is_complete, nodes_, seconds(), kept_.file()};
  }

  void heed_stop() {
    if (!options_.stop.stop_requested()) return;
    save();
    throw Cancelled("the search was stopped");
  }

  void take_in(const ProofResult& result) {
    proof_ = together(proof_, result.proof);
    if (result.without_rules.outcome()) without_rules_ = result.without_rules.outcome();
    for (const auto& [move, proof] : result.moves) {
      Proof& known = std::ranges::find(moves_, move, &ProvedMove::move)->proof;
      known = together(known, proof);
    }
    for (ProvedMove& move : moves_) move.proof.at_most = std::min(move.proof.at_most, proof_.at_most);
  }

  /// The thread that comes by when it is time does the saving, while the others search on.
  void count(std::uint64_t nodes) {
    nodes_ += nodes;
    const std::unique_lock turn(reporting_, std::try_to_lock);
    if (!turn) return;
    if (seconds() - saved_at_ >= options_.seconds_between_saves) save();
    if (options_.on_search)
      options_.on_search({together(proof_, prover_->recalled(state_)), nodes_, seconds(), table_pieces_});
  }

  void save() {
    saved_at_ = seconds();
    kept_.save(*prover_, {nodes_, seconds() - search_began_, tables_});
  }

  Solved finish() {
    if (prover_ && (!kept_.is_empty() || !is_done())) save();
    Solved solved{{Rating::of(proof_), state_}, is_done(), nodes_};
    Answer& answer = solved.answer;
    solved.kept_work = kept_.file();
    rank_by_proof(moves_);
    if (answer.value) {
      answer.source = ValueSource::search;
      if (proof_.at_least > Outcome::loss && !moves_.empty()) answer.proved_by = moves_.front().move;
    }
    if (tablebase_.rules().any() && without_rules_) {
      answer.without_rules = {*without_rules_};
      if (answer.value) answer.value->wdl_without_rules = without_rules_;
      if (answer.value && without_rules_ != answer.value->wdl) answer.rule = evident_rule(tablebase_.rules());
    }
    if (options_.moves) answer.moves = answered_moves(tablebase_.referee(), state_, moves_);
    if (options_.certificate && proof_ != Proof{}) {
      solved.certified_positions = write_certificate(*options_.certificate, tablebase_, *prover_, state_, proof_,
                                                     {.threads = options_.threads,
                                                      .memory = memory_ / 3,
                                                      .on_progress = options_.on_progress,
                                                      .stop = options_.stop});
    }
    solved.seconds = seconds();
    return solved;
  }

  const Tablebase& tablebase_;
  GameState state_;
  const SolveOptions& options_;
  std::uint64_t memory_;
  GenerateOptions building_;
  KeptSearch kept_;
  Clock::time_point start_ = Clock::now();

  Proof proof_;
  std::optional<Outcome> without_rules_;
  std::vector<ProvedMove> moves_;
  std::atomic<std::uint64_t> nodes_ = 0;

  std::optional<Prover> prover_;
  std::uint64_t tables_ = 0;  ///< how many it has
  int table_pieces_ = 0;
  double search_began_ = 0;
  bool has_resumed_ = false;
  std::mutex reporting_;  ///< for saving too, while threads search
  double saved_at_ = 0;
};

}  // namespace

TablebaseOptions cache_for_solving(std::uint64_t memory) {
  return {.cache_bytes = static_cast<std::size_t>(memory_allowed(memory) / 4)};
}

Solved solve(const Tablebase& tablebase, const GameState& state, const SolveOptions& options) {
  if (options.seconds && !(*options.seconds > 0)) throw InvalidInput("the time to solve in must be above 0");
  if (const std::optional<SearchPart> part = options.part) {
    if (part->number < 1 || part->number > part->of || part->of > SearchPart::most)
      throw InvalidInput(fmt::format("a part is from 1 to the number of parts, which is at most {}", SearchPart::most));
    if (options.moves || options.certificate) throw InvalidInput("a part proves no moves, and has no certificate");
    if (!may_write_in(tablebase.folder())) throw StorageError("cannot write in " + tablebase.folder().string());
  }
  if (options.certificate) {
    const std::filesystem::path path = std::filesystem::absolute(*options.certificate);
    if (std::filesystem::is_directory(path) || !std::filesystem::is_directory(path.parent_path()) ||
        !may_write_in(path.parent_path())) {
      throw StorageError(options.certificate->string() + " cannot be written");
    }
  }
  return Solver(tablebase, state, options).run();
}

}  // namespace crownhead
