#include "crownhead/analysis/count_by.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/find/scan_series.hpp"
#include "crownhead/notation/square_names.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

std::optional<Filter> condition_named(const Variant& variant, std::string_view name, std::string_view value) {
  if (name == "on") return Filter{.on = {parse_placement(variant, value)}};
  if (name == "off") return Filter{.off = {parse_placement(variant, value)}};
  if (name == "within") return Filter{.within = {parse_placement(variant, value)}};
  if (name == "forces-capture") return Filter{.forces_capture = parse_shot(value)};
  if (!value.empty()) return std::nullopt;
  if (name == "opposition") return Filter{.opposition = true};
  if (name == "no-captures") return Filter{.no_captures = true};
  if (name == "only-move") return Filter{.only_move = true};
  if (name == "zugzwang") return Filter{.zugzwang = true};
  if (name == "sacrifice") return Filter{.sacrifice = true};
  if (name == "full-point-zugzwang") return Filter{.full_point_zugzwang = true};
  return std::nullopt;
}

/// `add(counts, position, outcome)` puts a position into its groups.
template <class Add>
std::vector<OutcomeCounts> count_groups(const ScanSeries& scans, std::size_t groups, Add add) {
  using Counts = std::vector<OutcomeCounts>;
  Counts all(groups);
  scans.run<Counts>(
      [&](Counts& part, const Position& position, Outcome outcome) {
        part.resize(groups);
        add(part, position, outcome);
      },
      [&](const Counts& part) {
        for (std::size_t nth = 0; nth < part.size(); ++nth) all[nth] += part[nth];
        return true;
      });
  return all;
}

}  // namespace

Grouping parse_grouping(const Variant& variant, std::string_view text) {
  text = trimmed(text);
  std::string name = lower_case(text.substr(0, text.find('=')));
  std::ranges::replace(name, '_', '-');
  if (!name.empty() && name.size() == text.size() && name.find_first_not_of("wbkm") == std::string::npos)
    return parse_placement(variant, name + ":edge");
  if (const auto condition = condition_named(variant, name, text.substr(std::min(name.size() + 1, text.size()))))
    return *condition;
  if (name.find(':') != std::string::npos) return Filter{.on = {parse_placement(variant, text)}};
  throw InvalidInput(
      fmt::format("cannot count by {}; give pieces like BM, a placement like BK:edge, or a condition like opposition",
                  excerpt(text)));
}

std::vector<GroupCounts> count_by(const Tablebase& tablebase, Material material, const Filter& filter,
                                  const Grouping& by, const FindOptions& options) {
  const Variant& variant = tablebase.variant();
  if (const auto* const condition = std::get_if<Filter>(&by)) {
    scannable(tablebase, material, *condition);
    const std::vector<OutcomeCounts> counts =
        count_groups(ScanSeries(tablebase, {&material, 1}, filter, options, false), 2,
                     [&](std::vector<OutcomeCounts>& part, const Position& position, Outcome outcome) {
                       ++part[passes(tablebase, *condition, position) ? 0 : 1].of(outcome);
                     });
    return {{"yes", no_square, counts[0]}, {"no", no_square, counts[1]}};
  }
  if (options.distinct)
    throw InvalidInput("mirror images stand on other squares, so a count by squares takes them all");
  const auto& pieces = std::get<Placement>(by);
  const std::vector<OutcomeCounts> counts =
      count_groups(ScanSeries(tablebase, {&material, 1}, filter, options, false), variant.board().square_count(),
                   [&](std::vector<OutcomeCounts>& part, const Position& position, Outcome outcome) {
                     for (const Square square : pieces.pieces_in(position)) ++part[square.index].of(outcome);
                   });
  std::vector<GroupCounts> groups;
  for (int number = 1; number <= variant.board().square_count(); ++number) {
    const Square square = square_numbered(variant, number);
    if (counts[square.index].total() > 0)
      groups.push_back({square_name(variant, square), square, counts[square.index]});
  }
  return groups;
}

}  // namespace crownhead
