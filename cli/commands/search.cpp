#include "crownhead/search/search.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>

#include "cli/answer.hpp"
#include "cli/answer_lines.hpp"
#include "cli/command.hpp"
#include "cli/input.hpp"
#include "cli/position_list.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/notation/text_diagram.hpp"
#include "platform/signals.hpp"
#include "platform/text.hpp"
#include "search/table_folder.hpp"

namespace crownhead::cli {
namespace {

/// With "auto", one run may have positions under two sets of rules.
class Searchers {
 public:
  Searchers(const Common& common, const SearcherOptions& options, bool no_tables)
      : tablebase_(common.folder, common.variant),
        choice_(common.variant, common.draw_rules),
        options_(options),
        no_tables_(no_tables) {}

  [[nodiscard]] const Tablebase& tablebase() const { return tablebase_; }

  [[nodiscard]] Searcher& for_fen(std::string_view fen) {
    const DrawRules& rules = choice_.for_fen(tablebase_.variant(), fen);
    std::optional<Searcher>& searcher = by_rules_[rules.name];
    if (searcher) return *searcher;
    return no_tables_ ? searcher.emplace(Referee(tablebase_.variant(), rules), options_)
                      : searcher.emplace(tablebase_.under(rules), options_);
  }

 private:
  Tablebase tablebase_;
  RuleChoice choice_;
  SearcherOptions options_;
  bool no_tables_;
  std::map<std::string, std::optional<Searcher>> by_rules_;
};

class SearchCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Search any position, with whatever tables there are"; }

  std::vector<Argument> arguments() override {
    return {{"FEN", &fen_,
             "A position such as B:W30,K27,K32:BK20,21,K22,K28, or - for a list of them on standard input", "", true},
            {"--depth", &depth_, "Stop at this many plies", "N"},
            {"--time", &seconds_, "Stop after this long (5, if no limit is given)", "SECONDS"},
            {"--nodes", &nodes_, "Stop after this many positions", "N"},
            {"--memory", &memory_, "The size of each table of positions (24M, and for proofs what the time can use)",
             "SIZE"},
            {"--moves", &moves_, "Add what is proved of every move"},
            encoding_.argument(),
            {"--no-tables", &no_tables_, "Search without the tables"}};
  }

  ExitStatus run(const Common& common) override {
    SearchLimits limits = given_limits();
    Searchers searchers(common, given_options(common, limits), no_tables_);
    if (common.folder_given && !no_tables_) {
      if (const std::optional<std::string> warning = missing_folder_warning(common.folder)) report(*warning);
    }
    if (fen_ == "-") return search_standard_input(common, searchers, limits);
    Searcher& searcher = searchers.for_fen(*fen_);
    const Referee& referee = searcher.referee();
    const GameState state = parse_fen(referee, *fen_);
    if (common.json) {
      print_json(search_json(referee, state, searcher.search(state, limits), moves_));
      return ExitStatus::done;
    }
    print_line(
        fmt::format("{}\n\n{}", to_fen(referee, state), text_diagram(common.variant, state.position, use_colour())));
    limits.on_iteration = [&](const SearchResult& result) { print_iteration(common.variant, state.position, result); };
    const SearchResult result = searcher.search(state, limits);
    print_result(referee, state, result);
    if (no_tables_ || !result.wdl) return ExitStatus::done;
    const std::optional<std::string> note =
        RuleNotes(common, searchers.tablebase(), true).note_on(referee.rules(), state.position, *result.wdl);
    if (note) print_line('\n' + *note);
    return ExitStatus::done;
  }

 private:
  static constexpr double default_seconds = 5;
  static constexpr std::size_t shown_plies = 8;

  [[nodiscard]] SearchLimits given_limits() const {
    if (depth_ && (*depth_ < 1 || *depth_ > max_search_depth)) {
      throw UsageError(fmt::format("--depth takes a number from 1 to {}", max_search_depth));
    }
    if (seconds_ && (!std::isfinite(*seconds_) || *seconds_ <= 0)) throw UsageError("--time takes a number above 0");
    if (nodes_ && *nodes_ < 1) throw UsageError("--nodes takes a number above 0");
    SearchLimits limits{
        .depth = depth_, .seconds = seconds_, .nodes = nodes_, .until_proved = true, .every_move = moves_};
    if (!depth_ && !seconds_ && !nodes_) limits.seconds = default_seconds;
    return limits;
  }

  [[nodiscard]] SearcherOptions given_options(const Common& common, const SearchLimits& limits) const {
    const bool repeatable = (depth_ || nodes_) && common.threads == 0;
    SearcherOptions options{.threads = repeatable ? 1 : common.threads};
    if (memory_) {
      options.memory = memory_->bytes;
    } else if (limits.seconds || limits.nodes) {
      options.proof_memory = proof_memory_for({limits.seconds, limits.nodes, options.threads});
    }
    return options;
  }

  ExitStatus search_standard_input(const Common& common, Searchers& searchers, const SearchLimits& limits) const {
    end_with_closed_pipe();
    ExitStatus status = ExitStatus::done;
    AnswerLines refusals(common.json ? LineFormat::json : LineFormat::text, {}, false);
    PositionList list(open_input("-"), encoding_.decoding_of("-"), common.variant);
    while (const std::optional<ListedPosition> line = list.next()) {
      try {
        if (!line->fault.empty()) throw InvalidInput(line->fault);
        Searcher& searcher = searchers.for_fen(line->text);
        const GameState state = parse_fen(searcher.referee(), line->text);
        const SearchResult result = searcher.search(state, limits);
        if (common.json) {
          print_json(search_json(searcher.referee(), state, result, moves_));
        } else {
          print_line(result_row(searcher.referee(), state, result));
        }
      } catch (const InvalidInput& fault) {
        status = ExitStatus::refused;
        refusals.print_refusal(line->text, fault.what());
        if (!common.json) report(fmt::format("line {}: {}: {}", line->line, excerpt(line->text), fault.what()));
      }
      flush_output();
    }
    return status;
  }

  static std::string result_row(const Referee& referee, const GameState& state, const SearchResult& result) {
    const Position& position = state.position;
    std::string text = fmt::format("{:28}  {}  {}  rules {}", to_fen(referee, state),
                                   result.move ? move_text(referee.variant(), position, *result.move) : "no move",
                                   finding_text(position, result), referee.rules().name);
    if (result.moves.empty()) return text;
    return text +
           "  moves: " + moves_in_a_row(referee.variant(), position, answered_moves(referee, state, result.moves));
  }

  static std::string men_text(int score) { return fmt::format("{:+.2f}", score / 100.0); }

  void print_iteration(const Variant& variant, const Position& position, const SearchResult& result) {
    if (!std::exchange(iterated_, true)) print_line("depth   score          nodes  line");
    const std::span line = std::span(result.line).first(std::min(result.line.size(), shown_plies));
    print_line(fmt::format("{:5}  {:>6}  {:>13}  {}", result.depth,
                           result.wdl ? std::string(name_of(*result.wdl)) : men_text(result.score),
                           count_text(result.nodes), fmt::join(line_text(variant, position, line), " ")));
    flush_output();
  }

  static std::string finding_text(const Position& position, const SearchResult& result) {
    if (!result.wdl) {
      const char* const certain = result.proof.at_least == Outcome::draw  ? "; at least a draw is proved"
                                  : result.proof.at_most == Outcome::draw ? "; at most a draw is proved"
                                                                          : "";
      return fmt::format("{} men, a guess{}", men_text(result.score), certain);
    }
    std::string text = coloured(name_of(*result.wdl), *result.wdl) + ", proved";
    if (!result.ends_within || !result.move) return text;
    const int plies = result.ends_within->count;
    return fmt::format("{}; {} wins within {} {}", text,
                       name_of(result.wdl == Outcome::win ? position.to_move : opponent(position.to_move)), plies,
                       plies == 1 ? "ply" : "plies");
  }

  void print_result(const Referee& referee, const GameState& state, const SearchResult& result) const {
    const Variant& variant = referee.variant();
    const Position& position = state.position;
    if (iterated_) print_line("");
    print_line(fmt::format("{} to move: {}.", name_of(position.to_move), finding_text(position, result)));
    print_rules(referee.rules(), result.wdl_without_rules == result.wdl ? std::nullopt : result.wdl_without_rules,
                result.rule, result.plies_to_spare);
    if (!result.move) return print_moves(referee, state, {}, true);
    print_line(fmt::format("Best move: {}", move_text(variant, position, *result.move)));
    print_line(fmt::format("Line: {}", fmt::join(line_text(variant, position, result.line), " ")));
    print_line(fmt::format("{} nodes and {} table hits in {:.2f} s", count_text(result.nodes),
                           count_text(result.table_hits), result.seconds));
    if (moves_) print_moves(referee, state, answered_moves(referee, state, result.moves), true);
  }

  std::optional<std::string> fen_;
  std::optional<std::int64_t> depth_;
  std::optional<double> seconds_;
  std::optional<std::int64_t> nodes_;
  std::optional<Size> memory_;

  EncodingOption encoding_;
  bool moves_ = false;
  bool no_tables_ = false;
  bool iterated_ = false;
};

}  // namespace

std::unique_ptr<Command> search_command() { return std::make_unique<SearchCommand>(); }

}  // namespace crownhead::cli
