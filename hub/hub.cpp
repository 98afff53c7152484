#include "crownhead/hub/hub.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "hub/hub_thinker.hpp"
#include "platform/text.hpp"
#include "search/table_folder.hpp"

namespace crownhead::hub {
namespace {

/// How long a search may go on when the next `go`, or the end of the input, comes before its `done`.
/// Clients wait for `done`; a script in a pipe does not.
constexpr std::chrono::seconds script_patience{3};

// As in Scan, the transposition table's size is the logarithm of its number of entries.
constexpr int min_tt_size = 10;
constexpr int usual_tt_size = 20;
constexpr int max_tt_size = 30;
constexpr std::size_t tt_entry_bytes = 24;

constexpr std::size_t english_string_length = 33;

/// Whether the value is the first of the two that a parameter takes.
bool is_first_of(const std::string& name, const std::string& value, std::string_view first, std::string_view second) {
  if (value == first || value == second) return value == first;
  throw InvalidInput(fmt::format("{} takes {} or {}, not {}", name, first, second, excerpt(value)));
}

class Engine {
 public:
  Engine(std::ostream& output, const HubOptions& options)
      : writer_(output), options_(options), use_tables_(!options.folder.empty()) {}

  void serve(std::istream& input) {
    while (!writer_.failed()) {
      const std::optional<std::string> line = read_line(input);
      if (!line) return finish_thinking();
      if (command_of(*line) == "quit") return;
      try {
        obey(command_of(*line), *line);
      } catch (const std::exception& fault) {
        writer_.send_error(fault.what());
      }
    }
  }

 private:
  void obey(std::string_view command, std::string_view line) {
    if (command == "hub") return introduce();
    if (command == "set-param") return set_param(Arguments(line));
    if (command == "init") return init();
    if (command == "new-game") return new_game();
    if (command == "pos") return set_position(line);
    if (command == "level") return add_to_level(line);
    if (command == "go") return go(line);
    if (command == "ping") return writer_.send("pong");
    if (command == "stop" && thinker_) return thinker_->stop();
    if (command == "ponder-hit" && thinker_) return thinker_->ponder_hit();
  }

  void introduce() {
    const auto param = [&](std::string_view name, std::string_view value, const std::string& kind) {
      writer_.send("param" + field("name", name) + field("value", value) + kind, options_.line_gap);
    };
    const std::string variant = options_.variant ? options_.variant->name() : "normal";
    const std::vector<std::string> names = variant_names();
    std::string variants = fmt::format("normal losing bt {}", fmt::join(names, " "));
    if (variant != "normal" && std::ranges::count(names, variant) == 0) variants += ' ' + variant;

    writer_.send("id name=crownhead" + field("version", options_.version));
    param("variant", variant, " type=enum" + field("values", variants));
    param("tables", use_tables_ ? "true" : "false", " type=bool");
    param("dir", options_.folder.string(), " type=string");
    param("tt-size", std::to_string(tt_size_), fmt::format(" type=int min={} max={}", min_tt_size, max_tt_size));
    param("numbering", numbering_ == Numbering::standard ? "standard" : "pydraughts",
          " type=enum values=\"pydraughts standard\"");
    param("draw-rules", options_.draw_rules, " type=enum values=\"auto none official lidraughts\"");
    writer_.send("wait", options_.line_gap);
  }

  void set_param(const Arguments& arguments) {
    const std::string& name = arguments.text("name");
    const std::string& value = arguments.text("value");
    if (name == "variant") return set_variant(value);
    if (name == "numbering") {
      numbering_ = is_first_of(name, value, "standard", "pydraughts") ? Numbering::standard : Numbering::pydraughts;
      return;
    }
    if (name == "tables") {
      use_tables_ = is_first_of(name, value, "true", "false");
    } else if (name == "dir") {
      // A GUI sends back what it was shown, in which some characters may have been replaced.
      if (field(name, options_.folder.string()) != field(name, value)) {
        options_.folder = value;
        options_.folder_expected = true;
      }
    } else if (name == "draw-rules") {
      require_rule_choice(value);
      options_.draw_rules = value;
    } else if (name == "tt-size") {
      const double size = *arguments.number("value");
      if (size < min_tt_size || size > max_tt_size) {
        throw InvalidInput(fmt::format("tt-size takes a number from {} to {}", min_tt_size, max_tt_size));
      }
      tt_size_ = static_cast<int>(size);
    } else {
      return;
    }
    stale_ = true;
  }

  void set_variant(const std::string& name) {
    if (!options_.variant || name != options_.variant->name()) {
      // Until a known one is set, no move is better than a move by other rules.
      variant_refused_ = true;
      game_.reset();
      options_.variant = variant_named(name == "losing" ? "international-losing" : name);
    }
    variant_refused_ = false;
  }

  [[nodiscard]] Variant variant_for(std::string_view position) const {
    if (variant_refused_) throw InvalidVariant("the variant that was set is unknown; set another");
    if (options_.variant) return *options_.variant;
    const bool english = position.size() == english_string_length && position.find(':') == std::string_view::npos;
    return variant_named(english ? "english" : "international");
  }

  void init() {
    finish_thinking();
    try {
      stale_ = true;
      prepare(variant_for(""));
    } catch (const std::exception& fault) {
      writer_.send_error(fault.what());
      return writer_.send("ready", options_.line_gap);
    }
    writer_.send("ready");
  }

  void prepare(const Variant& variant) {
    if (!stale_ && searcher_ && searcher_->variant().name() == variant.name()) return;
    searcher_.reset();
    const Referee referee(variant, RuleChoice(variant, options_.draw_rules).for_games());
    if (use_tables_ && options_.folder_expected && !options_.folder.empty()) {
      if (const auto warning = missing_folder_warning(options_.folder)) writer_.send_error(*warning);
    }
    try {
      make_searcher(referee);
    } catch (const LimitExceeded& fault) {
      if (tt_size_ <= usual_tt_size) throw;
      // A smaller table should not forfeit the game.
      tt_size_ = usual_tt_size;
      writer_.send_error(fmt::format("{}; tt-size is now {}", fault.what(), tt_size_));
      make_searcher(referee);
    }
    stale_ = false;
  }

  void make_searcher(const Referee& referee) {
    const SearcherOptions options{tt_entry_bytes << tt_size_};
    if (use_tables_ && !options_.folder.empty()) {
      try {
        searcher_.emplace(Tablebase(options_.folder, referee.variant()).under(referee.rules()), options);
      } catch (const StorageError& fault) {
        writer_.send_error(fmt::format("{}; searching without tables", fault.what()));
      }
    }
    if (!searcher_) searcher_.emplace(referee, options);
  }

  void new_game() {
    finish_thinking();
    searched_.reset();
    if (searcher_) searcher_->clear();
  }

  /// A refused line leaves no position, so that `go` cannot answer for the one before.
  void set_position(std::string_view line) {
    game_.reset();
    position_given_ = true;
    const Arguments arguments(line);
    const std::string start = arguments.has("pos") ? arguments.text("pos") : "";
    if (arguments.has("pos") && start.empty()) throw IllegalPosition("the position is empty");
    game_.emplace(variant_for(start), numbering_, start, arguments.has("moves") ? arguments.text("moves") : "");
    if (searched_) game_->continue_from(*searched_);
  }

  /// The lines between one `go` and the next count as one. A refused line changes nothing.
  void add_to_level(std::string_view line) {
    Arguments all(line);
    all.add_missing(level_lines_);
    level_ = Level::of(all);
    level_lines_ = std::move(all);
  }

  void go(std::string_view line) {
    level_lines_ = {};
    finish_thinking();
    try {
      const Arguments arguments(line);
      if (!position_given_) set_position("pos");
      if (!game_) throw InvalidInput("there is no position to search; send a valid pos line");
      prepare(game_->variant());
      const Go go = arguments.has("ponder") ? Go::ponder : arguments.has("analyze") ? Go::analyze : Go::think;
      thinker_.emplace(*searcher_, writer_, *game_, level_, go, options_.line_gap);
      searched_ = game_;
    } catch (const std::exception& fault) {
      writer_.send_error(fault.what());
      writer_.send("done", options_.line_gap);
    }
  }

  void finish_thinking() {
    if (thinker_) thinker_->wait(script_patience);
    thinker_.reset();
  }

  Writer writer_;
  HubOptions options_;
  bool use_tables_;
  int tt_size_ = usual_tt_size;
  Numbering numbering_ = Numbering::pydraughts;
  bool variant_refused_ = false;
  bool stale_ = true;  ///< the searcher was made with other parameters

  Level level_;
  Arguments level_lines_;  ///< since the last `go`
  bool position_given_ = false;
  std::optional<Game> game_;
  std::optional<Game> searched_;
  std::optional<Searcher> searcher_;
  std::optional<Thinker> thinker_;
};

}  // namespace
}  // namespace crownhead::hub

void crownhead::serve_hub(std::istream& input, std::ostream& output, const HubOptions& options) {
  hub::Engine(output, options).serve(input);
}
