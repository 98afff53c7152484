#include "generator/plan/disk_model.hpp"

#include <algorithm>
#include <cmath>

#include "crownhead/generator/options.hpp"
#include "crownhead/generator/plan.hpp"
#include "crownhead/rules/catalogue.hpp"

// How well a table compresses depends on who wins it, which no formula foretells: three kings beat one in English, and
// mostly draw in Russian. So the sizes of small tables are measured, and larger ones follow from those.

namespace crownhead {
namespace {

/// A large table of distances leaves its wins out.
double share_stored(const Variant& variant, TableId table) {
  const bool large = position_count(variant, table.material) > GenerateOptions{}.most_positions_with_wins;
  return table.metric != Metric::wdl && large ? 0.5 : 1;
}

/// The tables in which one side has `more` pieces and the other `fewer`.
struct MeasuredSplit {
  Metric metric;
  int more;
  int fewer;
  std::vector<double> bytes_per_thousand;  ///< by the number of men; just one in a game without kings
};

struct MeasuredGame {
  Variant variant;
  std::vector<MeasuredSplit> splits;

  MeasuredGame(const char* name, bool lift_duty_to_capture, std::initializer_list<MeasuredSplit> measured)
      : variant(variant_named(name)), splits(measured) {
    if (!lift_duty_to_capture) return;
    Rules rules = variant.rules();
    rules.compulsory_capture = false;
    variant = {name, rules};
  }

  /// The bytes of a position, if nothing were left out. Beyond the measured splits, a lead lies between the same lead
  /// with a piece fewer on each side, and a lead of one piece less.
  [[nodiscard]] double bytes_each(Metric metric, int more, int fewer, double share_of_men) const {
    for (const MeasuredSplit& split : splits) {
      if (split.metric != metric || split.more != more || split.fewer != fewer) continue;
      const auto last = static_cast<double>(split.bytes_per_thousand.size() - 1);
      const auto force = [&](int pieces) {
        const int men = variant.has_kings() ? static_cast<int>(std::lround(share_of_men * pieces)) : pieces;
        return Force{pieces - men, men};
      };
      return split.bytes_per_thousand[std::lround(share_of_men * last)] / 1000 /
             share_stored(variant, {{force(more), force(fewer)}, metric});
    }
    if (fewer == 1) return bytes_each(metric, more - 1, 1, share_of_men);
    const double same_lead = bytes_each(metric, more - 1, fewer - 1, share_of_men);
    return more == fewer ? same_lead : std::sqrt(same_lead * bytes_each(metric, more - 1, fewer, share_of_men));
  }
};

/// Each rule is weighed by how much it changes the files. Only equal rules give 0.
double unlikeness(const Variant& one, const Variant& other) {
  const Rules& a = one.rules();
  const Rules& b = other.rules();
  const auto unless = [](bool same, double weight) { return same ? 0 : weight; };
  return unless(a.losing == b.losing, 1000) + unless(a.compulsory_capture == b.compulsory_capture, 200) +
         unless(one.has_kings() == other.has_kings(), 100) + unless(a.king_range == b.king_range, 40) +
         unless(a.king_steps == b.king_steps, 10) + unless(a.landing == b.landing, 10) +
         unless(a.king_jumps == b.king_jumps, 4) + unless(a.men_take_kings == b.men_take_kings, 3) +
         unless(a.man_steps == b.man_steps, 3) + unless(a.man_jumps == b.man_jumps, 2) +
         std::abs(one.board().square_count() - other.board().square_count()) / 16.0 + unless(a == b, 0.01);
}

const MeasuredGame& nearest_measured_game(const Variant& variant) {
  static const std::vector<MeasuredGame> games{
#include "generator/plan/disk_figures.inl"
  };
  return *std::ranges::min_element(games, {},
                                   [&](const MeasuredGame& game) { return unlikeness(game.variant, variant); });
}

}  // namespace

double disk_bytes(const Variant& variant, TableId pair) {
  const auto [one, other] = pair.material;
  const double share_of_men = static_cast<double>(one.men + other.men) / pair.material.piece_count();
  const double each = nearest_measured_game(variant).bytes_each(pair.metric, std::max(one.size(), other.size()),
                                                                std::min(one.size(), other.size()), share_of_men);
  double bytes = 0;
  for (const Material side : materials_of(pair.material)) {
    bytes += each * share_stored(variant, {side, pair.metric}) * static_cast<double>(position_count(variant, side));
  }
  return bytes;
}

}  // namespace crownhead
