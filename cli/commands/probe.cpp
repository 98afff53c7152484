#include <fmt/core.h>

#include <iostream>

#include "crownhead/cli/answer.hpp"
#include "crownhead/cli/building.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/text.hpp"

namespace crownhead::cli {
namespace {

class ProbeCommand : public Command {
 public:
  [[nodiscard]] std::string name() const override { return "probe"; }
  [[nodiscard]] std::string summary() const override { return "Look positions up, building small tables as needed"; }

  std::vector<Argument> arguments() override {
    return {{"FEN", &fens_, "Positions such as W:WK19,K23:B12,K28, or - for one a line on standard input", "", true},
            {"--moves", &moves_, "Add every move, best first"},
            {"--line", &line_, "Add the best play to the end of the game"},
            {"--no-generate", &no_generate_, "Never build a table"}};
  }

  ExitStatus run(const Common& common) override {
    const Tablebase tablebase(common.folder, common.variant);
    OnDemand tables(tablebase, on_demand_options(common, !no_generate_));
    ExitStatus status = ExitStatus::done;
    const auto probe = [&](std::string_view input) {
      try {
        const Position position = parse_fen(common.variant, input);
        show(common, tables.answer([&] { return look_up(tablebase, position); }));
      } catch (const Error& fault) {
        if (common.json) print_json({{"input", input}, {"error", fault.what()}});
        if (!common.json) report(fmt::format("{}: {}", excerpt(input), fault.what()));
        status = std::max(status, status_of(fault));
      }
    };
    for (const std::string& fen : fens_) {
      if (fen != "-") {
        probe(fen);
        continue;
      }
      for (std::string line; std::getline(std::cin, line); flush_output()) {
        if (!trimmed(line).empty()) probe(line);
      }
    }
    return status;
  }

 private:
  [[nodiscard]] Answer look_up(const Tablebase& tablebase, const Position& position) const {
    Answer answer{position};
    if (line_) answer.line = best_line(tablebase, position);
    if (moves_) answer.moves = rated_moves(tablebase, position);
    answer.value = tablebase.probe(position);
    return answer;
  }

  void show(const Common& common, const Answer& answer) {
    if (common.json) {
      print_json(answer_json(common.variant, answer));
    } else {
      if (std::exchange(shown_, true)) print_line("");
      print_answer(common.variant, answer);
    }
    if (answer.line && answer.line->drawn_by_rule_at) {
      report(fmt::format(
          "warning: under official {} rules this line is drawn at ply {}, after {} plies with no capture "
          "and no man move",
          common.variant.name(), answer.line->drawn_by_rule_at->count, common.variant.customs().quiet_ply_limit));
    }
  }

  std::vector<std::string> fens_;
  bool moves_ = false;
  bool line_ = false;
  bool no_generate_ = false;
  bool shown_ = false;
};

}  // namespace

std::unique_ptr<Command> probe_command() { return std::make_unique<ProbeCommand>(); }

}  // namespace crownhead::cli
