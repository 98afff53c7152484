#include "analysis/explain/rule_search.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "crownhead/platform/parallel.hpp"
#include "crownhead/rules/square.hpp"

// A list costs the bits that it would still take to tell each position's result from its rule, plus a price for each
// condition. The search tries every change of one condition, and every new rule of one or two, and takes the best until
// none pays. Bits, and not wrong answers, are counted because "never loses" is worth knowing too.

namespace crownhead {
namespace {

constexpr std::size_t most_terms = 3;
/// As shares of the bits with no rule at all.
constexpr double price_of_condition = 0.01;
constexpr double price_of_rule = 0.006;
/// Where one result is nearly certain, the prices are as if a position took so many bits. Else the rules would only
/// tell 99.8% from 99.9%.
constexpr double least_bits_a_position = 0.4;
/// So many of the best new rules of one condition are tried with a second.
constexpr std::size_t beginnings = 6;

using ResultCounts = std::array<double, 3>;
using RuleList = std::vector<RuleTerms>;

double bits_for(const ResultCounts& counts) {
  const auto weighed = [](double count) { return count > 0 ? count * std::log2(count) : 0; };
  return weighed(counts[0] + counts[1] + counts[2]) - weighed(counts[0]) - weighed(counts[1]) - weighed(counts[2]);
}

double count_in_both(const SampleSet& a, const SampleSet& b) {
  std::uint64_t count = 0;
  for (std::size_t word = 0; word < a.size(); ++word) count += count_bits(a[word] & b[word]);
  return static_cast<double>(count);
}

SampleSet both(SampleSet a, const SampleSet& b) {
  for (std::size_t word = 0; word < a.size(); ++word) a[word] &= b[word];
  return a;
}

SampleSet except(SampleSet a, const SampleSet& b) {
  for (std::size_t word = 0; word < a.size(); ++word) a[word] &= ~b[word];
  return a;
}

class RuleSearch {
 public:
  RuleSearch(const RuleSample& sample, std::size_t most_rules)
      : sample_(sample), most_rules_(most_rules), everything_(sample.outcomes[0].size(), ~std::uint64_t{0}) {
    const ResultCounts counts = counts_in(everything_);
    all_bits_ = std::max(bits_for(counts), least_bits_a_position * (counts[0] + counts[1] + counts[2]));
  }

  [[nodiscard]] RuleList run() const {
    Scored best{cost_of({}), {}};
    while (all_bits_ > 0) {
      const Scored next = best_change(best.list);
      if (next.cost >= best.cost * (1 - 1e-9)) break;
      best = next;
    }
    for (RuleTerms& terms : best.list) std::ranges::sort(terms);
    return best.list;
  }

 private:
  struct Scored {
    double cost;
    RuleList list;
  };

  [[nodiscard]] ResultCounts counts_in(const SampleSet& set) const {
    return {count_in_both(set, sample_.outcomes[0]), count_in_both(set, sample_.outcomes[1]),
            count_in_both(set, sample_.outcomes[2])};
  }

  [[nodiscard]] SampleSet meeting(SampleSet set, const RuleTerms& terms) const {
    for (const std::size_t term : terms) set = both(std::move(set), sample_.conditions[term]);
    return set;
  }

  /// What each rule takes of a set, and last what they leave.
  [[nodiscard]] std::vector<SampleSet> shares_of(SampleSet rest, std::span<const RuleTerms> rules) const {
    std::vector<SampleSet> shares;
    for (const RuleTerms& terms : rules) {
      shares.push_back(meeting(rest, terms));
      rest = except(std::move(rest), shares.back());
    }
    shares.push_back(std::move(rest));
    return shares;
  }

  [[nodiscard]] double price_of(const RuleList& list) const {
    double price = 0;
    for (const RuleTerms& terms : list) price += price_of_rule + price_of_condition * static_cast<double>(terms.size());
    return price * all_bits_;
  }

  [[nodiscard]] double cost_of(const RuleList& list) const {
    double cost = price_of(list);
    for (const SampleSet& share : shares_of(everything_, list)) cost += bits_for(counts_in(share));
    return cost;
  }

  /// The costs of the list with each condition added to one of its rules; infinite where that cannot be.
  [[nodiscard]] std::vector<double> costs_with_each(const RuleList& list, std::size_t place) const {
    std::vector<SampleSet> earlier = shares_of(everything_, std::span(list).first(place));
    const SampleSet reaching = std::move(earlier.back());
    earlier.pop_back();
    double fixed = price_of(list) + price_of_condition * all_bits_;
    for (const SampleSet& share : earlier) fixed += bits_for(counts_in(share));

    // What a later rule would have without this one, and the part of that, by result, that this one can take from it.
    const SampleSet candidates = meeting(reaching, list[place]);
    std::vector<std::pair<ResultCounts, std::array<SampleSet, 3>>> later;
    for (const SampleSet& share : shares_of(reaching, std::span(list).subspan(place + 1))) {
      const SampleSet open = both(share, candidates);
      later.push_back(
          {counts_in(share),
           {both(open, sample_.outcomes[0]), both(open, sample_.outcomes[1]), both(open, sample_.outcomes[2])}});
    }
    std::vector<double> costs(sample_.conditions.size(), HUGE_VAL);
    parallel_for(costs.size(), [&](std::size_t added) {
      if (!std::ranges::all_of(list[place], [&](std::size_t term) { return sample_.go_together(term, added); })) return;
      ResultCounts own{};
      double cost = fixed;
      for (const auto& [counts, open] : later) {
        ResultCounts left = counts;
        for (std::size_t outcome = 0; outcome < 3; ++outcome) {
          const double taken = counts[outcome] > 0 ? count_in_both(open[outcome], sample_.conditions[added]) : 0;
          own[outcome] += taken;
          left[outcome] -= taken;
        }
        cost += bits_for(left);
      }
      costs[added] = cost + bits_for(own);
    });
    return costs;
  }

  /// The best ways to add a condition to one rule. Costs that differ by rounding alone count as equal.
  [[nodiscard]] std::vector<Scored> additions(const RuleList& list, std::size_t place, std::size_t count) const {
    std::vector<double> costs = costs_with_each(list, place);
    std::vector<Scored> best;
    while (best.size() < count) {
      const double least = std::ranges::min(costs);
      if (least == HUGE_VAL) break;
      const auto is_least = [&](double cost) { return cost <= least + 1e-6; };
      best.push_back({least, list});
      best.back().list[place].push_back(std::ranges::find_if(costs, is_least) - costs.begin());
      std::ranges::replace_if(costs, is_least, HUGE_VAL);
    }
    return best;
  }

  [[nodiscard]] Scored best_change(const RuleList& list) const {
    Scored best{HUGE_VAL, {}};
    const auto offer = [&](const std::vector<Scored>& tried) {
      for (const Scored& one : tried) best = one.cost < best.cost - 1e-6 ? one : best;
    };
    const auto at = [](auto& items, std::size_t place) { return items.begin() + static_cast<std::ptrdiff_t>(place); };
    for (std::size_t place = 0; place < list.size(); ++place) {
      RuleList shorter = list;
      shorter.erase(at(shorter, place));
      offer({{cost_of(shorter), shorter}});
      if (list[place].size() < most_terms) offer(additions(list, place, 1));
      for (std::size_t term = 0; term < list[place].size(); ++term) {
        RuleList looser = list;
        looser[place].erase(at(looser[place], term));
        if (!looser[place].empty()) offer({{cost_of(looser), looser}});
        offer(additions(looser, place, 1));
      }
    }
    for (std::size_t place = 0; place <= list.size() && list.size() < most_rules_; ++place) {
      RuleList longer = list;
      longer.emplace(at(longer, place));
      const std::vector<Scored> begun = additions(longer, place, beginnings);
      offer(begun);
      for (const Scored& one : begun) offer(additions(one.list, place, 1));
    }
    return best;
  }

  const RuleSample& sample_;
  std::size_t most_rules_;
  SampleSet everything_;
  double all_bits_;
};

}  // namespace

std::vector<RuleTerms> search_rules(const RuleSample& sample, std::size_t most_rules) {
  return RuleSearch(sample, most_rules).run();
}

}  // namespace crownhead
