#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

namespace crownhead {

/// A bit for each position of a sample.
using SampleSet = std::vector<std::uint64_t>;

struct RuleSample {
  std::array<SampleSet, 3> outcomes;  ///< each position is in one
  std::vector<SampleSet> conditions;  ///< of equals, the earlier is preferred
  std::function<bool(std::size_t, std::size_t)> go_together;
};

/// The places of a rule's conditions.
using RuleTerms = std::vector<std::size_t>;

/// A short list of rules, without the last one, which has no condition and takes what the others leave.
[[nodiscard]] std::vector<RuleTerms> search_rules(const RuleSample& sample, std::size_t most_rules);

}  // namespace crownhead
