#include <fmt/format.h>

#include <atomic>

#include "cli/command.hpp"
#include "cli/json.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/platform/parallel.hpp"

namespace crownhead::cli {
namespace {

class PerftCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Count the lines of play of a given length"; }

  std::vector<Argument> arguments() override {
    return {{"DEPTH", &depth_, "The number of plies", "", true}, {"FEN", &fen_, "The position (the game's start)"}};
  }

  ExitStatus run(const Common& common) override {
    constexpr int max_depth = 64;
    if (*depth_ < 0 || *depth_ > max_depth) throw UsageError(fmt::format("DEPTH is a number from 0 to {}", max_depth));
    const int depth = static_cast<int>(*depth_);
    const Variant& variant = common.variant;
    const Referee referee(variant, RuleChoice(variant, common.draw_rules).for_fen(variant, fen_.value_or("")));
    const GameState state = fen_ ? parse_fen(referee, *fen_) : referee.start(variant.start());
    const MoveList moves = depth > 0 ? referee.moves(state) : MoveList();
    std::atomic<std::uint64_t> nodes = depth > 0 ? 0 : 1;
    with_threads(common.threads, [&] {
      parallel_for(moves.size(),
                   [&](std::size_t i) { nodes += perft(referee, referee.after(state, moves[i]), depth - 1); });
    });
    if (common.json) {
      print_json({{"fen", to_fen(referee, state)},
                  {"depth", depth},
                  {"nodes", nodes.load()},
                  {"draw_rules", referee.rules().name}});
    } else {
      print_line(std::to_string(nodes));
      if (referee.rules().any()) report(fmt::format("this is under the {} draw rules", referee.rules().name));
    }
    return ExitStatus::done;
  }

 private:
  std::optional<std::int64_t> depth_;
  std::optional<std::string> fen_;
};

}  // namespace

std::unique_ptr<Command> perft_command() { return std::make_unique<PerftCommand>(); }

}  // namespace crownhead::cli
