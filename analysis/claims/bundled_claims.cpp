#include <algorithm>
#include <iterator>

#include "claim_files.hpp"
#include "crownhead/analysis/claim.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "platform/text.hpp"
#include "platform/text_file.hpp"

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

void for_each_claim(const ClaimChoice& choice, const ClaimVisitor& visit) {
  std::vector<std::string> texts;
  for (const std::string& file : choice.files) {
    const Decoding decoding = choice.decoding_of ? choice.decoding_of(file) : Decoding{};
    texts.push_back(plain_text(read_limited_file(file, max_claim_file_bytes), decoding));
  }
  const auto pass = [&, name = lower_case(choice.name)](const ClaimVisitor& take) {
    const auto offer = [&](const Claim& claim) {
      if (lower_case(claim.name).find(name) != std::string::npos) take(claim);
    };
    for (std::size_t nth = 0; nth < texts.size(); ++nth)
      for_each_claim(texts[nth], choice.variant, choice.files[nth], offer);
    if (!texts.empty()) return;
    for (const Claim& claim : bundled_claims()) {
      if (!choice.only_variant || claim.variant.name() == choice.variant.name()) offer(claim);
    }
  };
  bool any = false;
  pass([&](const Claim&) { any = true; });
  if (any) return pass(visit);
  throw InvalidInput(choice.name.empty() ? "no claim is bundled for " + choice.variant.name()
                                         : "no claim has that in its name");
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
