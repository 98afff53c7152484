#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "cli/answer_lines.hpp"
#include "cli/building.hpp"
#include "cli/input.hpp"
#include "cli/position_list.hpp"
#include "crownhead/analysis/reasons.hpp"
#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/notation/square_names.hpp"
#include "oracle/blank_distances.hpp"
#include "platform/console.hpp"
#include "platform/machine.hpp"
#include "platform/signals.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

struct ProbeFlags {
  Question asked;
  bool why = false;
  bool solution = false;
  bool csv = false;
  bool pdn = false;
  bool no_generate = false;
  std::optional<Size> cache;
  ProveOption prove;
  EncodingOption encoding;
};

/// Positions in no order touch every block, and decoding one costs as much as hundreds of probes. The cache takes its
/// memory only as it fills, so a generous default costs a short run nothing.
TablebaseOptions probe_cache(const ProbeFlags& flags, bool streaming) {
  if (flags.cache) return {.cache_bytes = flags.cache->bytes};
  if (!streaming) return {};
  return {.cache_bytes = std::min(machine_memory() / 4, std::uint64_t{4} << 30)};
}

/// Answers positions one after another, in the form that the flags ask for.
class ProbeRun {
 public:
  ProbeRun(const Common& common, const ProbeFlags& flags, bool streaming)
      : common_(common),
        flags_(flags),
        oracles_(Library(common.folder, probe_cache(flags, streaming)),
                 flags.prove.budget(common, !flags.no_generate, !flags.no_generate && !streaming), common.draw_rules),
        choice_(oracles_.choice(common.variant)),
        for_positions_(oracles_.for_positions(common.variant)),
        notes_(common, for_positions_.tablebase(), streaming) {
    if (streaming) blanks_.emplace(for_positions_.tablebase(), false);
    const LineFormat format = common.json ? LineFormat::json : flags.csv ? LineFormat::csv : LineFormat::text;
    if (!flags.pdn && ((streaming && !flags.solution) || format != LineFormat::text)) {
      lines_.emplace(format, flags.asked, flags.prove.seconds > 0);
    }
  }

  [[nodiscard]] ExitStatus status() const { return status_; }

  void probe_standard_input() {
    PositionList list(open_input("-"), flags_.encoding.decoding_of("-"), common_.variant);
    while (const std::optional<ListedPosition> listed = list.next()) {
      listed->fault.empty() ? probe(listed->text, listed->line)
                            : refuse(listed->text, listed->line, InvalidInput(listed->fault));
    }
  }

  void tell_of_blanks() const {
    if (const std::optional<std::string> text = blanks_ ? blanks_->text(common_.threads) : std::nullopt) report(*text);
  }

  /// An argument has line number 0.
  void probe(std::string_view input, std::uint64_t line_number) {
    try {
      Oracle& oracle =
          choice_.takes_for_a_game(common_.variant, input) ? oracles_.for_games(common_.variant) : for_positions_;
      const GameState state = parse_fen(oracle.referee(), input);
      SolvedAnswer solved = flags_.solution ? solve_on_demand(oracle, state, flags_.asked)
                                            : SolvedAnswer{oracle.ask(state, flags_.asked)};
      const Answer& answer = solved.answer;
      if (answer.obstacle) return refuse(input, line_number, oracle.referee(), answer);
      if (flags_.why) Reasoner(oracle).add_to(solved.answer);
      show(oracle.referee(), solved);
      if (blanks_ && &oracle == &for_positions_ && answer.source == ValueSource::table)
        blanks_->add(state.position, *answer.value);
      warn_about(answer);
      if (!flags_.csv && !flags_.pdn) note_draw_rules(input, oracle.referee(), answer);
    } catch (const Error& fault) {
      if (output_was_lost()) throw;
      refuse(input, line_number, fault);
    }
  }

 private:
  /// A line each has no room for it, so there it goes to standard error.
  void note_draw_rules(std::string_view input, const Referee& referee, const Answer& answer) {
    const std::optional<std::string> note = notes_.note_on(referee.rules(), answer.state.position, answer.value->wdl);
    if (note) lines_ ? report(fmt::format("{}: {}", excerpt(input), *note)) : print_line('\n' + *note);
  }

  void show(const Referee& referee, const SolvedAnswer& solved) {
    if (lines_) return lines_->print(referee, solved);
    if (std::exchange(shown_, true)) print_line("");
    if (!flags_.pdn) return print_answer(referee, solved);
    if (solved.solution) return print_line(trimmed(to_pdn(game_of(common_.variant, *solved.solution))));
    const Answer& answer = solved.answer;
    PdnGame game = game_of(referee, answer.state, answer.line->moves, answer.line->outcome);
    game.tags.front().value = "Best play";
    game.main.comments.push_back(verdict_text(answer.state.position, *answer.value));
    print_line(trimmed(to_pdn(game)));
  }

  void warn_about(const Answer& answer) {
    if (answer.line && answer.line->drawn_by_rule_at) {
      report(fmt::format("warning: under the official {} draw rules this line is drawn at ply {}",
                         common_.variant.name(), answer.line->drawn_by_rule_at->count));
    }
    const Value& value = *answer.value;
    const bool is_ranked = value.wdl == Outcome::draw || value.dtw || value.dtc || value.plies_to_spare;
    if (!answer.moves || answer.moves->size() < 2 || is_ranked || answer.source != ValueSource::table) return;
    if (answer.moves->front().only_move || common_.json || std::exchange(hinted_, true)) return;
    report(
        "without distances, moves of one result are in no order, and a winning move may make no progress; "
        "add --dtw to rank them");
  }

  /// JSON and CSV have the cause in the answer's own line.
  void report_on(std::uint64_t line_number, std::string_view text) const {
    if (!common_.json && !flags_.csv)
      report(line_number == 0 ? std::string(text) : fmt::format("line {}: {}", line_number, text));
  }

  void refuse(std::string_view input, std::uint64_t line_number, const Error& fault) {
    status_ = std::max(status_, status_of(fault));
    if (lines_) lines_->print_refusal(input, fault.what());
    report_on(line_number, fmt::format("{}: {}", excerpt(input), fault.what()));
  }

  void refuse(std::string_view input, std::uint64_t line_number, const Referee& referee, const Answer& answer) {
    status_ = std::max(status_, answer.obstacle->table ? ExitStatus::storage : ExitStatus::refused);
    if (lines_) lines_->print_refusal(input, referee, answer);
    report_on(line_number, fmt::format("{}: {}", excerpt(input), answer.obstacle->text));
    const Position& position = answer.state.position;
    if (answer.proof != Proof{}) {
      report_on(line_number, fmt::format("{} has {}, proved, {}", name_of(position.to_move), proof_text(answer.proof),
                                         rules_text(referee.rules())));
    }
    if (answer.without_rules)
      report_on(line_number, "without draw rules, " + verdict_text(position, *answer.without_rules));
    if (!answer.value && !oracles_.budget().proof_seconds && !std::exchange(told_of_proofs_, true)) {
      report_on(0, "a brief search did not decide it; --prove SECONDS searches longer");
    }
  }

  const Common& common_;
  ProbeFlags flags_;
  Oracles oracles_;
  const RuleChoice& choice_;
  Oracle& for_positions_;
  RuleNotes notes_;
  std::optional<BlankDistances> blanks_;
  std::optional<AnswerLines> lines_;
  ExitStatus status_ = ExitStatus::done;
  bool shown_ = false;
  bool hinted_ = false;
  bool told_of_proofs_ = false;
};

/// The usual buffer would cost a system call for every fifty answers.
void enlarge_output_buffer() {
  static std::array<char, std::size_t{1} << 18> buffer;
  if (!is_terminal(stdout)) std::setvbuf(stdout, buffer.data(), _IOFBF, buffer.size());
}

class ProbeCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Look positions up, building small tables as needed"; }

  std::vector<Argument> arguments() override {
    return {
        {"FEN", &fens_, "Positions such as W:WK19,K23:B12,K28, or - for a list of them on standard input", "", true},
        {"--moves", &flags_.asked.moves, "Add every move, best first"},
        {"--why", &flags_.why, "Add every move with its reasons, or with what it allows"},
        {"--line", &flags_.asked.line, "Add the best play to the end of the game"},
        {"--solution", &flags_.solution, "Add the solution as a book gives it, with defences and tries"},
        {"--dtw", &flags_.asked.dtw, "Insist on the distance to the win, building its tables if they are small"},
        {"--dtc", &flags_.asked.dtc, "The same for the distance to the next capture or advance of a man"},
        {"--csv", &flags_.csv, "Print a CSV table"},
        {"--pdn", &flags_.pdn, "Print the best play, or the solution, as a PDN game"},
        {"--cache", &flags_.cache, "The most memory for the tables (256M; for -, a quarter of all, up to 4G)", "SIZE"},
        flags_.prove.argument(),
        flags_.encoding.argument(),
        {"--no-generate", &flags_.no_generate, "Never build a table"}};
  }

  ExitStatus run(const Common& common) override {
    if (std::ranges::count(std::array{common.json, flags_.csv, flags_.pdn}, true) > 1) {
      throw UsageError("give only one of --json, --csv and --pdn");
    }
    if (flags_.pdn && flags_.asked.moves) throw UsageError("--pdn prints a line, and has no place for --moves");
    if (flags_.pdn && flags_.why && !flags_.solution) throw UsageError("with --pdn, the reasons come with --solution");
    flags_.asked.moves = flags_.asked.moves || (flags_.why && !flags_.pdn);
    if (flags_.solution && flags_.csv) throw UsageError("a CSV has no place for --solution; use --json");
    if (flags_.solution && flags_.pdn && flags_.asked.line)
      throw UsageError("--pdn prints --line or --solution, not both");
    flags_.asked.line = flags_.asked.line || (flags_.pdn && !flags_.solution);
    const bool streaming = std::ranges::find(fens_, "-") != fens_.end();
    end_with_closed_pipe();
    if (streaming) enlarge_output_buffer();

    ProbeRun run(common, flags_, streaming);
    for (const std::string& fen : fens_) {
      if (fen == "-") {
        run.probe_standard_input();
      } else {
        run.probe(fen, 0);
      }
    }
    run.tell_of_blanks();
    return run.status();
  }

 private:
  std::vector<std::string> fens_;
  ProbeFlags flags_;
};

}  // namespace

std::unique_ptr<Command> probe_command() { return std::make_unique<ProbeCommand>(); }

}  // namespace crownhead::cli
