#include "oracle/blank_distances.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "oracle/build_hint.hpp"
#include "platform/text.hpp"

namespace crownhead {

BlankDistances::BlankDistances(const Tablebase& tablebase, bool asked) : tablebase_(tablebase) {
  for (const Metric metric : {Metric::dtw, Metric::dtc}) {
    if (!tablebase.materials(metric).empty()) metrics_.push_back(metric);
  }
  if (asked && metrics_.empty()) metrics_.push_back(Metric::dtw);
}

void BlankDistances::add(const Position& position, const Value& value) {
  if (value.wdl == Outcome::draw) return;
  ++decided_;
  bool is_blank = false;
  for (const Metric metric : metrics_) {
    // Under draw rules some positions have no such distance, whatever tables there are.
    const bool is_there = tablebase_.rules().any() && tablebase_.has({Material::of(position), metric});
    if (is_there || (metric == Metric::dtw ? value.dtw : value.dtc)) continue;
    is_blank = true;
    lacking_.insert({Material::of(position), metric});
  }
  blank_ += is_blank ? 1 : 0;
}

std::optional<std::string> BlankDistances::text(int threads) const {
  if (blank_ == 0) return std::nullopt;
  std::string text = fmt::format("{} of {} wins and losses lack a distance, for want of its table", count_text(blank_),
                                 count_text(decided_));
  // A position that is decided by its captures may have more pieces than any table.
  std::vector<TableId> tables;
  std::ranges::copy_if(lacking_, std::back_inserter(tables),
                       [&](TableId table) { return tablebase_.plain().has({table.material}); });
  if (tables.empty()) return text;
  return fmt::format("{}; {}", text, build_hint(tablebase_, tables, threads).text());
}

}  // namespace crownhead
