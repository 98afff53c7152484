#pragma once

#include <string>

#include "crownhead/analysis/judge.hpp"

namespace crownhead {

/// "W:WK4,K8:BK7 is a draw: 8-3 7-11"
[[nodiscard]] std::string counterexample_text(const Counterexample& example);

/// The top of the page that `crownhead claims --markdown` writes. One file's claims have its title, or else its name.
[[nodiscard]] std::string claim_page_heading(const ClaimChoice& choice, const Claim& first);

/// A section of Markdown: the claim, its verdict, and for a position its diagram and best play.
/// It names no folder, so it can be shown to others.
[[nodiscard]] std::string claim_page_section(Oracles& oracles, const Claim& claim, const Judgement& judgement);

}  // namespace crownhead
