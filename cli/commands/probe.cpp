#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "oracle/blank_distances.hpp"
#include "analysis/proved_solution.hpp"
#include "analysis/ruled_proof.hpp"
#include "analysis/valuer.hpp"
#include "cli/answer_lines.hpp"
#include "cli/building.hpp"
#include "cli/draw_rules.hpp"
#include "cli/input.hpp"
#include "cli/proving.hpp"
#include "crownhead/analysis/batch_on_demand.hpp"
#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/notation/square_names.hpp"
#include "platform/console.hpp"
#include "platform/machine.hpp"
#include "platform/signals.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

struct ProbeFlags {
  Asked asked;
  DrawRulesOption draw_rules;
  bool solution = false;
  bool csv = false;
  bool pdn = false;
  bool no_generate = false;
  std::optional<Size> cache;
  ProveOption prove;
};

/// Positions in no order touch every block, and decoding one costs as much as hundreds of probes. The cache takes its
/// memory only as it fills, so a generous default costs a short run nothing.
TablebaseOptions probe_cache(const ProbeFlags& flags, bool streaming) {
  if (flags.cache) return {.cache_bytes = flags.cache->bytes};
  if (!streaming) return {};
  return {.cache_bytes = std::min(machine_memory() / 4, std::uint64_t{4} << 30)};
}

struct RuledTables {
  RuledTables(const Tablebase& plain, const DrawRules& rules, const OnDemandOptions& options)
      : tablebase(plain, rules), on_demand(plain, options), builder(tablebase, on_demand) {}

  RuledTablebase tablebase;
  OnDemand on_demand;
  RuledOnDemand builder;
};

/// Answers positions one after another, in the form that the flags ask for.
class ProbeRun {
 public:
  ProbeRun(const Common& common, const ProbeFlags& flags, bool streaming)
      : common_(common),
        flags_(flags),
        tablebase_(common.folder, common.variant, probe_cache(flags, streaming)),
        tables_(tablebase_, on_demand_options(common, !flags.no_generate)),
        valuer_(tablebase_, flags.prove.terms(common, !flags.no_generate && !streaming),
                on_demand_options(common, !flags.no_generate)) {
    if (const std::optional<DrawRules> rules = flags.draw_rules.rules(common.variant)) {
      ruled_.emplace(tablebase_, *rules, on_demand_options(common, !flags.no_generate));
    } else if (streaming) {
      blanks_.emplace(tablebase_, false);
    }
    const LineFormat format = common.json ? LineFormat::json : flags.csv ? LineFormat::csv : LineFormat::text;
    if (!flags.pdn && ((streaming && !flags.solution) || format != LineFormat::text)) {
      lines_.emplace(common.variant, format, flags.asked.moves, flags.asked.line, ruled_.has_value(),
                     flags.prove.seconds > 0);
    }
  }

  [[nodiscard]] ExitStatus status() const { return status_; }

  void probe_standard_input() {
    LineReader reader(open_input("-"), max_fen_length);
    while (const std::optional<TextLine> line = reader.next()) {
      if (line->too_long) {
        refuse(line->text.substr(0, 80), line->number,
               LimitExceeded(fmt::format("a line may have at most {} characters", max_fen_length)));
      } else if (!trimmed(line->text).empty()) {
        probe(line->text, line->number);
      }
    }
  }

  void tell_of_blanks() const {
    if (const std::optional<std::string> text = blanks_ ? blanks_->text(common_.threads) : std::nullopt) report(*text);
  }

  /// An argument has line number 0.
  void probe(std::string_view input, std::uint64_t line_number) {
    if (ruled_) return probe_under_rules(input, line_number);
    std::optional<Position> position;
    Answer answer;
    Proof bounds;
    try {
      position = parse_fen(common_.variant, input);
      const auto from_tables = [&] {
        return tables_.answer([&] { return look_up(tablebase_, *position, flags_.asked); },
                              distance_tables(*position, flags_.asked));
      };
      answer = valuer_.answer(*position, flags_.asked, from_tables, bounds);
      if (flags_.solution) {
        Solution solution = proved_solution(valuer_, tables_, *position, answer.value.wdl);
        if (answer.source == ValueSource::table) answer = from_tables();  // there may be distances now
        if (answer.proved_by && !solution.main.moves.empty()) answer.proved_by = solution.main.moves.front().move;
        answer.solution = std::move(solution);
      }
    } catch (const Error& fault) {
      return refuse(input, line_number, fault, position, bounds);
    }
    show(answer);
    if (blanks_ && answer.source == ValueSource::table) blanks_->add(answer.position, answer.value);
    warn_about(answer);
    note_draw_rules(input, answer);
  }

 private:
  void probe_under_rules(std::string_view input, std::uint64_t line_number) {
    std::optional<Position> position;
    Answer answer;
    Proof bounds;
    try {
      const GameState state = parse_fen(ruled_->tablebase.referee(), input);
      position = state.position;
      answer = answer_under_rules(valuer_, ruled_->tablebase, ruled_->builder, state, flags_.asked, bounds);
    } catch (const Error& fault) {
      return refuse(input, line_number, fault, position, bounds);
    }
    show(answer);
    if (answer.ruled->position.plies_to_spare == std::nullopt) warn_about(answer);
  }

  /// A line each has no room for it, so there it is said once, of the first position that calls for it.
  void note_draw_rules(std::string_view input, const Answer& answer) {
    if (flags_.draw_rules.set || common_.json || flags_.csv || flags_.pdn || notes_left_ == 0) return;
    const std::optional<std::string> note = draw_rule_note(tablebase_, input, answer.value.wdl);
    if (!lines_) return note ? print_line('\n' + *note) : void();
    notes_left_ = note ? 0 : notes_left_ - 1;
    if (note) report(fmt::format("{}: {}", excerpt(input), *note));
  }

  void show(const Answer& answer) {
    if (lines_) return lines_->print(answer);
    if (std::exchange(shown_, true)) print_line("");
    if (!flags_.pdn) return print_answer(common_.variant, answer);
    if (answer.solution) return print_line(trimmed(to_pdn(game_of(common_.variant, *answer.solution))));
    PdnGame game = game_of(common_.variant, answer.position, answer.line->moves, answer.line->outcome);
    game.tags.front().value = "Best play";
    if (answer.ruled) game.set_tag("FEN", answer.ruled->position.fen);
    game.main.comments.push_back(verdict_text(answer.position, answer.value));
    print_line(trimmed(to_pdn(game)));
  }

  void warn_about(const Answer& answer) {
    if (answer.line && answer.line->drawn_by_rule_at) {
      report(fmt::format(
          "warning: under official {} rules this line is drawn at ply {}, after {} plies with no capture "
          "and no man move",
          common_.variant.name(), answer.line->drawn_by_rule_at->count, common_.variant.customs().quiet_ply_limit));
    }
    const auto& [wdl, dtw, dtc] = answer.value;
    if (!answer.moves || answer.moves->size() < 2 || wdl == Outcome::draw || dtw || dtc) return;
    if (answer.moves->front().only_move || common_.json || std::exchange(hinted_, true)) return;
    report(
        "without distances, moves of one result are in no order, and a winning move may make no progress; "
        "add --dtw to rank them");
  }

  void refuse(std::string_view input, std::uint64_t line_number, const Error& fault,
              const std::optional<Position>& position = std::nullopt, Proof bounds = {}) {
    status_ = std::max(status_, status_of(fault));
    if (lines_) lines_->print_refusal(input, fault.what(), position, bounds);
    if (common_.json || flags_.csv) return;
    const std::string place = line_number == 0 ? "" : fmt::format("line {}: ", line_number);
    report(fmt::format("{}{}: {}", place, excerpt(input), fault.what()));
    if (bounds != Proof{}) {
      report(fmt::format("{}{} has {}, proved", place, name_of(position->to_move), proof_text(bounds)));
    }
    const bool lacks_table = position && !ruled_ && dynamic_cast<const CorruptTable*>(&fault) == nullptr;
    if (lacks_table && !bounds.outcome() && !valuer_.terms().seconds && !std::exchange(told_of_proofs_, true)) {
      report("a brief search did not decide it; --prove SECONDS searches longer");
    }
  }

  const Common& common_;
  ProbeFlags flags_;
  Tablebase tablebase_;
  BatchOnDemand tables_;
  Valuer valuer_;
  std::optional<RuledTables> ruled_;
  std::optional<BlankDistances> blanks_;
  int notes_left_ = 1000;  ///< a long run is not slowed down for the sake of a note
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
  [[nodiscard]] std::string name() const override { return "probe"; }
  [[nodiscard]] std::string summary() const override { return "Look positions up, building small tables as needed"; }

  std::vector<Argument> arguments() override {
    return {
        {"FEN", &fens_, "Positions such as W:WK19,K23:B12,K28, or - for one a line on standard input", "", true},
        {"--moves", &flags_.asked.moves, "Add every move, best first"},
        {"--line", &flags_.asked.line, "Add the best play to the end of the game"},
        {"--solution", &flags_.solution, "Add the solution as a book gives it, with defences and tries"},
        {"--dtw", &flags_.asked.dtw, "Insist on the distance to the win, building its tables if they are small"},
        {"--dtc", &flags_.asked.dtc, "The same for the distance to the next capture or advance of a man"},
        flags_.draw_rules.argument(),
        {"--csv", &flags_.csv, "Print a CSV table"},
        {"--pdn", &flags_.pdn, "Print the best play, or the solution, as a PDN game"},
        {"--cache", &flags_.cache, "The most memory for the tables (256M; for -, a quarter of all, up to 4G)", "SIZE"},
        flags_.prove.argument(),
        {"--no-generate", &flags_.no_generate, "Never build a table"}};
  }

  ExitStatus run(const Common& common) override {
    if (std::ranges::count(std::array{common.json, flags_.csv, flags_.pdn}, true) > 1) {
      throw UsageError("give only one of --json, --csv and --pdn");
    }
    if (flags_.pdn && flags_.asked.moves) throw UsageError("--pdn prints a line, and has no place for --moves");
    if (flags_.solution && flags_.draw_rules.given()) throw UsageError("a solution ignores draw rules; use --line");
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
