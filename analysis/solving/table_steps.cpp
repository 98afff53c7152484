#include "analysis/solving/table_steps.hpp"

#include <cstdlib>

#include "platform/file.hpp"
#include "platform/machine.hpp"

namespace crownhead {
namespace {

bool can_remain_of(Force left, Force whole) { return left.size() <= whole.size() && left.men <= whole.men; }

/// A side that is far behind is soon beaten by the search, so such tables would be dear for what they tell.
std::vector<Material> close_materials(const Variant& variant, Material root, int pieces, int most_lead) {
  std::vector<Material> materials = materials_up_to(variant, pieces, (pieces + most_lead) / 2);
  std::erase_if(materials, [&](Material material) {
    return material.piece_count() < pieces || !can_remain_of(material.mover, root.mover) ||
           !can_remain_of(material.waiter, root.waiter);
  });
  return materials;
}

}  // namespace

std::optional<Plan> next_tables(const Tablebase& tablebase, const Position& position, const GenerateOptions& options) {
  const Variant& variant = tablebase.variant();
  if (!variant.is_in_play(position) || !may_write_in(variant_folder(tablebase.folder(), variant))) return std::nullopt;
  try {
    for (int pieces = 2; pieces <= position.piece_count(); ++pieces) {
      for (const int most_lead : {1, 3}) {
        const std::vector<Material> materials = close_materials(variant, Material::of(position), pieces, most_lead);
        for (const DrawRules& rules : {DrawRules{}, tablebase.rules()}) {
          Plan plan = make_plan(tablebase.folder(), variant, {.materials = materials, .draw_rules = rules});
          if (plan.empty()) continue;
          require_room(plan, options);
          if (plan.cost().disk > free_disk(plan.folder).value_or(~std::uint64_t{0}) / 2) return std::nullopt;
          return plan;
        }
      }
    }
  } catch (const LimitExceeded&) {  // NOLINT(bugprone-empty-catch): the search makes do with smaller tables
  }
  return std::nullopt;
}

}  // namespace crownhead
