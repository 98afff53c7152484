#include <fmt/format.h>

#include <algorithm>

#include "analysis/statistics/material_stats.hpp"
#include "cli/command.hpp"
#include "cli/json.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "oracle/build_hint.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

class StatsCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Show what the folder holds"; }

  std::vector<Argument> arguments() override {
    return {
        {"MATERIAL", &materials_, "Endings to show in full, with their longest wins and a histogram (all, briefly)"}};
  }

  ExitStatus run(const Common& common) override {
    const RuleChoice choice(common.variant, common.draw_rules);
    const Tablebase tablebase = Tablebase(common.folder, common.variant).under(choice.for_positions());
    const StatsOptions options{!common.rules_given(), !materials_.empty(), common.threads};
    std::vector<Material> materials;
    if (materials_.empty()) materials = materials_with_stats(tablebase, options);
    for (const std::string& text : materials_) materials.push_back(parse_material(common.variant, text));
    if (materials.empty()) {
      report(no_tables_text(tablebase, common.threads));
      return ExitStatus::done;
    }
    ExitStatus status = ExitStatus::done;
    std::vector<MaterialStats> all;
    for (const Material material : materials) {
      try {
        all.push_back(stats_of(tablebase, material, options));
      } catch (const MissingTable& missing) {
        report(missing_text(tablebase, missing, common.threads));
        status = ExitStatus::storage;
      } catch (const StorageError& fault) {
        report(fault.what());
        status = ExitStatus::storage;
      }
    }
    if (common.json) {
      for (const MaterialStats& stats : all) print_json(stats_json(common.variant, stats));
      return status;
    }
    std::vector<MaterialStats> ruled;
    std::vector<MaterialStats> plain;
    for (const MaterialStats& stats : all) (stats.draw_rules.any() ? ruled : plain).push_back(stats);
    if (!ruled.empty()) print_overview(ruled);
    if (!ruled.empty() && !plain.empty()) print_line("");
    if (!plain.empty()) print_overview(plain);
    if (!plain.empty() && tablebase.rules().any()) {
      report(missing_text(tablebase, tablebase.missing(plain.front().wdl.table), common.threads));
    }
    if (materials_.empty()) return status;
    for (const MaterialStats& stats : all) print_distances(common.variant, stats);
    return status;
  }

 private:
  static void print_overview(const std::vector<MaterialStats>& all) {
    const bool with_dtw = !all.front().draw_rules.any() &&
                          std::ranges::any_of(all, [](const MaterialStats& stats) { return stats.dtw.has_value(); });
    std::vector<std::vector<std::string>> rows{{"material", "wins", "draws", "losses", "size"}};
    if (with_dtw) rows[0].insert(rows[0].end(), {"longest win", "longest loss"});
    TableSummary total;
    for (const MaterialStats& stats : all) {
      const TableSummary& wdl = stats.wdl;
      rows.push_back({name_of(wdl.table.material), count_text(wdl.wins), count_text(wdl.draws), count_text(wdl.losses),
                      bytes_text(stats.bytes)});
      if (with_dtw && stats.dtw) {
        for (const std::optional<LongestPlay>& longest : {stats.dtw->longest_win, stats.dtw->longest_loss}) {
          rows.back().push_back(longest ? std::to_string(longest->plies.count) : "-");
        }
      }
      total.wins += wdl.wins;
      total.draws += wdl.draws;
      total.losses += wdl.losses;
      total.bytes += stats.bytes;
    }
    if (all.size() > 1) {
      rows.push_back({"total", count_text(total.wins), count_text(total.draws), count_text(total.losses),
                      bytes_text(total.bytes)});
    }
    print_table(rows, "lrrrrrr");
    print_line(fmt::format("\nThese figures are {}.", rules_text(all.front().draw_rules)));
  }

  static void print_distances(const Variant& variant, const MaterialStats& stats) {
    for (const std::optional<TableSummary>& table : {stats.dtw, stats.dtc}) {
      if (!table) continue;
      print_line(fmt::format("\n{}, {} in plies, {}", name_of(table->table.material), name_of(table->table.metric),
                             rules_text(table->table.metric == Metric::dtw ? DrawRules{} : stats.draw_rules)));
      for (const auto& [word, longest] :
           {std::pair{"win", table->longest_win}, std::pair{"loss", table->longest_loss}}) {
        if (!longest) continue;
        print_line(
            fmt::format("longest {}: {}, in {}", word, longest->plies.count, to_fen(variant, longest->position)));
      }
      std::uint64_t tallest = 1;
      for (const HistogramBar& bar : table->histogram) tallest = std::max(tallest, bar.positions);
      std::vector<std::vector<std::string>> rows;
      for (const HistogramBar& bar : table->histogram) {
        rows.push_back({std::to_string(bar.plies.count), std::string(name_of(bar.outcome)), count_text(bar.positions),
                        coloured(std::string((40 * bar.positions + tallest - 1) / tallest, '#'), bar.outcome)});
      }
      print_table(rows, "rlrl");
    }
  }

  std::vector<std::string> materials_;
};

}  // namespace

std::unique_ptr<Command> stats_command() { return std::make_unique<StatsCommand>(); }

}  // namespace crownhead::cli
