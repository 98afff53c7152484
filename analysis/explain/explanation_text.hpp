#pragma once

#include "crownhead/analysis/explain.hpp"
#include "oracle/answer_json.hpp"

// An explanation in each of its forms.

namespace crownhead {

/// "Two kings against a king and a man"
[[nodiscard]] std::string ending_title(Material material);

/// "If White has the opposition, it is a draw in 81.2% of 394 positions; White wins the other 74, and never loses."
[[nodiscard]] std::string rule_text(const Explanation& explanation, std::size_t nth);

/// What the rules cover, how often they are right, and what they leave out.
[[nodiscard]] std::string coverage_text(const Referee& referee, const Explanation& explanation);

/// As `crownhead explain --json` prints them, a line a rule.
[[nodiscard]] std::vector<Json> explanation_json(const Referee& referee, const Explanation& explanation);

/// A file for `crownhead claims`, with every count and example.
[[nodiscard]] std::string explanation_claims(const Referee& referee, const Explanation& explanation);

/// An HTML page with diagrams and heat maps. Throws as count_by() does.
[[nodiscard]] std::string explanation_article(const Tablebase& tablebase, const Explanation& explanation,
                                              const FindOptions& options);

}  // namespace crownhead
