#include "analysis/statistics/square_map.hpp"
#include "cli/building.hpp"
#include "cli/json.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/square_names.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

class DiagramCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Draw a position as SVG, on standard output"; }

  std::vector<Argument> arguments() override {
    return {{"FEN", &fen_, "A position such as W:WK19,K23:B12,K28", "", true},
            {"--map", &map_, "Colour every square by the result with this square's piece standing there", "SQUARE"},
            {"--caption", &caption_, "The text under the board (who is to move)", "TEXT"},
            {"--width", &width_, "The width in pixels (400)", "N"},
            {"--flip", &flip_, "Put Black at the bottom"},
            {"--black-and-white", &black_and_white_, "Draw it for print"},
            {"--no-names", &no_names_, "Leave out the squares' names"},
            {"--no-generate", &no_generate_, "Never build a table for --map"}};
  }

  ExitStatus run(const Common& common) override {
    if (width_ && (*width_ < 50 || *width_ > 10'000)) throw UsageError("--width takes a number from 50 to 10000");
    const RuleChoice choice(common.variant, common.draw_rules);
    const Tablebase tablebase = Tablebase(common.folder, common.variant).under(choice.for_fen(common.variant, *fen_));
    const GameState state = parse_fen(tablebase.referee(), *fen_);
    DiagramOptions options{.flipped = flip_, .square_names = !no_names_, .black_and_white = black_and_white_};
    if (width_) options.width = static_cast<int>(*width_);
    if (map_) add_map(options, OnDemand(tablebase, building_budget(common, !no_generate_)), state);
    if (caption_) options.caption = *caption_;
    const std::string svg = svg_diagram(common.variant, state.position, options);
    if (common.json) {
      print_json({{"fen", to_fen(tablebase.referee(), state)}, {"svg", svg}, {"draw_rules", tablebase.rules().name}});
    } else {
      print_line(trimmed(svg));
    }
    return ExitStatus::done;
  }

 private:
  void add_map(DiagramOptions& options, const OnDemand& tables, const GameState& state) const {
    const Tablebase& tablebase = tables.tablebase();
    const Square square = parse_square(tablebase.variant(), *map_);
    options.marks = tables.answer([&] { return square_map(tablebase, state, square); });
    options.caption = map_caption(tablebase.referee(), state.position, square);
  }

  std::optional<std::string> fen_;
  std::optional<std::string> map_;
  std::optional<std::string> caption_;
  std::optional<std::int64_t> width_;
  bool flip_ = false;
  bool black_and_white_ = false;
  bool no_names_ = false;
  bool no_generate_ = false;
};

}  // namespace

std::unique_ptr<Command> diagram_command() { return std::make_unique<DiagramCommand>(); }

}  // namespace crownhead::cli
