#include "crownhead/analysis/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/claims/judge_play.hpp"
#include "analysis/solving/certificate_writer.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "oracle/build_hint.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

Judgement judge_placements(const Variant& variant, const PlacementClaim& claim) {
  std::uint64_t placements = 0;
  for (const Material material : claim.materials) placements += position_count(variant, material);
  return {placements == claim.placements ? ClaimVerdict::confirmed : ClaimVerdict::refuted,
          count_text(placements) + " placements"};
}

/// All that a claim is known to need, given the first table that was found missing, so that one command does it.
std::vector<TableId> tables_for_claim(const Claim& claim, TableId missing) {
  std::vector<Material> materials{missing.material};
  std::vector<Metric> metrics{missing.metric};
  if (const auto* const set = std::get_if<SetClaim>(&claim.about)) {
    materials = set->materials;
    if (set->max_plies || set->longest || set->longest_at_least) metrics.push_back(set->where.metric);
  } else if (const auto* const play = std::get_if<PlayClaim>(&claim.about)) {
    if (play->position.piece_count() <= max_pieces) materials = {Material::of(play->position)};
    if (play->dtw || play->passes_through) metrics.push_back(Metric::dtw);
    if (play->dtc) metrics.push_back(Metric::dtc);
  }
  std::vector<TableId> tables;
  for (const Material material : materials) {
    for (const Metric metric : metrics) {
      if (std::ranges::count(tables, TableId{material, metric}) == 0) tables.push_back({material, metric});
    }
  }
  return tables;
}

Judgement unknown_for_want_of(const Tablebase& tablebase, std::vector<TableId> tables) {
  BuildHint hint = build_hint(tablebase, tables, 0);
  std::string reason = "its tables cannot be built here: " + hint.obstacle;
  if (hint.obstacle.empty()) {
    reason =
        fmt::format("its tables take about {} of CPU time, {} of memory and {} of disk",
                    duration_text(hint.cost.cpu_seconds), bytes_text(hint.cost.memory), bytes_text(hint.cost.disk));
  }
  if (!hint.read_only_folder.empty()) reason += ", and their folder is read-only";
  // No command can name a game that only a claim file spells out.
  const Variant& variant = tablebase.variant();
  if (variant.rule_file().path.empty() && std::ranges::count(all_game_names(), variant.name()) == 0)
    hint.command.clear();
  return {.verdict = ClaimVerdict::unknown,
          .reason = std::move(reason),
          .needs = std::move(tables),
          .command = std::move(hint.command)};
}

Judgement judge_with(Oracle& oracle, const Claim& claim) {
  const Tablebase& tablebase = oracle.tablebase();
  const auto* const play = std::get_if<PlayClaim>(&claim.about);
  Judgement unknown;
  try {
    Judgement judgement = oracle.on_demand().answer([&] {
      return play != nullptr ? judge_play(tablebase, *play)
                             : judge_set(tablebase, std::get<SetClaim>(claim.about), oracle.budget().threads);
    });
    if (judgement.verdict != ClaimVerdict::unknown) judgement.source = ValueSource::table;
    return judgement;
  } catch (const MissingTable& missing) {
    unknown = unknown_for_want_of(tablebase, tables_for_claim(claim, missing.table));
  } catch (const LimitExceeded& limit) {
    unknown = {ClaimVerdict::unknown, limit.what()};
  }
  if (play == nullptr || !oracle.budget().searches()) return unknown;
  Judgement proved = judge_play_by_proof(oracle, *play);
  if (proved.verdict != ClaimVerdict::unknown) return proved;
  unknown.proof = proved.proof;
  if (proved.proof != Proof{}) unknown.reason += fmt::format("; a search proves {}", proof_text(proved.proof));
  return unknown;
}

/// Nothing if that is unknown too, or if the claim's position has a meaning only under draw rules.
std::optional<ClaimVerdict> verdict_without_rules(Oracles& oracles, const Claim& claim) {
  try {
    const ClaimVerdict verdict = judge_with(oracles.under(claim.variant, {}), claim).verdict;
    return verdict == ClaimVerdict::unknown ? std::nullopt : std::optional(verdict);
  } catch (const IllegalPosition&) {
    return std::nullopt;
  }
}

}  // namespace

Judgement judge_claim(Oracles& oracles, const Claim& claim, const std::optional<std::filesystem::path>& certificates) {
  oracles.budget().require_time();
  if (const auto* const counted = std::get_if<PlacementClaim>(&claim.about)) {
    return judge_placements(claim.variant, *counted);
  }
  const auto* const play = std::get_if<PlayClaim>(&claim.about);
  DrawRules rules;
  try {
    rules = oracles.choice(claim.variant, claim.draw_rules).for_fen(claim.variant, play != nullptr ? play->fen : "");
    if (play != nullptr) std::ignore = start_of(Referee(claim.variant, rules), *play);
  } catch (const InvalidInput& unfit) {
    return {.verdict = ClaimVerdict::unknown,
            .reason = unfit.what(),
            .without_rules = verdict_without_rules(oracles, claim)};
  }
  Judgement judgement = judge_with(oracles.under(claim.variant, rules), claim);
  judgement.draw_rules = rules;
  if (certificates && judgement.source == ValueSource::search) {
    for (const auto& [state, proof] : judgement.refuted_by)
      judgement.certificates.push_back(
          write_certificate_in(*certificates, oracles.under(claim.variant, rules), state, proof));
  }
  if (rules.any() && judgement.verdict == ClaimVerdict::unknown) {
    judgement.without_rules = verdict_without_rules(oracles, claim);
  }
  return judgement;
}

}  // namespace crownhead
