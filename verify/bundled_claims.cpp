#include <algorithm>
#include <iterator>

#include "crownhead/notation/fen.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/verify/bundled_files.hpp"
#include "crownhead/verify/claim.hpp"

namespace crownhead {

const std::vector<Claim>& bundled_claims() {
  static const std::vector<Claim> claims = [] {
    std::vector<Claim> all;
    for (const BundledFile& file : bundled_files()) {
      if (!file.name.starts_with("claims/")) continue;
      std::ranges::move(parse_claims(file.text, variant_named("english"), file.name), std::back_inserter(all));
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
