#include <algorithm>
#include <iterator>

#include <algorithm>

#include "claim_files.hpp"
#include "crownhead/analysis/claim.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "platform/text.hpp"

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

std::vector<Claim> chosen_claims(std::span<const std::string> files, const Variant& variant, bool only,
                                 std::string_view name) {
  std::vector<Claim> claims = files.empty() ? bundled_claims() : std::vector<Claim>{};
  for (const std::string& file : files) std::ranges::move(read_claims(file, variant), std::back_inserter(claims));

  std::erase_if(claims, [&](const Claim& claim) {
    return (files.empty() && only && claim.variant.name() != variant.name()) ||
           lower_case(claim.name).find(lower_case(name)) == std::string::npos;
  });
  if (!claims.empty()) return claims;
  throw InvalidInput(name.empty() ? "no claim is bundled for " + variant.name() : "no claim has that in its name");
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
