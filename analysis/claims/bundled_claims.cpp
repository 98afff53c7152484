#include <algorithm>
#include <iterator>

#include "claim_files.hpp"
#include "crownhead/analysis/claim.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/rules/catalogue.hpp"

namespace crownhead {

const std::vector<Claim>& bundled_claims() {
  static const std::vector<Claim> claims = [] {
    std::vector<Claim> all;
    for (const EmbeddedFile& file : claim_files()) {
      std::ranges::move(parse_claims(file.contents, variant_named("english"), file.name), std::back_inserter(all));
    }
    return all;
  }();
  return claims;
}

std::vector<Classic> classic_positions() {
  std::vector<Classic> classics;
  for (const Claim& claim : bundled_claims()) {
    if (!claim.classic) continue;
    const auto& play = std::get<PlayClaim>(claim.about);
    classics.push_back({claim.name, claim.variant.name(), to_fen(claim.variant, play.position), *play.wdl,
                        claim.correction, claim.source});
  }
  return classics;
}

}  // namespace crownhead
