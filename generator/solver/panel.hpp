#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "indexing/axis.hpp"

#include "crownhead/rules/value.hpp"

namespace crownhead {

/// A run of tiles. A panel of each side makes a *patch*: what is solved, stored and resumed in one go.
struct Panel {
  IndexRange places;
  std::span<const Axis::Tile> tiles;
};

/// Only a patch of a single crossing is larger.
[[nodiscard]] constexpr std::uint64_t most_patch_cells(Metric metric) {
  return std::uint64_t{metric == Metric::wdl ? 160U : 40U} << 20;
}

/// Whether a crossing is streamed when its patch does not fit the memory.
[[nodiscard]] constexpr bool is_large_crossing(double cells, Metric metric) {
  return 4 * cells > static_cast<double>(most_patch_cells(metric));
}

/// The number of places to aim for in a panel. Captures want long rows, and the processor's cache small patches.
[[nodiscard]] constexpr std::uint64_t usual_panel_size(int opposing_pieces, std::uint64_t opposing_tile,
                                                       Metric metric) {
  const std::uint64_t places = opposing_pieces == 1 ? 65536 : opposing_pieces == 2 ? 16384 : 8192;
  return std::min(metric == Metric::wdl ? places : places / 2, most_patch_cells(metric) / 5 * 4 / opposing_tile);
}

[[nodiscard]] inline std::uint64_t largest_tile(std::span<const Axis::Tile> tiles) {
  return std::ranges::max(tiles, {}, [](const Axis::Tile& tile) { return tile.places.size(); }).places.size();
}

[[nodiscard]] inline std::vector<Panel> cut_into_panels(const Axis& axis, std::uint64_t target) {
  std::vector<Panel> panels;
  for (std::span<const Axis::Tile> rest = axis.tiles(); !rest.empty();) {
    const ArmyIndex begin = rest.front().places.begin;
    std::size_t count = 1;
    while (count < rest.size() && rest[count].places.end - begin <= target + target / 4) ++count;
    panels.push_back({{begin, rest[count - 1].places.end}, rest.first(count)});
    rest = rest.subspan(count);
  }
  return panels;
}

[[nodiscard]] inline const Panel& panel_holding(std::span<const Panel> panels, ArmyIndex place) {
  return *std::ranges::partition_point(panels, [&](const Panel& panel) { return panel.places.end <= place; });
}

}  // namespace crownhead
