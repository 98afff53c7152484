#include "analysis/solving/certificate_writer.hpp"

#include <fmt/format.h>

#include "compression/bytes.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "platform/file.hpp"
#include "platform/machine.hpp"
#include "verify/certificate_text.hpp"

namespace crownhead {
namespace {

std::vector<Strategy> strategies_for(Prover& prover, const GameState& state, Proof proof,
                                     const VerifyOptions& options) {
  std::vector<Strategy> strategies;
  const Colour mover = state.position.to_move;
  for (const auto& [side, outcome] : {std::pair(mover, proof.at_least), {opponent(mover), reversed(proof.at_most)}}) {
    if (outcome == Outcome::loss) continue;
    strategies.push_back(
        prover.strategy(state, side, outcome, options.memory, {.threads = options.threads, .stop = options.stop}));
  }
  return strategies;
}

/// Gathers lines, and writes them a megabyte at a time.
class LineWriter {
 public:
  explicit LineWriter(const File& file) : file_(file) {}

  void add(std::string_view line) {
    text_.append(line) += '\n';
    if (text_.size() >= 1 << 20) flush();
  }
  void flush() {
    file_.write(written_, {reinterpret_cast<const std::uint8_t*>(text_.data()), text_.size()});
    written_ += text_.size();
    text_.clear();
  }

 private:
  const File& file_;
  std::string text_;
  std::uint64_t written_ = 0;
};

void add_strategy(LineWriter& lines, const Referee& ruled, const Strategy& strategy) {
  const Referee referee = strategy.follows_counts ? ruled : Referee(ruled.variant());
  lines.add(fmt::format("strategy {} {}{}", name_of(strategy.side), strategy.outcome == Outcome::win ? "wins" : "holds",
                        ruled.rules().any() && !strategy.follows_counts ? " without-counts" : ""));
  for (const auto& [state, move] : strategy.moves)
    lines.add(to_fen(referee, state) + ' ' + move_text(referee.variant(), state.position, move));
}

}  // namespace

std::uint64_t write_certificate(const std::filesystem::path& path, const Tablebase& tablebase, Prover& prover,
                                const GameState& state, Proof proof, const VerifyOptions& options) {
  const std::vector<Strategy> strategies = strategies_for(prover, state, proof, options);
  std::set<Material> materials;
  std::uint64_t positions = 0;
  bool reads_ruled_tables = false;
  for (const Strategy& strategy : strategies) {
    materials.insert(strategy.tables.begin(), strategy.tables.end());
    positions += strategy.moves.size();
    reads_ruled_tables = reads_ruled_tables || strategy.follows_counts;
  }
  const std::vector<NamedTable> tables =
      named_tables(reads_ruled_tables ? tablebase : tablebase.plain(), materials, options);

  replace_file(path, [&](const File& file) {
    LineWriter lines(file);
    lines.add(checking::certificate_line);
    lines.add(checking::variant_line(tablebase.variant()));
    lines.add(checking::rules_line(tablebase.rules()));
    lines.add("position " + to_fen(tablebase.referee(), state));
    for (const NamedTable& table : tables) lines.add(checking::table_line(table));
    for (const Strategy& strategy : strategies) add_strategy(lines, tablebase.referee(), strategy);
    lines.add("end");
    lines.flush();
  });
  return positions;
}

std::filesystem::path write_certificate_in(const std::filesystem::path& folder, Oracle& oracle, const GameState& state,
                                           Proof proof) {
  const Budget& budget = oracle.budget();
  std::filesystem::path path =
      folder / fmt::format("{}-{}.txt", oracle.referee().variant().name(), file_stem_for(oracle.referee(), state));
  create_folder(folder);
  write_certificate(
      path, oracle.tablebase(), oracle.prover_for(state.position), state, proof,
      {.threads = budget.threads, .memory = default_memory(), .on_progress = budget.on_progress, .stop = budget.stop});
  return path;
}

std::string file_stem_for(const Referee& referee, const GameState& state) {
  const std::string text = to_fen(referee, state) + ' ' + referee.rules().name;
  return fmt::format("{:016x}", checksum({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}));
}

}  // namespace crownhead
