// The checker of certificates. It trusts the referee, the tables and the reading of the text, and knows no search.
//
// A strategy gives its side a move in each of a list of positions. It is sound if, after that move and any reply, the
// game is again in the list, or has ended well, or has come to a table that promises the goal. Then a side that holds
// can never lose. A side that wins must also get somewhere, so its positions may lead only to earlier lines.

#include "crownhead/verify/certificate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/platform/parallel.hpp"
#include "platform/machine.hpp"
#include "verify/certificate_text.hpp"

namespace crownhead {
namespace {

using checking::Instruction;
using checking::StatedProof;
using checking::StatedStrategy;

class StrategyCheck {
 public:
  /// The instructions are in the order of their states. Only the tables of the `named` materials are believed.
  StrategyCheck(const Tablebase& tablebase, const std::set<Material>& named, const StatedStrategy& strategy)
      : tablebase_(tablebase), referee_(tablebase.referee()), named_(named), strategy_(strategy) {}

  /// Throws InvalidInput unless the strategy reaches its goal from the root.
  void run(const GameState& root, const StopToken& stop) const {
    constexpr std::size_t per_task = 1024;
    const std::vector<Instruction>& all = strategy_.instructions;
    parallel_for((all.size() + per_task - 1) / per_task, [&](std::size_t task) {
      if (stop.stop_requested()) throw Cancelled("the check was stopped");
      for (std::size_t nth = task * per_task; nth < std::min(all.size(), (task + 1) * per_task); ++nth)
        require_safe(referee_.after(all[nth].state, all[nth].move), &all[nth]);
    });
    require_safe(root, nullptr);
  }

 private:
  /// `from` is the instruction that has led here, and null at the root.
  void require_safe(const GameState& state, const Instruction* from) const {
    const bool is_own = state.position.to_move == strategy_.side;
    const Instruction* const listed = is_own ? instruction_for(state) : nullptr;
    const bool goes_round = listed != nullptr && from != nullptr && listed->line >= from->line;
    if (listed != nullptr && (!goes_round || strategy_.goal != Outcome::win)) return;
    if (is_enough(state, by_table(state))) return;

    const MoveList moves = referee_.moves(state);
    if (moves.empty() && is_enough(state, Proof::of(referee_.final_outcome(state)))) return;
    if (moves.empty()) refuse(state, from, "where the game is over, and has gone worse than is claimed");
    if (goes_round) refuse(state, from, "which is not on an earlier line, so the win may never come");
    if (is_own) refuse(state, from, "for which there is no move in the strategy, and no table that is good enough");
    for (const Move& reply : moves) require_safe(referee_.after(state, reply), from);
  }

  [[nodiscard]] const Instruction* instruction_for(const GameState& state) const {
    const auto found = std::ranges::lower_bound(strategy_.instructions, state, {}, &Instruction::state);
    return found != strategy_.instructions.end() && found->state == state ? &*found : nullptr;
  }

  [[nodiscard]] Proof by_table(const GameState& state) const {
    return named_.contains(Material::of(state.position)) ? tablebase_.bounds(state) : Proof{};
  }

  /// `proof` is for the side to move.
  [[nodiscard]] bool is_enough(const GameState& state, Proof proof) const {
    return (state.position.to_move == strategy_.side ? proof : reversed(proof)).at_least >= strategy_.goal;
  }

  [[noreturn]] void refuse(const GameState& state, const Instruction* from, std::string_view fault) const {
    const std::string origin = from != nullptr ? fmt::format("line {}: the move", from->line) : "the position";
    throw InvalidInput(fmt::format("{} can lead to {}, {}", origin, to_fen(referee_, state), fault));
  }

  const Tablebase& tablebase_;
  const Referee& referee_;
  const std::set<Material>& named_;
  const StatedStrategy& strategy_;
};

/// Returns their materials. Throws InvalidInput unless the folder's tables, and all they rest on, are those named.
std::set<Material> require_same_tables(const Tablebase& tablebase, const std::vector<NamedTable>& named,
                                       const VerifyOptions& options) {
  std::set<Material> materials;
  bool has_ruled = false;
  for (const auto& [table, is_under_rules, digest] : named) {
    const Tablebase& owner = is_under_rules ? tablebase : tablebase.plain();
    if (!owner.has(table)) throw owner.missing(table);
    materials.insert(table.material);
    has_ruled = has_ruled || is_under_rules || table.metric != Metric::wdl;
  }
  const std::vector<NamedTable> found = named_tables(has_ruled ? tablebase : tablebase.plain(), materials, options);
  for (const NamedTable& one : named) {
    if (std::ranges::count(found, one) > 0) continue;
    throw InvalidInput(fmt::format("the folder's {} is not the table that the certificate rests on: the digests differ",
                                   file_name(one.table)));
  }
  for (const NamedTable& one : found) {
    if (materials.contains(one.table.material)) continue;
    throw InvalidInput(fmt::format("its tables rest on {}, which it does not name", file_name(one.table)));
  }
  return materials;
}

Proof proof_of(const Tablebase& tablebase, StatedProof& stated, const VerifyOptions& options) {
  const std::set<Material> named = require_same_tables(tablebase, stated.tables, options);
  const Position& root = stated.root.position;
  Proof proof;
  for (StatedStrategy& strategy : stated.strategies) {
    // Counts only ever turn a result into a draw, so whoever holds without them holds with them too.
    if (strategy.ignores_counts && (strategy.goal == Outcome::win || stated.rules.limit_kings_in(root)))
      throw InvalidInput("only a draw can be shown without the counts, and not under a king limit");
    for (const Instruction& instruction : strategy.instructions) {
      if (instruction.state.position.to_move == strategy.side) continue;
      throw InvalidInput(fmt::format("line {}: the other side is to move", instruction.line));
    }
    std::ranges::sort(strategy.instructions, {}, &Instruction::state);
    with_threads(options.threads, [&] {
      StrategyCheck(strategy.ignores_counts ? tablebase.plain() : tablebase, named, strategy)
          .run(strategy.ignores_counts ? GameState{root} : stated.root, options.stop);
    });
    const Proof shown{.at_least = strategy.goal};
    proof = together(proof, strategy.side == root.to_move ? shown : reversed(shown));
  }
  return proof;
}

}  // namespace

CertificateReport check_certificate(const Tablebase& tablebase, ByteSource text, std::string_view draw_rules,
                                    const VerifyOptions& options) {
  const DrawRules chosen = RuleChoice(tablebase.variant(), draw_rules).for_positions();
  CertificateReport report;
  try {
    StatedProof stated = checking::read_certificate(tablebase.variant(), std::move(text),
                                                    options.memory > 0 ? options.memory : default_memory());
    const Tablebase tables = tablebase.plain().under(stated.rules);
    report = {
        .fen = to_fen(tables.referee(), stated.root), .draw_rules = stated.rules.name, .tables = stated.tables.size()};
    for (const StatedStrategy& strategy : stated.strategies) report.positions += strategy.instructions.size();
    if (draw_rules != "auto" && chosen.name != stated.rules.name)
      throw InvalidInput(fmt::format("its draw rules are {}, not {}", stated.rules.name, chosen.name));
    report.proof = proof_of(tables, stated, options);
  } catch (const LimitExceeded&) {
    throw;
  } catch (const InvalidInput& fault) {
    report.fault = fault.what();
  }
  return report;
}

}  // namespace crownhead
