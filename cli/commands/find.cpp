#include "crownhead/analysis/find.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <set>

#include "analysis/solutions/solution_json.hpp"
#include "cli/answer_lines.hpp"
#include "cli/building.hpp"
#include "crownhead/analysis/count_by.hpp"
#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/pdn_play.hpp"
#include "platform/console.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

class FindCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "List or count the positions that pass a filter"; }

  std::vector<Argument> arguments() override {
    return {
        {"MATERIAL", &materials_, "Endings such as KKvKM, the side to move first"},
        {"--pieces", &pieces_, "Every ending with up to this many pieces", "N"},
        {"--wdl", &wdl_, "The result for the side to move: win, draw or loss", "RESULT"},
        {"--to-move", &to_move_, "The colour of the side to move (white)", "COLOUR"},
        {"--on", &on_, "Such a piece stands on one of these squares, like BK:1,5", "WHERE"},
        {"--off", &off_, "No such piece stands on these squares, like W:1-4", "WHERE"},
        {"--within", &within_, "Every such piece stands on these squares, like BM:4,12,20", "WHERE"},
        {"--no-captures", &switches_.no_captures, "Neither side could capture"},
        {"--opposition", &opposition_, "The side to move has the opposition"},
        {"--no-opposition", &no_opposition_, "The side to move does not have the opposition"},
        {"--only-move", &switches_.only_move, "Of several moves, exactly one keeps the win or the draw"},
        {"--zugzwang", &switches_.zugzwang, "Whichever side is to move would rather pass"},
        {"--full-point-zugzwang", &switches_.full_point_zugzwang, "Whichever side is to move loses"},
        {"--unique-solution", &unique_solution_, "An only move, and no second way within so many plies", "PLIES"},
        {"--sacrifice", &switches_.sacrifice, "Only giving up a piece keeps the win or the draw"},
        {"--forces-capture", &shot_, "This side can force a capture within so many plies, like black:3", "COLOUR:N"},
        {"--min-plies", &min_plies_, "A win or a loss of at least this length", "N"},
        {"--max-plies", &max_plies_, "A win or a loss of at most this length", "N"},
        {"--metric", &metric_, "What a length is: dtw or dtc (dtw)", "NAME"},
        {"--sort", &sort_, "By length: longest or shortest first", "ORDER"},
        {"--limit", &limit_, "List at most this many (all)", "N"},
        {"--distinct", &distinct_, "One position for each set of mirror images"},
        {"--sample", &sample_, "So many of them at random, none twice", "N"},
        {"--seed", &seed_, "Which sample (0)", "N"},
        {"--pdn", &pdn_, "Print each as a PDN problem"},
        {"--solution", &details_.solution, "With --pdn or --json, add its solution"},
        {"--moves", &details_.moves, "Add every move, best first"},
        {"--why", &details_.reasons, "Add every move with its reasons"},
        {"--csv", &csv_, "Print a CSV table"},
        {"--count", &count_, "Count them by result, and list none"},
        {"--by", &by_, "With --count: by the square of such pieces, like BM, or by a condition, like opposition",
         "WHAT"},
        {"--no-generate", &no_generate_, "Never build a table"}};
  }

  ExitStatus run(const Common& common) override {
    const FindOptions options = read_options(common);
    const Filter filter = read_filter(common.variant);
    const std::vector<Material> materials = read_materials(common.variant, filter);
    const RuleChoice choice(common.variant, common.draw_rules);
    const Tablebase tablebase = Tablebase(common.folder, common.variant).under(choice.for_positions());
    const OnDemand tables(tablebase, building_budget(common, !no_generate_));
    if (count_) {
      const std::optional<Grouping> by = by_ ? std::optional(parse_grouping(common.variant, *by_)) : std::nullopt;
      show_counts(common, tablebase.rules(), materials, [&](Material material) {
        return tables.answer([&] {
          return by ? count_by(tablebase, material, filter, *by, options)
                    : std::vector<GroupCounts>{{.counts = count_positions(tablebase, material, filter, options)}};
        });
      });
      return ExitStatus::done;
    }
    if (csv_) csv_lines_.emplace(LineFormat::csv, Question{.moves = details_.moves || details_.reasons}, false);
    const int most_pieces = std::ranges::max(materials, {}, &Material::piece_count).piece_count();
    RuleNotes notes(common, tablebase, true);
    const auto show = [&](const SolvedAnswer& match) {
      show_match(common, tablebase.referee(), match, most_pieces);
      const Position& position = match.answer.state.position;
      if (const auto note = pdn_ ? std::nullopt : notes.note_on(tablebase.rules(), position, match.answer.value->wdl)) {
        report(fmt::format("{}: {}", to_fen(common.variant, position), *note));
      }
      return true;
    };
    find_on_demand(tables, materials, filter, details_, show, options);
    if (shown_ == 0 && limit_ != 0 && sample_ != 0)
      report("no position passes the filter " + rules_text(tablebase.rules()));
    return ExitStatus::done;
  }

 private:
  [[nodiscard]] std::vector<Material> read_materials(const Variant& variant, const Filter& filter) const {
    if (materials_.empty() && !pieces_) throw UsageError("name a material such as KKvKM, or give --pieces");
    std::vector<Material> materials = chosen_materials(variant, pieces_, std::nullopt, {});
    if (filter.opposition) {
      std::erase_if(materials, [](Material material) { return material.mover.size() != material.waiter.size(); });
    }
    for (const std::string& name : materials_) materials.push_back(parse_material(variant, name));
    std::set<Material> named;
    std::erase_if(materials, [&](Material material) { return !named.insert(material).second; });
    if (materials.empty()) throw UsageError("--pieces takes a number from 2");
    for (const Material material : materials) require_applicable(variant, material, filter);
    return materials;
  }

  void show_match(const Common& common, const Referee& referee, const SolvedAnswer& match, int most_pieces) {
    ++shown_;
    if (common.json) return print_json(answer_json(referee, match));
    if (csv_lines_) return csv_lines_->print(referee, match);
    const Answer& answer = match.answer;
    const Position& position = answer.state.position;
    const Value& value = *answer.value;
    std::string verdict = value.wdl == Outcome::draw ? "draw" : verdict_text(position, value);
    if (!value.dtc && value.plies_to_spare) verdict += fmt::format(", with {} to spare", value.plies_to_spare->count);
    if (answer.rule) verdict += fmt::format(" by the {}", name_of(*answer.rule));
    if (!pdn_) {
      return print_line(
          fmt::format("{:{}}  {}  rules {}{}", to_fen(common.variant, position), 4 * most_pieces + 3,
                      coloured(verdict, value.wdl), referee.rules().name,
                      answer.moves ? "  moves: " + moves_in_a_row(common.variant, position, *answer.moves) : ""));
    }
    PdnGame game =
        match.solution ? game_of(common.variant, *match.solution) : game_of(referee, answer.state, {}, value.wdl);
    game.set_tag("Event", fmt::format("{} #{}", name_of(Material::of(position)), shown_));
    game.main.comments.insert(game.main.comments.begin(), verdict);
    print_line(to_pdn(game));
  }

  static std::optional<Plies> plies_of(std::optional<std::int64_t> given) {
    if (!given) return std::nullopt;
    if (*given < 0 || *given > std::numeric_limits<std::uint16_t>::max()) {
      throw UsageError("--min-plies and --max-plies take a number from 0 to 65535");
    }
    return Plies{static_cast<std::uint16_t>(*given)};
  }

  [[nodiscard]] Filter read_filter(const Variant& variant) const {
    if (opposition_ && no_opposition_) throw UsageError("give --opposition or --no-opposition, not both");
    Filter filter = switches_;
    filter.min_plies = plies_of(min_plies_);
    filter.max_plies = plies_of(max_plies_);
    if (unique_solution_ && (unique_solution_ < 1 || unique_solution_ > Filter::max_solution_plies)) {
      throw UsageError(fmt::format("--unique-solution takes a number from 1 to {}", Filter::max_solution_plies));
    }
    if (unique_solution_) filter.unique_solution = static_cast<int>(*unique_solution_);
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
    if (count_ && (sample_ || pdn_ || details_.solution)) {
      throw UsageError("--count lists nothing, so it takes no --sample, --pdn or --solution");
    }
    if (sample_.value_or(0) < 0 || seed_.value_or(0) < 0) throw UsageError("--sample and --seed take a number from 0");
    if (seed_ && !sample_) throw UsageError("--seed goes with --sample");
    if (by_ && !count_) throw UsageError("--by goes with --count");
    if (pdn_ && common.json) throw UsageError("give only one of --json and --pdn");
    if (csv_ && (pdn_ || common.json)) throw UsageError("give only one of --json, --csv and --pdn");
    if ((count_ || pdn_) && (details_.moves || details_.reasons))
      throw UsageError("--count and --pdn have no place for --moves or --why");
    if (details_.solution && !pdn_ && !common.json) throw UsageError("--solution goes with --pdn or --json");

    if (sort_ && sort_ != "longest" && sort_ != "shortest") throw UsageError("--sort takes longest or shortest");
    FindOptions options{
        .threads = common.threads, .seed = static_cast<std::uint64_t>(seed_.value_or(0)), .distinct = distinct_};
    // On a terminal it would be written over matches that come meanwhile.
    if (count_ || (sort_ && limit_) || !is_terminal(stdout)) options.on_progress = progress_printer();
    if (sample_) options.sample = *sample_;
    if (limit_) options.limit = *limit_;
    if (sort_) options.order = sort_ == "longest" ? FindOrder::longest_first : FindOrder::shortest_first;
    return options;
  }

  void show_counts(const Common& common, const DrawRules& rules, std::span<const Material> materials,
                   const std::function<std::vector<GroupCounts>(Material)>& count) const {
    std::vector<std::vector<std::string>> rows{{"material", "by", "positions", "wins", "draws", "losses"}};
    const auto add_row = [&](const std::string& name, const GroupCounts& group) {
      rows.push_back({name, group.name});
      for (const std::uint64_t number :
           {group.counts.total(), group.counts.wins, group.counts.draws, group.counts.losses})
        rows.back().push_back(csv_ ? std::to_string(number) : count_text(number));
    };
    OutcomeCounts all;
    for (const Material material : materials) {
      for (const GroupCounts& group : count(material)) {
        all += group.counts;
        add_row(name_of(material), group);
        if (common.json) print_json(counts_json(material, group, rules));
      }
    }
    if (common.json) return;
    if (materials.size() > 1 && !by_ && !csv_) add_row("all", {.counts = all});
    for (std::vector<std::string>& row : rows) {
      if (!by_) row.erase(row.begin() + 1);
      if (csv_) print_line(fmt::format("{},{}", fmt::join(row, ","), &row == rows.data() ? "draw_rules" : rules.name));
    }
    if (csv_) return;
    print_table(rows, by_ ? "llrrrr" : "lrrrr");
    print_line(fmt::format("\nThese counts are {}.", rules_text(rules)));
  }

  static Json counts_json(Material material, const GroupCounts& group, const DrawRules& rules) {
    Json json{{"material", name_of(material)}};
    if (!group.name.empty()) json["by"] = group.name;
    json.update({{"count", group.counts.total()},
                 {"wins", group.counts.wins},
                 {"draws", group.counts.draws},
                 {"losses", group.counts.losses},
                 {"draw_rules", rules.name}});
    return json;
  }

  std::vector<std::string> materials_;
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
  std::optional<std::int64_t> pieces_;
  std::optional<std::int64_t> unique_solution_;
  std::optional<std::int64_t> sample_;
  std::optional<std::int64_t> seed_;
  Filter switches_;  ///< the conditions that take no value
  std::optional<std::string> by_;
  MatchDetails details_;
  std::optional<AnswerLines> csv_lines_;
  std::uint64_t shown_ = 0;

  bool distinct_ = false;
  bool pdn_ = false;
  bool csv_ = false;
  bool opposition_ = false;
  bool no_opposition_ = false;
  bool count_ = false;
  bool no_generate_ = false;
};

}  // namespace

std::unique_ptr<Command> find_command() { return std::make_unique<FindCommand>(); }

}  // namespace crownhead::cli
