#include "analysis/statistics/heat_map.hpp"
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
    return {{"FEN", &fen_, "A position such as W:WK19,K23:B12,K28"},
            {"--arrow", &arrows_, "Draw this move as an arrow; a further one may be the reply", "MOVE"},
            {"--heat", &heat_, "In place of a position, shade the squares by the results of this ending", "MATERIAL"},
            {"--by", &by_, "With --heat, the pieces whose square it is, like BM or WK", "PIECES"},
            {"--map", &map_, "Colour every square by the result with this square's piece standing there", "SQUARE"},
            {"--caption", &caption_, "The text under the board (who is to move)", "TEXT"},
            {"--width", &width_, "The width in pixels (400)", "N"},
            {"--flip", &flip_, "Put Black at the bottom"},
            {"--black-and-white", &black_and_white_, "Draw it for print"},
            {"--no-names", &no_names_, "Leave out the squares' names"},
            {"--no-generate", &no_generate_, "Never build a table for --map or --heat"}};
  }

  ExitStatus run(const Common& common) override {
    if (width_ && (*width_ < 50 || *width_ > 10'000)) throw UsageError("--width takes a number from 50 to 10000");
    if (heat_.has_value() != by_.has_value())
      throw UsageError("--heat and --by go together, as in --heat KKvKM --by BM");
    if (heat_ && (fen_ || map_ || !arrows_.empty()))
      throw UsageError("--heat draws no position, so it takes no FEN, --map or --arrow");
    if (!heat_ && !fen_) throw UsageError("give a FEN such as W:WK19,K23:B12,K28, or --heat");
    const RuleChoice choice(common.variant, common.draw_rules);
    const Tablebase tablebase = Tablebase(common.folder, common.variant)
                                    .under(fen_ ? choice.for_fen(common.variant, *fen_) : choice.for_positions());
    const GameState state = fen_ ? parse_fen(tablebase.referee(), *fen_) : GameState{};
    DiagramOptions options{.flipped = flip_, .square_names = !no_names_, .black_and_white = black_and_white_};
    if (width_) options.width = static_cast<int>(*width_);
    if (map_) add_map(options, OnDemand(tablebase, building_budget(common, !no_generate_)), state);
    if (heat_) add_heat(options, OnDemand(tablebase, building_budget(common, !no_generate_)), common.threads);
    options.arrows = arrows_for(common.variant, state.position, arrows_);
    if (caption_) options.caption = *caption_;
    const std::string svg = svg_diagram(common.variant, state.position, options);
    if (common.json) {
      print_json({{"fen", fen_ ? Json(to_fen(tablebase.referee(), state)) : Json()},
                  {"svg", svg},
                  {"draw_rules", tablebase.rules().name}});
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

  void add_heat(DiagramOptions& options, const OnDemand& tables, int threads) const {
    const Variant& variant = tables.tablebase().variant();
    const Material material = parse_material(variant, *heat_);
    const Grouping by = parse_grouping(variant, *by_);
    if (!std::holds_alternative<Placement>(by)) throw UsageError("a heat map is by pieces, like --by BM");
    tables.answer(
        [&] { add_heat_map(options, tables.tablebase(), material, std::get<Placement>(by), {.threads = threads}); });
  }

  std::optional<std::string> fen_;
  std::vector<std::string> arrows_;
  std::optional<std::string> heat_;
  std::optional<std::string> by_;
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
