#include "crownhead/analysis/find.hpp"

#include <fmt/format.h>

#include <limits>

#include "cli/answer.hpp"
#include "cli/building.hpp"
#include "crownhead/notation/fen.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

class FindCommand : public Command {
 public:
  [[nodiscard]] std::string name() const override { return "find"; }
  [[nodiscard]] std::string summary() const override { return "List or count the positions that pass a filter"; }

  std::vector<Argument> arguments() override {
    return {
        {"MATERIAL", &material_, "An ending such as KKvKM, the side to move first", "", true},
        {"--wdl", &wdl_, "The result for the side to move: win, draw or loss", "RESULT"},
        {"--to-move", &to_move_, "The colour of the side to move (white)", "COLOUR"},
        {"--on", &on_, "Such a piece stands on one of these squares, like BK:1,5", "WHERE"},
        {"--off", &off_, "No such piece stands on these squares, like W:1-4", "WHERE"},
        {"--within", &within_, "Every such piece stands on these squares, like BM:4,12,20", "WHERE"},
        {"--no-captures", &no_captures_, "Neither side could capture"},
        {"--opposition", &opposition_, "The side to move has the opposition"},
        {"--no-opposition", &no_opposition_, "The side to move does not have the opposition"},
        {"--only-move", &only_move_, "Of several moves, exactly one keeps the win or the draw"},
        {"--zugzwang", &zugzwang_, "Whichever side is to move would rather pass"},
        {"--forces-capture", &shot_, "This side can force a capture within so many plies, like black:3", "COLOUR:N"},
        {"--min-plies", &min_plies_, "A win or a loss of at least this length", "N"},
        {"--max-plies", &max_plies_, "A win or a loss of at most this length", "N"},
        {"--metric", &metric_, "What a length is: dtw or dtc (dtw)", "NAME"},
        {"--sort", &sort_, "By length: longest or shortest first", "ORDER"},
        {"--limit", &limit_, "List at most this many (all)", "N"},
        {"--count", &count_, "Count them by result, and list none"},
        {"--no-generate", &no_generate_, "Never build a table"}};
  }

  ExitStatus run(const Common& common) override {
    const FindOptions options = read_options(common);
    const Filter filter = read_filter(common.variant);
    const Material material = parse_material(common.variant, *material_);
    const Tablebase tablebase(common.folder, common.variant);
    OnDemand tables(tablebase, on_demand_options(common, !no_generate_));
    if (count_) {
      show_counts(common, material,
                  tables.answer([&] { return count_positions(tablebase, material, filter, options); }));
      return ExitStatus::done;
    }
    bool any = false;
    const auto show = [&](const Position& position, const Value& value) {
      if (common.json) {
        print_json(answer_json(common.variant, {position, value}));
      } else {
        print_line(
            fmt::format("{:{}}  {}", to_fen(common.variant, position), 4 * material.piece_count() + 3,
                        coloured(value.wdl == Outcome::draw ? "draw" : verdict_text(position, value), value.wdl)));
      }
      return any = true;
    };
    tables.answer([&] { find_positions(tablebase, material, filter, show, options); });
    if (!any && limit_ != 0) report("no position passes the filter");
    return ExitStatus::done;
  }

 private:
  static std::optional<Plies> plies_of(std::optional<std::int64_t> given) {
    if (!given) return std::nullopt;
    if (*given < 0 || *given > std::numeric_limits<std::uint16_t>::max()) {
      throw UsageError("--min-plies and --max-plies take a number from 0 to 65535");
    }
    return Plies{static_cast<std::uint16_t>(*given)};
  }

  [[nodiscard]] Filter read_filter(const Variant& variant) const {
    if (opposition_ && no_opposition_) throw UsageError("give --opposition or --no-opposition, not both");
    Filter filter{.min_plies = plies_of(min_plies_),
                  .max_plies = plies_of(max_plies_),
                  .no_captures = no_captures_,
                  .only_move = only_move_,
                  .zugzwang = zugzwang_};
    if (opposition_ || no_opposition_) filter.opposition = opposition_;
    try {
      if (wdl_) filter.wdl = parse_outcome(*wdl_);
      if (to_move_) filter.to_move = parse_colour(*to_move_);
      if (metric_) filter.metric = parse_distance_metric(*metric_);
      if (shot_) filter.forces_capture = parse_shot(*shot_);
    } catch (const InvalidInput& fault) {
      throw UsageError(fault.what());
    }
    for (const std::string& text : on_) filter.on.push_back(parse_placement(variant, text));
    for (const std::string& text : off_) filter.off.push_back(parse_placement(variant, text));
    for (const std::string& text : within_) filter.within.push_back(parse_placement(variant, text));
    return filter;
  }

  [[nodiscard]] FindOptions read_options(const Common& common) const {
    if (limit_ && *limit_ < 0) throw UsageError("--limit takes a number from 0");
    if (count_ && (limit_ || sort_)) throw UsageError("--count lists nothing, so it takes no --limit or --sort");
    if (sort_ && sort_ != "longest" && sort_ != "shortest") throw UsageError("--sort takes longest or shortest");
    FindOptions options{.threads = common.threads};
    if (limit_) options.limit = *limit_;
    if (sort_) options.order = sort_ == "longest" ? FindOrder::longest_first : FindOrder::shortest_first;
    return options;
  }

  static void show_counts(const Common& common, Material material, const OutcomeCounts& counts) {
    if (common.json) {
      return print_json({{"material", name_of(material)},
                         {"count", counts.total()},
                         {"wins", counts.wins},
                         {"draws", counts.draws},
                         {"losses", counts.losses}});
    }
    print_table({{"material", "positions", "wins", "draws", "losses"},
                 {name_of(material), count_text(counts.total()), count_text(counts.wins), count_text(counts.draws),
                  count_text(counts.losses)}},
                "lrrrr");
  }

  std::optional<std::string> material_;
  std::optional<std::string> wdl_;
  std::optional<std::string> to_move_;
  std::optional<std::string> metric_;
  std::optional<std::string> shot_;
  std::optional<std::string> sort_;
  std::vector<std::string> on_;
  std::vector<std::string> off_;
  std::vector<std::string> within_;
  std::optional<std::int64_t> min_plies_;
  std::optional<std::int64_t> max_plies_;
  std::optional<std::int64_t> limit_;
  bool no_captures_ = false;
  bool opposition_ = false;
  bool no_opposition_ = false;
  bool only_move_ = false;
  bool zugzwang_ = false;
  bool count_ = false;
  bool no_generate_ = false;
};

}  // namespace

std::unique_ptr<Command> find_command() { return std::make_unique<FindCommand>(); }

}  // namespace crownhead::cli
