#include <fmt/format.h>

#include <algorithm>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/verify/verifier.hpp"
#include "probe/generate_command.hpp"

namespace crownhead {
namespace {

/// Some tables of one rule set.
struct TablesToCheck {
  Tablebase tablebase;
  std::vector<Material> materials;
};

/// The sets whose tables are looked for. Two names may stand for one set.
std::vector<DrawRules> sets_to_check(const Variant& variant, const RuleChoice& choice, bool is_auto) {
  std::vector<DrawRules> sets;
  if (choice.for_games().any()) sets.push_back(choice.for_games());
  const std::optional<DrawRules> other = is_auto ? built_in_draw_rules(variant, "lidraughts") : std::nullopt;
  if (other && other->name != choice.for_games().name) sets.push_back(*other);
  return sets;
}

/// The plain tables come first, since the others rest on them.
std::vector<TablesToCheck> tables_to_check(const Tablebase& plain, const FolderCheck& check) {
  const bool is_auto = check.draw_rules == "auto";
  const RuleChoice choice(plain.variant(), check.draw_rules);
  const std::vector<Material>& asked = check.materials;
  std::vector<TablesToCheck> all{{plain, asked.empty() ? materials_present(plain) : asked}};
  for (const DrawRules& rules : sets_to_check(plain.variant(), choice, is_auto)) {
    const Tablebase ruled = plain.under(rules);
    std::vector<Material> materials = materials_present(ruled);
    if (asked.empty()) {
      all.front().materials.insert(all.front().materials.end(), materials.begin(), materials.end());
    } else if (rules.name == choice.for_positions().name) {
      materials = asked;
    } else {
      std::erase_if(materials, [&](Material material) { return std::ranges::count(asked, material) == 0; });
    }
    all.push_back({ruled, materials});
  }
  const TablesToCheck& wanted = is_auto ? all.front() : all.back();
  if (wanted.materials.empty()) {
    throw StorageError(fmt::format("no tables in {} yet; build the smallest with: crownhead generate --pieces 4{}",
                                   variant_folder(plain.folder(), plain.variant(), wanted.tablebase.rules()).string(),
                                   place_options(plain.folder(), plain.variant(), choice.for_positions())));
  }
  return all;
}

}  // namespace

VerifyLevel FolderCheck::level() const {
  const bool wants_digests = digests || against || record;
  if (sample && *sample < 1) throw InvalidInput("--sample takes a number from 1");
  if (sample && wants_digests) throw InvalidInput("a digest takes every value, so it does not go with --sample");
  if (seed && !sample) throw InvalidInput("--seed goes with --sample");
  if (sample) return VerifyLevel::sample;
  if (deep) return VerifyLevel::deep;
  return wants_digests ? VerifyLevel::digests : VerifyLevel::checksums;
}

std::vector<MaterialReport> verify_folder(const Tablebase& tablebase, const FolderCheck& check, VerifyOptions options) {
  options.level = check.level();
  options.sample_size = static_cast<std::uint64_t>(check.sample.value_or(0));
  options.seed = static_cast<std::uint64_t>(check.seed.value_or(1));
  const std::vector<TablesToCheck> all = tables_to_check(tablebase.plain(), check);
  const DigestList theirs = check.against ? DigestList::read(*check.against) : DigestList{};
  options.digests = check.against ? &theirs : nullptr;
  DigestList record = check.record && exists(*check.record) ? DigestList::read(*check.record) : DigestList{};

  std::vector<MaterialReport> reports;
  const auto all_is_well = [&] { return std::ranges::all_of(reports, &MaterialReport::ok); };
  for (const auto& [tables, materials] : all) {
    for (MaterialReport& report : verify_tables(tables, materials, options)) {
      record.set(tables.variant(), report.material, report.digests, tables.rules());
      reports.push_back(std::move(report));
    }
    if (!tables.rules().any() && !all_is_well()) break;
  }
  if (check.record && all_is_well()) record.write(*check.record);
  return reports;
}

}  // namespace crownhead
