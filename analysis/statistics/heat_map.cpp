#include "analysis/statistics/heat_map.hpp"

#include <fmt/format.h>

#include "crownhead/oracle/answer.hpp"

namespace crownhead {

void add_heat_map(DiagramOptions& diagram, const Tablebase& tablebase, Material material, const Placement& pieces,
                  const FindOptions& options) {
  const std::string_view colour = !pieces.colour ? "" : pieces.colour == Colour::white ? "white " : "black ";
  const std::string_view kind = !pieces.piece ? "piece" : pieces.piece == Piece::man ? "man" : "king";
  for (const GroupCounts& group : count_by(tablebase, material, {.no_captures = true}, pieces, options)) {
    const auto all = static_cast<double>(group.counts.total());
    diagram.heat.push_back(
        {group.square, static_cast<double>(group.counts.wins) / all, static_cast<double>(group.counts.losses) / all});
  }
  if (diagram.heat.empty()) throw InvalidInput(fmt::format("{} has no {}{}", name_of(material), colour, kind));
  diagram.caption = fmt::format("{}, White to move, with a {}{} on each square, {}", name_of(material), colour, kind,
                                rules_text(tablebase.rules()));
}

}  // namespace crownhead
