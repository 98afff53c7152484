#include "crownhead/analysis/explain.hpp"

#include <fmt/format.h>

#include "analysis/explain/conditions.hpp"
#include "analysis/explain/rule_search.hpp"
#include "analysis/find/sample.hpp"

namespace crownhead {
namespace {

/// The rules are chosen on so many positions, and then counted on all.
constexpr std::uint64_t explained_sample = 1 << 15;

std::size_t place_of_outcome(Outcome outcome) {
  return outcome == Outcome::loss ? 0 : outcome == Outcome::draw ? 1 : 2;
}

/// How a rule's positions have gone, with one of each result.
struct RuleTally {
  OutcomeCounts counts;
  std::array<std::optional<Position>, 3> examples;

  void show(const Position& position, Outcome outcome) {
    if (std::optional<Position>& example = examples[place_of_outcome(outcome)]; !example) example = position;
  }
};

class Explainer {
 public:
  Explainer(const Tablebase& tablebase, Material material, const FindOptions& given)
      : tablebase_(tablebase),
        variant_(tablebase.variant()),
        material_(material),
        options_{.threads = given.threads, .stop = given.stop, .on_progress = given.on_progress},
        scans_(tablebase, {&material, 1}, quiet_, options_, false) {
    sample_matches(scans_, Colour::white, explained_sample, options_, [&](const Position& position) {
      sample_.push_back(position);
      return true;
    });
  }

  [[nodiscard]] Explanation run(int most_rules) const {
    Explanation explanation{material_, chosen_rules(most_rules), position_count(variant_, material_)};
    const std::vector<RuleTally> tallies = count(explanation.rules);
    for (std::size_t nth = 0; nth < tallies.size(); ++nth) {
      EndingRule& rule = explanation.rules[nth];
      rule.counts = tallies[nth].counts;
      explanation.uncovered -= rule.counts.total();
      std::array outcomes{Outcome::draw, Outcome::win, Outcome::loss};
      std::ranges::stable_sort(outcomes, std::greater{}, [&](Outcome outcome) { return rule.counts.of(outcome); });
      rule.wdl = outcomes[0];
      rule.example = tallies[nth].examples[place_of_outcome(outcomes[0])].value_or(Position{});
      rule.exception = tallies[nth].examples[place_of_outcome(outcomes[1])];
    }
    std::erase_if(explanation.rules, [](const EndingRule& rule) { return rule.counts.total() == 0; });
    return explanation;
  }

 private:
  template <class Holds>
  [[nodiscard]] SampleSet sample_where(Holds holds) const {
    SampleSet set((sample_.size() + 63) / 64);
    for (std::size_t nth = 0; nth < sample_.size(); ++nth)
      set[nth / 64] |= std::uint64_t{holds(sample_[nth])} << nth % 64;
    return set;
  }

  [[nodiscard]] std::vector<EndingRule> chosen_rules(int most_rules) const {
    const std::vector<Condition> conditions = conditions_for(variant_, material_);
    RuleSample sample{
        .conditions = std::vector<SampleSet>(conditions.size()),
        .go_together = [&](std::size_t a, std::size_t b) { return go_together(conditions[a], conditions[b]); }};
    for (const Outcome outcome : {Outcome::loss, Outcome::draw, Outcome::win}) {
      sample.outcomes[place_of_outcome(outcome)] =
          sample_where([&](const Position& position) { return tablebase_.wdl(position) == outcome; });
    }
    std::vector<EndingRule> rules;
    with_threads(options_.threads, [&] {
      parallel_for(conditions.size(), [&](std::size_t nth) {
        const Filter filter = filter_of(variant_, {&conditions[nth], 1});
        sample.conditions[nth] =
            sample_where([&](const Position& position) { return passes(tablebase_, filter, position); });
      });
      for (const RuleTerms& terms : search_rules(sample, most_rules - 1)) {
        EndingRule& rule = rules.emplace_back();
        for (const std::size_t term : terms) rule.conditions.push_back(conditions[term]);
      }
    });
    rules.emplace_back();
    return rules;
  }

  [[nodiscard]] std::vector<RuleTally> count(const std::vector<EndingRule>& rules) const {
    using Tallies = std::vector<RuleTally>;
    std::vector<Filter> filters;
    filters.reserve(rules.size());
    for (const EndingRule& rule : rules) filters.push_back(filter_of(variant_, rule.conditions));
    const auto rule_for = [&](const Position& position) {
      std::size_t nth = 0;
      while (!passes(tablebase_, filters[nth], position)) ++nth;
      return nth;
    };
    // A random position makes a better example than the first of a table, whose pieces all stand in one corner.
    Tallies all(rules.size());
    for (const Position& position : sample_) all[rule_for(position)].show(position, tablebase_.wdl(position));
    scans_.run<Tallies>(
        [&](Tallies& part, const Position& position, Outcome outcome) {
          part.resize(rules.size());
          RuleTally& tally = part[rule_for(position)];
          if (tally.counts.of(outcome)++ == 0) tally.show(position, outcome);
        },
        [&](const Tallies& part) {
          for (std::size_t nth = 0; nth < part.size(); ++nth) {
            all[nth].counts += part[nth].counts;
            for (std::size_t place = 0; place < 3; ++place) {
              if (!all[nth].examples[place]) all[nth].examples[place] = part[nth].examples[place];
            }
          }
          return true;
        });
    return all;
  }

  const Tablebase& tablebase_;
  const Variant& variant_;
  Material material_;
  Filter quiet_{.no_captures = true};
  FindOptions options_;
  ScanSeries scans_;
  std::vector<Position> sample_;
};

}  // namespace

Explanation explain(const Tablebase& tablebase, Material material, int most_rules, const FindOptions& options) {
  if (most_rules < 1 || most_rules > max_rule_count)
    throw InvalidInput(fmt::format("an ending is explained in 1 to {} rules", max_rule_count));
  return Explainer(tablebase, material, options).run(most_rules);
}

}  // namespace crownhead
