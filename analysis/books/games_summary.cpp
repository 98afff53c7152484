#include "analysis/books/games_summary.hpp"

#include <fmt/format.h>

#include "platform/text.hpp"

namespace crownhead {

bool is_whole_game(const GameReport& report) {
  return report.verdict == BookVerdict::unknown && report.start && !report.start->value &&
         report.start->state.position == report.variant().start();
}

void GamesSummary::add(const GameReport& report) {
  ++games_;
  const auto mistake = std::ranges::find_if(report.remarks, [](const MoveRemark& remark) {
    return remark.kind == MoveRemark::Kind::mistake && remark.path.size() == 1;
  });
  const bool is_misplayed = mistake != report.remarks.end();
  if (!report.reach && !is_misplayed) return;
  const Position& position = report.reach ? report.reach->state.position : mistake->state.position;
  const auto [fewer, more] = std::minmax({position.white.all().size(), position.black.all().size()});
  for (Endings* const endings : {&all_, &by_pieces_[{more, fewer}]}) {
    ++endings->reached;
    endings->misplayed += is_misplayed ? 1 : 0;
  }
}

std::string GamesSummary::text() const {
  const std::string opening = fmt::format("{} whole game{}", count_text(games_), games_ == 1 ? "" : "s");
  if (all_.reached == 0) return opening + ": none reaches an ending with a known value";
  return fmt::format("{}: {} reach{} an ending with a known value, and {} of those {} misplayed", opening,
                     count_text(all_.reached), all_.reached == 1 ? "es" : "",
                     all_.misplayed == 0 ? "none" : count_text(all_.misplayed), all_.misplayed > 1 ? "are" : "is");
}

std::vector<std::vector<std::string>> GamesSummary::rows() const {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(by_pieces_.size());
  for (const auto& [pieces, endings] : by_pieces_)
    rows.push_back({fmt::format("{} v {}", pieces.first, pieces.second), count_text(endings.reached),
                    count_text(endings.misplayed)});
  return rows;
}

}  // namespace crownhead
