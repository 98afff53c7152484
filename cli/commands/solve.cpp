#include "crownhead/analysis/solve.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "analysis/solving/solve_json.hpp"
#include "cli/answer.hpp"
#include "cli/building.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/square_names.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

class SolveCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Prove the value of a whole game, or of any position"; }

  std::vector<Argument> arguments() override {
    return {{"FEN", &fen_, "A position such as B:W29-32:B1-4 (the start of the game)"},
            {"--moves", &options_.moves, "Prove each move too"},
            {"--time", &options_.seconds, "Stop after this long; the same command carries on (no limit)", "SECONDS"},
            {"--memory", &memory_, "The most memory, like 8G (a safe share of the machine's)", "SIZE"},
            {"--certificate", &certificate_, "Write a proof that 'verify --certificate' can check", "OUT"},
            {"--part", &part_, "Work on the I-th of N shares of what is open, as a job on a cluster", "I/N"},
            {"--no-generate", &no_generate_, "Make do with the tables that are there"}};
  }

  ExitStatus run(const Common& common) override {
    if (options_.seconds && (!std::isfinite(*options_.seconds) || *options_.seconds <= 0))
      throw UsageError("--time takes a number above 0");
    const std::string fen = fen_.value_or("start");
    const Budget building = building_budget(common);
    options_.threads = common.threads;
    options_.memory = memory_ ? memory_->bytes : 0;
    options_.builds = !no_generate_;
    if (part_) options_.part = parsed_part(*part_);
    options_.certificate = certificate_;
    options_.on_progress = building.on_progress;
    options_.on_build = [&](const Plan& plan) {
      if (plan.seconds(common.threads) >= 1) building.on_build(plan);
    };
    options_.on_learn = building.on_learn;
    options_.on_search = [this](const SolveProgress& progress) { show(progress); };

    const Tablebase tablebase = Tablebase(common.folder, common.variant, cache_for_solving(options_.memory))
                                    .under(RuleChoice(common.variant, common.draw_rules).for_fen(common.variant, fen));
    const Solved solved = solve(tablebase, parse_fen(tablebase.referee(), fen), options_);
    common.json ? print_json(solved_json(tablebase.referee(), solved)) : print_solved(tablebase.referee(), solved);
    return solved.is_complete || part_ ? ExitStatus::done : ExitStatus::refused;
  }

 private:
  static SearchPart parsed_part(const std::string& text) {
    SearchPart part{};
    char sign = 0;
    std::istringstream words(text);
    words >> part.number >> sign >> part.of;
    if (words && words.eof() && sign == '/') return part;
    throw UsageError("--part takes a share and the number of shares, such as 2/8, not " + excerpt(text));
  }

  void show(const SolveProgress& progress) {
    if (!pace_.is_due(progress.seconds)) return;
    report(fmt::format("{}: {} nodes, with tables of {} pieces; so far {}", duration_text(progress.seconds),
                       count_text(progress.nodes), progress.table_pieces, proof_text(progress.proof)));
  }

  void print_solved(const Referee& referee, const Solved& solved) const {
    const Answer& answer = solved.answer;
    if (part_) {
      return print_line(fmt::format("Part {} is {} after {} nodes; solve without --part takes its work over.", *part_,
                                    solved.is_complete ? "done" : "still open", count_text(solved.nodes)));
    }
    if (answer.value) {
      print_answer(referee, {answer});
    } else {
      print_line(fmt::format("{}\n{} to move: {} when the time ran out, {}.", to_fen(referee, answer.state),
                             name_of(answer.state.position.to_move), proof_text(answer.proof),
                             rules_text(referee.rules())));
      if (answer.moves) print_moves(referee, answer.state, *answer.moves, true);
    }
    print_line(fmt::format("\n{} nodes, and {} in this run.", count_text(solved.nodes), duration_text(solved.seconds)));
    if (solved.certified_positions) {
      print_line(fmt::format("The certificate {} has a move for {} positions.", certificate_.value_or(""),
                             count_text(*solved.certified_positions)));
    }
    if (!solved.kept_work) return;
    print_line(fmt::format("The search is kept in {}, {}.", solved.kept_work->string(),
                           solved.is_complete ? "which you may delete" : "and the same command carries on from there"));
  }

  std::optional<std::string> fen_;
  std::optional<std::string> certificate_;
  std::optional<std::string> part_;
  std::optional<Size> memory_;
  bool no_generate_ = false;
  SolveOptions options_;
  ReportPace pace_;
};

}  // namespace

std::unique_ptr<Command> solve_command() { return std::make_unique<SolveCommand>(); }

}  // namespace crownhead::cli
