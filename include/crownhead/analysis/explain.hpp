#pragma once

#include <string>

#include "crownhead/analysis/find.hpp"

namespace crownhead {

/// Something that a player can see in a position.
struct Condition {
  std::string words;  ///< "Black's man is on the edge"
  std::string key;    ///< as a claim's `where` has it: on, off, within or opposition
  std::string value;  ///< such as "BM:edge" or "true"
};

/// It is about the positions that meet all its conditions, and no earlier rule's.
struct EndingRule {
  std::vector<Condition> conditions;  ///< none in the last rule
  OutcomeCounts counts;               ///< exact, and for White
  Outcome wdl = Outcome::draw;        ///< the commonest
  Position example;
  std::optional<Position> exception;

  [[nodiscard]] std::uint64_t exceptions() const { return counts.total() - OutcomeCounts(counts).of(wdl); }
};

/// An ending with White to move. The rules cover the positions in which neither side could capture.
struct Explanation {
  Material material;
  std::vector<EndingRule> rules;
  std::uint64_t uncovered = 0;  ///< the positions with a capture at hand
};

inline constexpr int usual_rule_count = 6;
inline constexpr int max_rule_count = 12;

/// The shortest list of at most so many rules that it finds to tell most about the result. The same tables always give
/// the same list. Of the options it takes the threads, the stop and the progress. Throws InvalidInput for a number of
/// rules outside 1 to max_rule_count, and as find_positions() does.
[[nodiscard]] Explanation explain(const Tablebase& tablebase, Material material, int most_rules = usual_rule_count,
                                  const FindOptions& options = {});

}  // namespace crownhead
