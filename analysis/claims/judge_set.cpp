#include <fmt/format.h>

#include <set>

#include "analysis/claims/varied_examples.hpp"
#include "analysis/find/scan.hpp"
#include "crownhead/analysis/judgement.hpp"
#include "crownhead/notation/fen.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

/// So many of each part's counterexamples are candidates for the few that are shown.
constexpr std::uint64_t examples_a_part = 16;

/// What is known of a set, or of a part of it.
struct SetCensus {
  std::uint64_t positions = 0;
  std::uint64_t against = 0;
  std::uint64_t excepted = 0;
  OutcomeCounts results;           ///< for the first side, if the claim counts them
  std::vector<Position> examples;  ///< of a part alone
  std::optional<LongestPlay> longest;

  void offer(const std::optional<LongestPlay>& play) {
    if (play && (!longest || play->plies > longest->plies)) longest = play;
  }

  void merge(const SetCensus& part) {
    positions += part.positions;
    against += part.against;
    excepted += part.excepted;
    results += part.results;
    offer(part.longest);
  }
};

class SetJudge {
 public:
  SetJudge(const Tablebase& tablebase, const SetClaim& claim, int threads)
      : tablebase_(tablebase),
        claim_(claim),
        options_{.threads = threads},
        listed_(claim.except_positions.begin(), claim.except_positions.end()),
        measures_(claim.max_plies || claim.longest || claim.longest_at_least),
        examples_(tablebase.variant(), Judgement::max_counterexamples) {}

  Judgement run() {
    for (const Material material : claim_.materials) {
      take_census(material, claim_.where.to_move);
      if (claim_.either_to_move) take_census(material.swapped(), opponent(claim_.where.to_move));
    }
    Judgement judgement{.positions = census_.positions, .against = census_.against, .draw_rules = tablebase_.rules()};
    if (census_.positions == 0 && claim_.count != 0) note(judgement, false, "no position passes the filter");
    if (claim_.count) note(judgement, census_.positions == claim_.count, count_text(census_.positions) + " positions");
    if (claim_.counts_results()) weigh_results(judgement);
    if (census_.positions > 0 && (!claim_.wdl.empty() || claim_.max_plies)) {
      claim_.at_least_percent || claim_.at_most_percent ? weigh_share(judgement) : weigh_each(judgement);
    }
    if (claim_.longest || claim_.longest_at_least) weigh_longest(judgement);
    return judgement;
  }

 private:
  static void note(Judgement& judgement, bool holds, const std::string& finding) {
    if (!holds) judgement.verdict = ClaimVerdict::refuted;
    judgement.reason += (judgement.reason.empty() ? "" : "; ") + finding;
  }

  /// The set is picked by result alone, and no single position of it is in question.
  [[nodiscard]] bool headers_suffice() const {
    if ((tablebase_.rules().any() && measures_) || !claim_.unless.empty()) return false;
    const Filter& where = claim_.where;
    const bool of_share = claim_.at_least_percent || claim_.at_most_percent;
    return (claim_.wdl.empty() || of_share) && !claim_.max_plies && !where.bounds_length() && where.on.empty() &&
           where.off.empty() && where.within.empty() && !where.no_captures && !where.opposition && !where.only_move &&
           !where.zugzwang && !where.full_point_zugzwang && !where.unique_solution && !where.sacrifice &&
           !where.forces_capture && where.wdl != Outcome::draw;
  }

  void take_census(Material material, Colour to_move) {
    headers_suffice() ? read_headers(material, to_move) : scan(material, to_move);
  }

  /// The claim's results are those of the material's first side, which need not be the one to move.
  [[nodiscard]] Outcome for_first_side(Outcome outcome, Colour to_move) const {
    return to_move == claim_.where.to_move ? outcome : reversed(outcome);
  }

  [[nodiscard]] bool allows(Outcome outcome, Colour to_move) const {
    return claim_.wdl.empty() || std::ranges::count(claim_.wdl, for_first_side(outcome, to_move)) > 0;
  }

  [[nodiscard]] bool passes_any(const std::vector<Filter>& filters, const Position& position) const {
    return std::ranges::any_of(filters, [&](const Filter& filter) { return passes(tablebase_, filter, position); });
  }

  void read_headers(Material material, Colour to_move) {
    const TableSummary summary = tablebase_.summary({material, measures_ ? claim_.where.metric : Metric::wdl});
    const std::optional<Outcome> wanted = claim_.where.wdl;
    OutcomeCounts counts{summary.wins, summary.draws, summary.losses};
    for (const Outcome outcome : {Outcome::win, Outcome::draw, Outcome::loss}) {
      if (wanted && outcome != wanted) continue;
      census_.positions += counts.of(outcome);
      census_.results.of(for_first_side(outcome, to_move)) += counts.of(outcome);
      if (!allows(outcome, to_move)) census_.against += counts.of(outcome);
    }
    const auto offer = [&](std::optional<LongestPlay> play) {
      if (play && to_move == Colour::black) {
        play->position = turned(tablebase_.variant().board(), play->position);
      }
      census_.offer(play);
    };
    if (wanted != Outcome::loss) offer(summary.longest_win);
    if (wanted != Outcome::win) offer(summary.longest_loss);
  }

  void scan(Material material, Colour to_move) {
    Filter where = claim_.where;
    where.to_move = to_move;
    Scan(tablebase_, material, where, options_, measures_)
        .run<SetCensus>([&](SetCensus& part, const Position& position) { add(part, position); },
                        [&](const SetCensus& part) {
                          census_.merge(part);
                          for (const Position& position : part.examples) examples_.offer(position);
                          return true;
                        });
  }

  [[nodiscard]] std::optional<Plies> length_of(const Position& position) const {
    return measures_ ? tablebase_.distance(position, claim_.where.metric) : std::nullopt;
  }

  [[nodiscard]] bool fits(const Position& position, std::optional<Plies> length) const {
    return (claim_.wdl.empty() || allows(tablebase_.wdl(position), position.to_move)) &&
           (!claim_.max_plies || (length && length <= claim_.max_plies));
  }

  void add(SetCensus& part, const Position& position) const {
    if (passes_any(claim_.unless, position)) return;
    ++part.positions;
    if (claim_.counts_results()) ++part.results.of(for_first_side(tablebase_.wdl(position), position.to_move));
    const std::optional<Plies> length = length_of(position);
    if (length) part.offer(LongestPlay{*length, position});
    if (fits(position, length)) return;
    if (listed_.contains(position) || passes_any(claim_.except_where, position)) {
      ++part.excepted;
    } else if (++part.against <= examples_a_part) {
      part.examples.push_back(position);
    }
  }

  void weigh_each(Judgement& judgement) const {
    const std::string of_all = "of " + count_text(census_.positions) + " positions";
    if (census_.against > 0) {
      note(judgement, false, fmt::format("false in {} {}", count_text(census_.against), of_all));
    } else {
      note(judgement, true,
           census_.excepted == 0
               ? "true in all " + of_all
               : fmt::format("true in all but the {} exceptions, {}", count_text(census_.excepted), of_all));
    }
    for (const Position& position : examples_.kept()) {
      const Outcome claimed = allows(Outcome::loss, position.to_move)   ? Outcome::loss
                              : allows(Outcome::draw, position.to_move) ? Outcome::draw
                                                                        : Outcome::win;
      judgement.counterexamples.push_back(counterexample_to(tablebase_, tablebase_.referee().start(position), claimed));
    }
    for (const Position& position : listed_) {
      const std::string fen = to_fen(tablebase_.variant(), position);
      const bool first_moves = position.to_move == claim_.where.to_move;
      const Material material = Material::of(first_moves ? position : position.passed());
      if ((!first_moves && !claim_.either_to_move) || std::ranges::count(claim_.materials, material) == 0 ||
          !passes(tablebase_, claim_.where, position) || passes_any(claim_.unless, position)) {
        note(judgement, false, fen + " is not in the set");
      } else if (fits(position, length_of(position))) {
        note(judgement, false, fen + " is no exception");
      }
    }
  }

  void weigh_results(Judgement& judgement) const {
    const auto [wins, draws, losses] = census_.results;
    note(judgement,
         claim_.wins.value_or(wins) == wins && claim_.draws.value_or(draws) == draws &&
             claim_.losses.value_or(losses) == losses,
         fmt::format("{} won, {} drawn and {} lost", count_text(wins), count_text(draws), count_text(losses)));
  }

  void weigh_share(Judgement& judgement) const {
    const std::uint64_t fitting = census_.positions - census_.against;
    const double percent = 100.0 * static_cast<double>(fitting) / static_cast<double>(census_.positions);
    note(judgement, percent >= claim_.at_least_percent.value_or(0) && percent <= claim_.at_most_percent.value_or(100),
         fmt::format("true in {} of {} positions ({:.2f}%)", count_text(fitting), count_text(census_.positions),
                     percent));
  }

  void weigh_longest(Judgement& judgement) const {
    if (!census_.longest) return note(judgement, false, "none is won or lost");
    const auto& [plies, position] = *census_.longest;
    note(judgement, plies == claim_.longest.value_or(plies) && plies >= claim_.longest_at_least.value_or(plies),
         fmt::format("the longest {} is {}, in {}", name_of(claim_.where.metric), plies.count,
                     to_fen(tablebase_.variant(), position)));
  }

  const Tablebase& tablebase_;
  const SetClaim& claim_;
  FindOptions options_;
  std::set<Position> listed_;
  bool measures_;
  SetCensus census_;
  VariedExamples examples_;
};

}  // namespace

Judgement judge_set(const Tablebase& tablebase, const SetClaim& claim, int threads) {
  return SetJudge(tablebase, claim, threads).run();
}

}  // namespace crownhead
