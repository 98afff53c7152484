#include "analysis/statistics/material_stats.hpp"

#include <map>

#include "analysis/find/scan.hpp"
#include "crownhead/notation/fen.hpp"

namespace crownhead {
namespace {

/// Fills in the histogram and the longest results of a dtc table under draw rules.
void count_lengths(const Tablebase& tablebase, TableSummary& summary, int threads) {
  struct Length {
    std::uint64_t positions = 0;
    Position first;
  };
  using Lengths = std::map<std::pair<Plies, Outcome>, Length>;
  Lengths lengths;
  const Filter filter{.metric = Metric::dtc};
  const FindOptions options{.threads = threads};
  Scan(tablebase, summary.table.material, filter, options, true)
      .run<Lengths>(
          [&](Lengths& part, const Position& position) {
            const std::optional<Plies> plies = tablebase.distance(position, Metric::dtc);
            if (plies)
              ++part.try_emplace({*plies, tablebase.wdl(position)}, Length{0, position}).first->second.positions;
          },
          [&](const Lengths& part) {
            for (const auto& [key, length] : part) {
              lengths.try_emplace(key, Length{0, length.first}).first->second.positions += length.positions;
            }
            return true;
          });
  for (const auto& [key, length] : lengths) {
    summary.histogram.push_back({key.first, key.second, length.positions});
    (key.second == Outcome::win ? summary.longest_win : summary.longest_loss) = {key.first, length.first};
  }
}

Json counts_json(const TableSummary& table) {
  return {{"wins", table.wins}, {"draws", table.draws}, {"losses", table.losses}};
}

Json distances_json(const Variant& variant, const std::optional<TableSummary>& table) {
  Json json;
  for (const auto& [key, longest] : {std::pair{"longest_win", table ? table->longest_win : std::nullopt},
                                     std::pair{"longest_loss", table ? table->longest_loss : std::nullopt}}) {
    json[key] = longest ? Json(longest->plies.count) : Json();
    json[key + std::string("_fen")] = longest ? Json(to_fen(variant, longest->position)) : Json();
  }
  json["histogram"] = table ? Json::array() : Json();
  if (!table) return json;
  for (const HistogramBar& bar : table->histogram) {
    json["histogram"].push_back(
        {{"plies", bar.plies.count}, {"wdl", name_of(bar.outcome)}, {"positions", bar.positions}});
  }
  return json;
}

}  // namespace

MaterialStats stats_of(const Tablebase& tablebase, Material material, const StatsOptions& options) {
  const bool is_ruled = tablebase.rules().any();
  if (is_ruled && options.may_drop_rules && !tablebase.has({material}) && tablebase.plain().has({material})) {
    return stats_of(tablebase.plain(), material, options);
  }
  const auto summary = [&](Metric metric) {
    return tablebase.has({material, metric}) ? std::optional(tablebase.summary({material, metric})) : std::nullopt;
  };
  MaterialStats stats{tablebase.rules(), tablebase.summary({material}), summary(Metric::dtw), summary(Metric::dtc)};
  stats.bytes = stats.wdl.bytes + (stats.dtw && !is_ruled ? stats.dtw->bytes : 0) + (stats.dtc ? stats.dtc->bytes : 0);
  if (!is_ruled) return stats;
  stats.wdl_without_rules = tablebase.plain().summary({material});
  if (!options.with_histogram) stats.dtc.reset();
  if (stats.dtc) count_lengths(tablebase, *stats.dtc, options.threads);
  return stats;
}

std::vector<Material> materials_with_stats(const Tablebase& tablebase, const StatsOptions& options) {
  return (options.may_drop_rules ? tablebase.plain() : tablebase).materials();
}

Json stats_json(const Variant& variant, const MaterialStats& stats) {
  Json json{{"material", name_of(stats.wdl.table.material)}};
  json.update(counts_json(stats.wdl));
  json.update({{"bytes", stats.bytes}, {"compact", stats.wdl.compact}});
  json.update(distances_json(variant, stats.wdl_without_rules ? std::nullopt : stats.dtw));
  json["dtc"] = stats.dtc ? distances_json(variant, stats.dtc) : Json();
  json["draw_rules"] = stats.draw_rules.name;
  if (!stats.wdl_without_rules) return json;
  json["without_rules"] = counts_json(*stats.wdl_without_rules);
  json["without_rules"].update(distances_json(variant, stats.dtw));
  return json;
}

}  // namespace crownhead
