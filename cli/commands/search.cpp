#include "crownhead/search/search.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "cli/command.hpp"
#include "cli/json.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/notation/text_diagram.hpp"
#include "platform/text.hpp"
#include "search/table_folder.hpp"

namespace crownhead::cli {
namespace {

class SearchCommand : public Command {
 public:
  [[nodiscard]] std::string name() const override { return "search"; }
  [[nodiscard]] std::string summary() const override { return "Search any position, with whatever tables there are"; }

  std::vector<Argument> arguments() override {
    return {{"FEN", &fen_, "A position such as B:W30,K27,K32:BK20,21,K22,K28", "", true},
            {"--depth", &depth_, "Stop at this many plies", "N"},
            {"--time", &seconds_, "Stop after this long (5, if no limit is given)", "SECONDS"},
            {"--nodes", &nodes_, "Stop after this many positions", "N"},
            {"--memory", &memory_, "The size of the transposition table (24M)", "SIZE"},
            {"--no-tables", &no_tables_, "Search without the tables"}};
  }

  ExitStatus run(const Common& common) override {
    SearchLimits limits = given_limits();
    const SearcherOptions options = memory_ ? SearcherOptions{memory_->bytes} : SearcherOptions{};
    const Variant& variant = common.variant;
    const Position position = parse_fen(variant, *fen_);
    if (common.folder_given && !no_tables_) {
      if (const std::optional<std::string> warning = missing_folder_warning(common.folder)) report(*warning);
    }
    const Tablebase tablebase(common.folder, variant);
    Searcher searcher = no_tables_ ? Searcher(variant, options) : Searcher(tablebase, options);
    if (common.json) {
      print_json(result_json(variant, position, searcher.search(position, limits)));
      return ExitStatus::done;
    }
    print_line(fmt::format("{}\n\n{}", to_fen(variant, position), text_diagram(variant, position, use_colour())));
    limits.on_iteration = [&](const SearchResult& result) { print_iteration(variant, position, result); };
    print_result(variant, position, searcher.search(position, limits));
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
    SearchLimits limits{.depth = depth_, .seconds = seconds_, .nodes = nodes_, .until_proved = true};
    if (!depth_ && !seconds_ && !nodes_) limits.seconds = default_seconds;
    return limits;
  }

  static Json result_json(const Variant& variant, const Position& position, const SearchResult& result) {
    return {{"fen", to_fen(variant, position)},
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

  void print_result(const Variant& variant, const Position& position, const SearchResult& result) const {
    if (iterated_) print_line("");
    print_line(fmt::format("{} to move: {}.", name_of(position.to_move), finding_text(position, result)));
    if (!result.move) return print_line("There is no legal move.");
    print_line(fmt::format("Best move: {}", move_text(variant, position, *result.move)));
    print_line(fmt::format("Line: {}", fmt::join(line_text(variant, position, result.line), " ")));
    print_line(fmt::format("{} nodes and {} table hits in {:.2f} s", count_text(result.nodes),
                           count_text(result.table_hits), result.seconds));
  }

  std::optional<std::string> fen_;
  std::optional<std::int64_t> depth_;
  std::optional<double> seconds_;
  std::optional<std::int64_t> nodes_;
  std::optional<Size> memory_;
  bool no_tables_ = false;
  bool iterated_ = false;
};

}  // namespace

std::unique_ptr<Command> search_command() { return std::make_unique<SearchCommand>(); }

}  // namespace crownhead::cli
