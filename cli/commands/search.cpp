#include "crownhead/search/search.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "analysis/ruled_answer.hpp"
#include "cli/answer.hpp"
#include "cli/command.hpp"
#include "cli/draw_rules.hpp"
#include "cli/input.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/notation/text_diagram.hpp"
#include "crownhead/search/ruled_search.hpp"
#include "platform/signals.hpp"
#include "platform/text.hpp"
#include "search/table_folder.hpp"

namespace crownhead::cli {
namespace {

class SearchCommand : public Command {
 public:
  [[nodiscard]] std::string name() const override { return "search"; }
  [[nodiscard]] std::string summary() const override { return "Search any position, with whatever tables there are"; }

  std::vector<Argument> arguments() override {
    return {{"FEN", &fen_, "A position such as B:W30,K27,K32:BK20,21,K22,K28, or - for one a line on standard input",
             "", true},
            {"--depth", &depth_, "Stop at this many plies", "N"},
            {"--time", &seconds_, "Stop after this long (5, if no limit is given)", "SECONDS"},
            {"--nodes", &nodes_, "Stop after this many positions", "N"},
            {"--memory", &memory_, "The size of each table of positions (24M, and for proofs what the time can use)",
             "SIZE"},
            {"--moves", &moves_, "Add what is proved of every move"},
            draw_rules_.argument(),
            {"--no-tables", &no_tables_, "Search without the tables"}};
  }

  ExitStatus run(const Common& common) override {
    SearchLimits limits = given_limits();
    const SearcherOptions options = given_options(common, limits);
    const Variant& variant = common.variant;
    const bool streaming = fen_ == "-";
    if (std::optional<DrawRules> rules = draw_rules_.rules(variant)) referee_.emplace(variant, *std::move(rules));
    const GameState state = streaming ? GameState{} : read_state(variant, *fen_);
    const Position& position = state.position;
    if (common.folder_given && !no_tables_) {
      if (const std::optional<std::string> warning = missing_folder_warning(common.folder)) report(*warning);
    }
    const Tablebase tablebase(common.folder, variant);
    Searcher searcher = no_tables_ ? Searcher(variant, options) : Searcher(tablebase, options);
    std::optional<RuledTablebase> ruled;
    if (referee_ && !no_tables_) ruled.emplace(tablebase, referee_->rules());
    const Search search = [&](const GameState& from) {
      if (!referee_) return RuledSearchResult{searcher.search(from.position, limits)};
      return search_under_rules(searcher, *referee_, ruled ? &*ruled : nullptr, from, limits);
    };
    if (streaming) return search_standard_input(common, search);
    if (common.json) {
      print_json(result_json(variant, state, search(state)));
      return ExitStatus::done;
    }
    print_line(fmt::format("{}\n\n{}", fen_text(variant, state), text_diagram(variant, position, use_colour())));
    limits.on_iteration = [&](const SearchResult& result) { print_iteration(variant, position, result); };
    const RuledSearchResult result = search(state);
    print_result(variant, position, result);
    if (draw_rules_.set || no_tables_) return ExitStatus::done;
    const std::optional<std::string> note = draw_rule_note(tablebase, *fen_, result.wdl.value_or(Outcome::draw));
    if (note) print_line('\n' + *note);
    return ExitStatus::done;
  }

 private:
  static constexpr double default_seconds = 5;
  static constexpr std::size_t shown_plies = 8;

  using Search = std::function<RuledSearchResult(const GameState&)>;

  [[nodiscard]] GameState read_state(const Variant& variant, std::string_view fen) const {
    return referee_ ? parse_fen(*referee_, fen) : GameState{parse_fen(variant, fen)};
  }
  [[nodiscard]] std::string fen_text(const Variant& variant, const GameState& state) const {
    return referee_ ? to_fen(*referee_, state) : to_fen(variant, state.position);
  }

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

  ExitStatus search_standard_input(const Common& common, const Search& search) const {
    end_with_closed_pipe();
    ExitStatus status = ExitStatus::done;
    LineReader reader(open_input("-"), max_fen_length);
    while (const std::optional<TextLine> line = reader.next()) {
      if (trimmed(line->text).empty()) continue;
      try {
        if (line->too_long) throw LimitExceeded(fmt::format("a line may have at most {} characters", max_fen_length));
        const GameState state = read_state(common.variant, line->text);
        const RuledSearchResult result = search(state);
        if (common.json) {
          print_json(result_json(common.variant, state, result));
        } else {
          print_line(result_row(common.variant, state, result));
        }
      } catch (const InvalidInput& fault) {
        status = ExitStatus::refused;
        if (common.json) {
          print_json({{"input", line->text.substr(0, line->too_long ? 80 : max_fen_length)}, {"error", fault.what()}});
        } else {
          print_line(fmt::format("{:28}  no answer", excerpt(line->text)));
          report(fmt::format("line {}: {}: {}", line->number, excerpt(line->text), fault.what()));
        }
      }
      flush_output();
    }
    return status;
  }

  [[nodiscard]] std::string result_row(const Variant& variant, const GameState& state,
                                       const SearchResult& result) const {
    const Position& position = state.position;
    std::string text = fmt::format("{:28}  {}  {}", fen_text(variant, state),
                                   result.move ? move_text(variant, position, *result.move) : "no move",
                                   finding_text(position, result));
    for (const ProvedMove& proved : result.moves) {
      text += fmt::format("{}{} {}", &proved == result.moves.data() ? "  moves: " : ", ",
                          move_text(variant, position, proved.move), proof_word(proved.proof));
    }
    return text;
  }

  [[nodiscard]] Json result_json(const Variant& variant, const GameState& state,
                                 const RuledSearchResult& result) const {
    const Position& position = state.position;
    Json json{{"fen", fen_text(variant, state)},
              {"move", result.move ? Json(move_text(variant, position, *result.move)) : Json()},
              {"score", result.score},
              {"wdl", result.wdl ? Json(name_of(*result.wdl)) : Json()},
              {"at_least", name_of(result.proof.at_least)},
              {"at_most", name_of(result.proof.at_most)},
              {"ends_within", json_of(result.ends_within)},
              {"line", line_text(variant, position, result.line)},
              {"depth", result.depth},
              {"nodes", result.nodes},
              {"table_hits", result.table_hits},
              {"seconds", result.seconds}};
    if (moves_) json["moves"] = proved_moves_json(variant, position, result.moves);
    if (!referee_) return json;
    json["wdl_without_rules"] = result.wdl_without_rules ? Json(name_of(*result.wdl_without_rules)) : Json();
    json["plies_to_spare"] = json_of(result.plies_to_spare);
    json["rule"] = result.rule ? Json(name_of(*result.rule)) : Json();
    json["draw_rules"] = referee_->rules().name;
    return json;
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

  void print_result(const Variant& variant, const Position& position, const RuledSearchResult& result) const {
    if (iterated_) print_line("");
    print_line(fmt::format("{} to move: {}.", name_of(position.to_move), finding_text(position, result)));
    if (result.rule) {
      print_line(fmt::format("Without the draw rules it is a {}; what changes it is the {}.",
                             name_of(*result.wdl_without_rules), name_of(*result.rule)));
    }
    if (!result.move) return print_line("There is no legal move.");
    print_line(fmt::format("Best move: {}", move_text(variant, position, *result.move)));
    print_line(fmt::format("Line: {}", fmt::join(line_text(variant, position, result.line), " ")));
    print_line(fmt::format("{} nodes and {} table hits in {:.2f} s", count_text(result.nodes),
                           count_text(result.table_hits), result.seconds));
    if (moves_) print_proved_moves(variant, position, result.moves);
  }

  std::optional<std::string> fen_;
  std::optional<std::int64_t> depth_;
  std::optional<double> seconds_;
  std::optional<std::int64_t> nodes_;
  std::optional<Size> memory_;
  DrawRulesOption draw_rules_;
  std::optional<Referee> referee_;
  bool moves_ = false;
  bool no_tables_ = false;
  bool iterated_ = false;
};

}  // namespace

std::unique_ptr<Command> search_command() { return std::make_unique<SearchCommand>(); }

}  // namespace crownhead::cli
