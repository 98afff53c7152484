#pragma once

#include <filesystem>
#include <memory>

#include "crownhead/analysis/judgement.hpp"
#include "crownhead/analysis/on_demand.hpp"
#include "crownhead/probe/best_play.hpp"

namespace crownhead {

/// Judges claims of any variant from one folder, building tables as far as the options allow. For one thread at a time.
class ClaimJudge {
 public:
  ClaimJudge(std::filesystem::path folder, OnDemandOptions options, ProofTerms proofs = {});
  ~ClaimJudge();

  /// A claim is unknown if its tables are missing and too large to build, and no proof by search settles it.
  /// Throws StorageError for a damaged table.
  [[nodiscard]] Judgement judge(const Claim& claim);

  /// The same under a set of draw rules, such as "official", from the tables alone. It is also unknown if the variant
  /// has no such rules, or they have no such distance. Throws IllegalPosition for counts that no game can come to.
  [[nodiscard]] Judgement judge(const Claim& claim, std::string_view draw_rules);

  /// Nothing if the dtw tables are missing and too large to build.
  [[nodiscard]] std::optional<Line> best_play(const Variant& variant, const Position& position);

  /// It stays valid until the judge is asked about another variant.
  [[nodiscard]] const Tablebase& tablebase(const Variant& variant);

 private:
  struct OpenVariant;
  OpenVariant& open(const Variant& variant);

  std::filesystem::path folder_;
  OnDemandOptions options_;
  ProofTerms proofs_;
  std::unique_ptr<OpenVariant> open_;
};

}  // namespace crownhead
